import type { Context } from "hono";
import { etag } from "hono/etag";
import type { App } from "../../src/shared/app.ts";
import type { Call, Handler } from "../../src/shared/core/handler.ts";
import { parseJson } from "../../src/shared/core/json.ts";
import { type Operation, parsed } from "../../src/shared/core/operation.ts";
import { keyedOf } from "./idempotency.ts";
import { sentWithOptions } from "./query.ts";
import { type Api, route } from "./router.ts";
import { bodyOf, isForm, sentFile } from "./upload.ts";

/** A parameter that is given twice is a list, which no schema takes for one value. */
const queryOf = (c: Context<Api>): object =>
  Object.fromEntries(
    Object.entries(c.req.queries()).map(([name, all = []]) => [name, all.length === 1 ? all[0] : all]),
  );

async function callOf(c: Context<Api>, op: Operation): Promise<Call> {
  const request = c.req.raw;
  const params = op.params ? parsed(op.params, c.req.param()) : c.req.param();
  const given = op.query && parsed(op.query, queryOf(c));
  const query = op.file && op.query ? await sentWithOptions(c, op.query) : given;
  const input = op.input && parsed(op.input, parseJson(await bodyOf(request)));
  return {
    params,
    query,
    input,
    caller: c.var.caller,
    actor: c.var.actor,
    request,
    read: async () => (isForm(c.req.header("content-type") ?? "") ? (await sentFile(request)).bytes : bodyOf(request)),
    keyed: () => keyedOf(c, input),
  };
}

/** Puts a module's handler on the router: the request is checked, and what the handler gives is sent as JSON. */
export function serve({ operation, run }: Handler<App>): void {
  const status = Number(Object.keys(operation.replies)[0]);
  if (operation.etag) route(operation, etag());
  route(operation, async (c) => {
    const reply = await run(c.var.services, await callOf(c, operation));
    return reply instanceof Response ? reply : Response.json(reply, { status });
  });
}
