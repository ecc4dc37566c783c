import { createGoogle } from "@ai-sdk/google";
import type { Api, Endpoint } from "./api.ts";

/** Gemini's own API. */
export const google = ({ model }: Endpoint): Api => ({ model: (connection) => createGoogle(connection).chat(model) });
