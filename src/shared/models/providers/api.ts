import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { Profile } from "../../loop/contracts/agents.ts";
import type { ModelRequest } from "../../loop/contracts/model.ts";

export type Provider = NonNullable<Profile["provider"]>;

export interface Endpoint {
  provider: Provider;
  url: string;
  key: string | null;
  model: string;
}

/** A request with its bound decided. The bound covers the model's thinking too. */
export interface Sending extends ModelRequest {
  max_output_tokens: number;
}

export type Body = Record<string, unknown>;

/** What each of the AI SDK's providers is made with. Given both, it reads no address and no key from the environment. */
export interface Connection {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** One of the AI SDK's models, and what we add to it. */
export interface Api {
  model(connection: Connection): LanguageModelV4;
  options?: SharedV4ProviderOptions;
  /** For the system message. */
  system_options?: SharedV4ProviderOptions;
  /** The last change to a request before it is sent. */
  outgoing?(body: Body): Body;
  /** Fills in what a small server leaves out of a reply, and the library insists on. */
  incoming?(body: unknown): unknown;
  /** The fields of the reply's message that go back with it, where the library would lose them. */
  echo?(body: unknown): SharedV4ProviderOptions | undefined;
}

/** A gateway puts the maker first, as in "openai/gpt-5". */
export const bareName = (model: string): string => model.slice(model.lastIndexOf("/") + 1);

const isOpenAiModel = (model: string): boolean => /^(gpt-\d|o\d)/.test(bareName(model));

/** Only its maker runs such a model, so a local address is a proxy to a paid service. */
export const isHosted = (model: string): boolean => isOpenAiModel(model) || /^(gemini|claude)/.test(bareName(model));

/** Whether it is likely to think before it answers, which counts against the bound. */
export const thinks = ({ provider, model }: Endpoint): boolean =>
  provider !== "openai" || /^(gpt-([5-9]|\d\d)|o\d|gemini|claude)/.test(bareName(model));

export type ApiName = "compatible" | "openai_chat" | Exclude<Provider, "openai">;

/** OpenAI's current models can both think and call tools only through Responses, which other servers may not have. */
export function apiNameOf({ provider, url, model }: Endpoint): ApiName {
  if (provider !== "openai") return provider;
  if (/(^|\.)api\.openai\.com$/.test(new URL(url).hostname)) return "openai_responses";
  return isOpenAiModel(model) ? "openai_chat" : "compatible";
}

/** Each library is compiled when it is first needed, and not when a Worker starts. */
export const APIS: Record<ApiName, (endpoint: Endpoint, request: Sending) => Promise<Api>> = {
  compatible: async (endpoint) => (await import("./compatible.ts")).compatible(endpoint),
  openai_chat: async (endpoint) => (await import("./openai.ts")).chat(endpoint),
  openai_responses: async (endpoint) => (await import("./openai.ts")).responses(endpoint),
  anthropic: async (endpoint, request) => (await import("./anthropic.ts")).anthropic(endpoint, request),
  google: async (endpoint) => (await import("./google.ts")).google(endpoint),
};
