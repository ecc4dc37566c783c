import type { AccessDeps } from "../../access/contracts/deps.ts";
import type { Clock } from "../../core/time.ts";
import type { DocumentsDeps } from "../../documents/contracts/deps.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { Vault } from "./backup.ts";

export interface BackupDeps
  extends Clock,
    Pick<WorkDeps, "audit" | "jobs" | "notices">,
    Pick<DocumentsDeps, "documents">,
    Pick<AccessDeps, "credentials"> {
  vault(): Vault;
}
