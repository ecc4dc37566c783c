import type { Services } from "../../services.ts";

export type FleetDeps = Services;
