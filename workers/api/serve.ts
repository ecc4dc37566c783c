import type { Context } from "hono";
import { etag } from "hono/etag";
import type { App } from "../../src/shared/app.ts";
import type { Call, Handler } from "../../src/shared/core/handler.ts";
import { parseJson } from "../../src/shared/core/http.ts";
import {
  allows,
  methodOf,
  type Operation,
  type Output,
  paramNames,
  parsed,
  urlOf,
} from "../../src/shared/core/operation.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Caller } from "../../src/shared/core/roles.ts";
import { HANDLERS } from "../../src/shared/routes.ts";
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

/** What a GET would answer this caller, with no round trip. It is how a page reads. */
export async function answerOf<Op extends Operation>(
  services: App,
  caller: Caller,
  op: Op,
  address: Record<string, string | number | boolean | null | undefined>,
): Promise<Output<Op>> {
  const handler = HANDLERS.find(({ operation }) => operation === op);
  if (!handler || methodOf(op) !== "GET") throw new Error(`A page cannot read ${op.route}.`);
  if (!allows(op, caller.role))
    throw new Refusal(403, `${caller.name} has the role ${caller.role}, which may not see this.`);
  const url = new URL(urlOf<Operation>(op, address), "https://pages.invalid");
  const params = Object.fromEntries(paramNames(op).map((name) => [name, String(address[name])]));
  const reply = handler.run(services, {
    params: op.params ? parsed(op.params, params) : params,
    query: op.query && parsed(op.query, Object.fromEntries(url.searchParams)),
    input: undefined,
    caller,
    actor: caller.name,
    request: new Request(url),
    read: async () => new Uint8Array(),
    keyed: async () => null,
  });
  // `handle` held the handler to this type, which the list of all handlers cannot keep.
  return reply as Output<Op>;
}
