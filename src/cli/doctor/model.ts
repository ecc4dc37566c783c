import { z } from "zod";
import { VARIABLES } from "../../shared/models/contracts/providers.ts";
import { configuredModel } from "../../shared/models/providers/index.ts";
import { inTime, notConfigured, ok, problem, type Variables, type Verdict, warning } from "./finding.ts";

const Listed = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => ({ id: name }))),
]);

const APIS = {
  openai: {
    list: (base: string): string => `${base.replace(/\/$/, "")}/models`,
    headers: (key?: string): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
  },
  anthropic: {
    list: (base: string): string => `${base.replace(/(\/v1)?\/?$/, "")}/v1/models`,
    headers: (key?: string): Record<string, string> => ({
      "anthropic-version": "2023-06-01",
      ...(key && { "x-api-key": key }),
    }),
  },
  google: {
    list: (base: string): string => `${base.replace(/\/$/, "")}/models`,
    headers: (key?: string): Record<string, string> => (key ? { "x-goog-api-key": key } : {}),
  },
};

/** It asks for the list of models, because a completion would cost money. */
export async function modelVerdict(variables: Variables, provider: keyof typeof APIS): Promise<Verdict> {
  const { url, key } = VARIABLES[provider];
  const { list, headers } = APIS[provider];
  const service = configuredModel(
    variables,
    { llm: "model", evaluation: "exact", provider },
    { now: () => new Date() },
  );
  if (!service) return notConfigured(url);
  // It throws if a setting is wrong.
  service.worstCost({ subject: "doctor", messages: [] });

  const base = variables[url] ?? "";
  const asked = fetch(list(base), { headers: headers(variables[key]), redirect: "manual" }).catch(() => null);
  const response = await inTime(url, asked);
  if (!response) return problem(`Nothing answers at ${url}.`, "Start the model's server, or correct the address.");
  const { status } = response;
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || (status === 400 && provider === "google"))
    return problem(`The service refused ${key} (HTTP ${status}).`, "Set a valid key.");
  if (status >= 300 && status < 400) return problem(`${url} redirects.`, "Set it to the final address.");
  if (status >= 500) return problem(`The service failed (HTTP ${status}).`, "See its log or its status page.");

  const models = Listed.safeParse(await inTime(url, response.json()).catch(() => null)).data;
  if (!models) {
    const unlisted = `It lists no models (HTTP ${status}), so the key and the name are unchecked.`;
    const bare = provider === "openai" && !/\/v1\/?$/.test(base);
    return bare ? problem(unlisted, `${url} should end in /v1.`) : warning(unlisted, `Check ${url} if calls fail.`);
  }
  // A server with one model loaded takes any name.
  if (
    provider === "openai" &&
    models.length > 1 &&
    !models.some(({ id }) => id.replace(/^models\//, "") === service.name)
  ) {
    const some = models.slice(0, 5).map(({ id }) => id);
    return warning(`It does not list the model ${service.name}.`, `Set MAZDA_MODEL, such as to ${some.join(", ")}.`);
  }
  return ok("It answers. No model was called.");
}
