import type { Services } from "../../../services.ts";

export type RegisteredDeps = Services;
