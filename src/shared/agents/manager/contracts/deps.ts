import type { Services } from "../../../services.ts";

export type ManagerDeps = Services;
