import type { Services } from "../../services.ts";

export type QuickBooksDeps = Services;
