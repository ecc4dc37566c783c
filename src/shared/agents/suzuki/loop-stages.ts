import type { Stage } from "../../contracts/workflow.ts";
import type { HuntContext, HuntState } from "./state.ts";

/** Stages 7 to 12. */
export const loopStages = (_context: HuntContext): Stage<HuntState>[] => [];
