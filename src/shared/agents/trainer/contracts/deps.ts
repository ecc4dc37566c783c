import type { Services } from "../../../services.ts";

export type TrainerDeps = Services;
