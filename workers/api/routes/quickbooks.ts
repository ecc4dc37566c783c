import { z } from "@hono/zod-openapi";
import { EntityKey } from "../../../src/shared/books/contracts/entities.ts";
import { PageQuery } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { Connection, QUICKBOOKS_PAGE, QuickBooksId } from "../../../src/shared/quickbooks/contracts/quickbooks.ts";
import { EntityQuery, jsonBody, jsonReply, parsed, refusals, router } from "../router.ts";

export const quickbooks = router();

const CALLBACK = "/quickbooks/callback";
const State = z.object({ state: z.string().max(200) });
const Landing = State.extend({ code: z.string().max(2_000).optional(), realmId: QuickBooksId.optional() });
const entityOf = (state: string): string => parsed(EntityKey, state.split(".")[0]);

const Extract = z.object({
  table: z.string(),
  refreshed_at: z.iso.datetime(),
  total_rows: z.int(),
  items: z.array(z.record(z.string(), z.unknown())),
  next_cursor: z.string().nullable(),
});

quickbooks.openapi(
  {
    method: "get",
    path: "/v1/quickbooks",
    summary: "The QuickBooks company, and how fresh its extracts are",
    request: { query: EntityQuery },
    responses: { 200: jsonReply(Connection, "The connection"), ...refusals },
  },
  async (c) => c.json(await c.var.services.quickbooks(c.req.valid("query").entity).connection(), 200),
);

quickbooks.openapi(
  {
    method: "post",
    path: "/v1/quickbooks/authorisations",
    summary: "Begin to connect; `replace` lets another company in, and drops the mappings",
    request: { query: EntityQuery, body: jsonBody(z.strictObject({ replace: z.boolean().default(false) })) },
    responses: {
      201: jsonReply(z.object({ id: z.string(), url: z.url() }), "Open `url` in a browser, signed in as the caller"),
      ...refusals,
    },
  },
  async (c) => {
    const request = { ...c.req.valid("json"), redirect_uri: new URL(CALLBACK, c.req.url).href };
    return c.json(await c.var.services.quickbooks(c.req.valid("query").entity).authorise(request, c.var.actor), 201);
  },
);

// The page navigates here by script: its `form-action` would stop a form that was redirected to Intuit.
quickbooks.openapi(
  {
    method: "get",
    path: "/quickbooks/authorise",
    summary: "Send the browser to Intuit",
    request: { query: State },
    responses: { 303: { description: "To Intuit" }, ...refusals },
  },
  async (c) => {
    const { state } = c.req.valid("query");
    return c.redirect(await c.var.services.quickbooks(entityOf(state)).authorisationUrl(state, c.var.actor), 303);
  },
);

// A GET, so the SameSite=Lax cookie comes with it from Intuit's site. The state is what stops a forged one.
quickbooks.openapi(
  {
    method: "get",
    path: CALLBACK,
    summary: "Where Intuit sends the browser back to",
    // OAuth lets Intuit add parameters of its own.
    request: { query: Landing.loose() },
    responses: { 303: { description: "Connected" }, ...refusals },
  },
  async (c) => {
    const callback = c.req.valid("query");
    const entity = entityOf(callback.state);
    await c.var.services.quickbooks(entity).finishConnecting(callback, c.var.actor);
    return c.redirect(`${QUICKBOOKS_PAGE}?entity=${entity}`, 303);
  },
);

quickbooks.openapi(
  {
    method: "post",
    path: "/v1/quickbooks/callbacks",
    summary: "Finish connecting, with the address that Intuit sent the browser to, where that is not this server",
    request: { body: jsonBody(z.strictObject({ address: z.string().trim().max(4_000) })) },
    responses: { 200: jsonReply(Connection, "The connection of the entity that began"), ...refusals },
  },
  async (c) => {
    const query = URL.parse(c.req.valid("json").address)?.searchParams ?? [];
    const { data: callback } = Landing.safeParse(Object.fromEntries(query));
    if (!callback) throw new Refusal(422, "Give the whole address from the browser, with its code, state and realmId.");
    const company = c.var.services.quickbooks(entityOf(callback.state));
    await company.finishConnecting(callback, c.var.actor);
    return c.json(await company.connection(), 200);
  },
);

quickbooks.openapi(
  {
    method: "delete",
    path: "/v1/quickbooks",
    summary: "Forget the tokens; the extracts and mappings stay",
    request: { query: EntityQuery },
    responses: { 200: jsonReply(z.object({ revoked: z.boolean() }), "Whether Intuit revoked them too"), ...refusals },
  },
  async (c) => c.json(await c.var.services.quickbooks(c.req.valid("query").entity).disconnect(c.var.actor), 200),
);

quickbooks.openapi(
  {
    method: "post",
    path: "/v1/quickbooks/refresh",
    summary: "Read the extracts again",
    request: { query: EntityQuery },
    responses: { 202: jsonReply(Connection, "It is queued"), ...refusals },
  },
  async (c) => c.json(await c.var.services.quickbooks(c.req.valid("query").entity).refresh(), 202),
);

quickbooks.openapi(
  {
    method: "get",
    path: "/v1/quickbooks/extracts/{table}",
    summary: "The accounts, vendors or purchases, as they were last read",
    request: { params: z.object({ table: z.string() }), query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(Extract, "A page of rows"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    const { table } = c.req.valid("param");
    const found = await c.var.services.quickbooks(entity).extract(table, query);
    if (!found) throw new Refusal(404, `There is no extract called ${table}. GET /v1/quickbooks lists them.`);
    const { rows, ...rest } = found;
    return c.json({ ...rest, items: rows }, 200);
  },
);
