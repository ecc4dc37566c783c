import type { Letta } from "../contracts/letta.ts";
import { appServerLetta } from "./app-server.ts";
import { misconfigured, noLetta } from "./faults.ts";
import { restLetta } from "./rest.ts";

export interface LettaVariables {
  MAZDA_LETTA_URL?: string;
  MAZDA_LETTA_TOKEN?: string;
  MAZDA_LETTA_MODEL?: string;
  MAZDA_MODEL_URL?: string;
  MAZDA_MODEL_KEY?: string;
  MAZDA_MODEL?: string;
}

/** For the executor, not for a Worker. It throws an `Outage` that names the variable which is missing or wrong. */
export function configuredLetta(variables: LettaVariables): Letta {
  const url = variables.MAZDA_LETTA_URL?.trim();
  if (!url) throw noLetta();
  const token = variables.MAZDA_LETTA_TOKEN?.trim() ?? "";
  const model = variables.MAZDA_LETTA_MODEL?.trim() || null;
  const protocol = URL.parse(url)?.protocol;

  if (protocol === "ws:" || protocol === "wss:") {
    const { MAZDA_MODEL_URL: baseUrl, MAZDA_MODEL_KEY: key, MAZDA_MODEL: name } = variables;
    if (model || !baseUrl || !name) return appServerLetta({ url, token, model });
    // The server's own word for a service that takes no key.
    const provider = { baseUrl, apiKey: key || "not-needed" };
    return appServerLetta({ url, token, model: `openai-compatible/${name}`, provider });
  }
  if (protocol === "http:" || protocol === "https:") return restLetta({ url, token, model });
  throw misconfigured("MAZDA_LETTA_URL must begin with ws:// or wss:// (Letta's App Server), or http:// or https://.");
}
