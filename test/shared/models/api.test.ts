import { expect, test } from "vitest";
import { apiNameOf } from "../../../src/shared/models/providers/api.ts";

test.each([
  ["https://api.openai.com/v1", "gpt-5.6", "openai_responses"],
  ["https://eu.api.openai.com/v1", "gpt-4.1", "openai_responses"],
  ["http://127.0.0.1:4000/v1", "gpt-5.6", "openai_chat"],
  ["http://127.0.0.1:11434/v1", "gpt-oss:20b", "compatible"],
  ["https://api.openai.com.example/v1", "small", "compatible"],
])("%s with %s is spoken to as %s", (url, model, api) => {
  expect(apiNameOf({ provider: "openai", url, model, key: null })).toBe(api);
});
