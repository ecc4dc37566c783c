import { z } from "zod";
import type { RuntimeOf } from "../../../fleet/delegation.ts";
import type { Setting } from "../../../loop/contracts/agent-package.ts";
import { Trace } from "../../../loop/contracts/trace.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { Escalation } from "../contracts/escalation.ts";
import { Hunt } from "../contracts/hunt.ts";
import { Clone, Commit } from "../contracts/workshop.ts";

/** A hunt's input. A case has its commit, so that it still shows the bug after the fix is merged. */
export const HuntTask = Escalation.pick({
  bug_id: true,
  bug_description: true,
  metadata: true,
  run_id: true,
  approved_command: true,
}).extend({ repo_path: z.string(), commit: Commit.optional() });
export type HuntTask = z.infer<typeof HuntTask>;

/** What is recorded after each step of a hunt, and what it resumes from. */
export const HuntState = z.object({
  hunt: Hunt,
  clone: Clone.nullable(),
  work: Trace.pick({ tool_calls: true, usage: true }),
});
export type HuntState = z.infer<typeof HuntState>;

/** What every stage of one hunt works with. */
export interface HuntContext {
  services: SuzukiDeps;
  runtimeOf: RuntimeOf;
  /** The hunt's id, and its clone's. */
  id: string;
  task: HuntTask;
  /** Suzuki's: the revision that the hunt began on, or an experiment's arm. */
  revision_id: string;
  setting: Setting;
  /** Shows how far it has come, as a stage begins and as it ends. */
  show(hunt: Hunt): Promise<void>;
}
