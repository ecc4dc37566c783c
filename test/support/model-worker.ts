import { configuredModel } from "../../src/shared/models/providers/index.ts";

/** Runs one call of a model adapter inside workerd, and reports how it ended. */
export default {
  async fetch(incoming: Request) {
    const { env, provider, model: name, request } = await incoming.json();
    const model = configuredModel(
      env,
      { llm: "model", evaluation: "exact", provider, model: name },
      { now: () => new Date() },
    );
    if (!model) return Response.json(null);
    try {
      return Response.json({ worst: model.worstCost(request), ...(await model.complete(request)) });
    } catch (error) {
      return Response.json({ ...error, error: error.name, message: error.message });
    }
  },
};
