import type { Services } from "../../../services.ts";

export type SuzukiDeps = Services;
