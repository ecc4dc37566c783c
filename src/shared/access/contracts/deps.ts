import type { Clock } from "../../core/time.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { Credentials } from "./access.ts";

export interface AccessDeps extends Clock, Pick<WorkDeps, "audit"> {
  credentials: Credentials;
}
