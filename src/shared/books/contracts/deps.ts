import type { Services } from "../../services.ts";

export type BooksDeps = Services;
