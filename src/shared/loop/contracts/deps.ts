import type { Services } from "../../services.ts";

export type LoopDeps = Services;
