import type { Services } from "../../services.ts";

export type BackupDeps = Services;
