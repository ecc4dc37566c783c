import type { Services } from "../../../services.ts";

export type MazdaDeps = Services;
