import type { Services } from "../../services.ts";

export type ModelsDeps = Services;
