import type { Profile } from "../../contracts/agents.ts";
import type { Model } from "../../contracts/model.ts";
import { openAiModel } from "./openai.ts";

export interface ModelEnv {
  MAZDA_MODEL_URL?: string;
  MAZDA_MODEL_KEY?: string;
  MAZDA_MODEL?: string;
}

/** Null when the service that the profile names is not configured. */
export function configuredModel(env: ModelEnv, profile: Profile): Model | null {
  if (!env.MAZDA_MODEL_URL) return null;
  const model = profile.model ?? env.MAZDA_MODEL ?? "default";
  return openAiModel({ url: env.MAZDA_MODEL_URL, key: env.MAZDA_MODEL_KEY ?? "none", model });
}
