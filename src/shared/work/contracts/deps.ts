import type { Services } from "../../services.ts";

export type WorkDeps = Services;
