import type { Services } from "../../services.ts";

export type DocumentsDeps = Services;
