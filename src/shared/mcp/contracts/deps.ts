import type { Services } from "../../services.ts";

export type McpDeps = Services;
