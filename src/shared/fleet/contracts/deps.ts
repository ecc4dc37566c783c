import type { Converse } from "../../core/conversation.ts";
import type { LoopDeps } from "../../loop/contracts/deps.ts";
import type { ModelsDeps } from "../../models/contracts/deps.ts";
import type { Fleet, Team } from "./fleet.ts";
import type { Letta } from "./letta.ts";
import type { Probe, SdkTask } from "./sdk.ts";

export interface FleetDeps extends LoopDeps, ModelsDeps {
  fleet: Fleet;
  /** These are behind the executor, and null without one. Unmetered, like `model`. */
  letta: Letta | null;
  sdk: Converse<SdkTask> | null;
  /** Null without an executor. Throws an `Outage` when it cannot be reached. */
  probe: (() => Promise<Probe>) | null;
  teams(): Team[];
}
