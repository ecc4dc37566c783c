import type { Services } from "../../services.ts";

export type AccessDeps = Services;
