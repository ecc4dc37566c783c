const OPENAI = { url: "MAZDA_MODEL_URL", key: "MAZDA_MODEL_KEY" } as const;

/** The variables that hold the address and the key, for each `provider` that a profile may name. */
export const VARIABLES = {
  openai: OPENAI,
  openai_responses: OPENAI,
  anthropic: { url: "MAZDA_ANTHROPIC_URL", key: "MAZDA_ANTHROPIC_KEY" },
  google: { url: "MAZDA_GOOGLE_URL", key: "MAZDA_GOOGLE_KEY" },
} as const;
