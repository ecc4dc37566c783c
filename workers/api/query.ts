// A mistyped parameter or entity must not pass for none, which would mean the default books or no filter.
import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { DEFAULT_ENTITY } from "../../src/shared/contracts/directory.ts";
import { noSuchEntity } from "../../src/shared/contracts/entities.ts";
import { Refusal } from "../../src/shared/contracts/refusal.ts";
import { rolesFor } from "./access/permissions.ts";
import { refuseUnsignedQuery } from "./access/signature.ts";
import { type Api, EntityQuery, parsed } from "./router.ts";
import { sentFile } from "./upload.ts";

/** So that a run of uploads asks D1 once in this time. Books that are changed just as they are deleted come back. */
const TRUSTED_MS = 2_000;

const trustedUntil = new Map<string, number>();

export function forgetEntity(key: string): void {
  trustedUntil.delete(key);
}

export async function requireEntity(c: Context<Api>, given: string | undefined): Promise<void> {
  const { entity } = parsed(EntityQuery, { entity: given || undefined });
  if (entity === DEFAULT_ENTITY || Date.now() < (trustedUntil.get(entity) ?? 0)) return;
  const known = await c.var.services.entities.list();
  if (!known.some(({ key }) => key === entity)) {
    throw noSuchEntity(entity, rolesFor("GET", "/v1/entities").includes(c.var.caller.role) ? known : null);
  }
  trustedUntil.set(entity, Date.now() + TRUSTED_MS);
}

/** Any route takes `entity`, so that a client can add it to every call. */
function refuseUnknown(what: string, given: string[], schema: z.ZodObject): void {
  if (schema.def.catchall instanceof z.ZodUnknown) return;
  const known = new Set([...Object.keys(schema.shape), "entity"]);
  const unknown = given.filter((name) => !known.has(name)).map((name) => JSON.stringify(name));
  if (unknown.length === 0) return;
  throw new Refusal(422, `There is no ${what} ${unknown.join(" or ")} here. There are: ${[...known].join(", ")}.`);
}

/** By "METHOD /path", as Hono spells a path. */
const querySchemas = (app: OpenAPIHono<Api>): Map<string, z.ZodObject> =>
  new Map(
    app.openAPIRegistry.definitions.flatMap((definition) => {
      if (definition.type !== "route") return [];
      const { method, path, request } = definition.route;
      const query = (request?.query ?? z.object({})) as z.ZodObject;
      return [[`${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ":$1")}`, query]];
    }),
  );

/** Holds every request's query to its route's schema, and its entity to those that exist. */
export function checkQuery(app: OpenAPIHono<Api>): MiddlewareHandler<Api> {
  let schemas: Map<string, z.ZodObject> | undefined;
  return async (c, next) => {
    schemas ??= querySchemas(app);
    const call = matchedRoutes(c)
      .map(({ method, path }) => `${method} ${path}`)
      .find((each) => schemas?.has(each));
    const schema = schemas.get(call ?? "");
    // What is open to anyone acts on no books, and must not tell which there are.
    if (!schema || !c.var.caller) return next();
    const query = c.req.queries();
    // Clients ask every GET for its largest page, and that cannot change an answer that has no pages.
    const names = Object.keys(query).filter((name) => name !== "limit" || c.req.method !== "GET");
    refuseUnknown("query parameter", names, schema);
    if (new Set(query.entity).size > 1) throw new Refusal(422, "The query names more than one entity.");
    if (!c.req.path.startsWith("/v1/entities")) await requireEntity(c, query.entity?.[0]);
    return next();
  };
}

/** A file and its options, which a form may give as fields. They are checked as the query is. */
export async function sentWithOptions<Schema extends z.ZodObject>(
  c: Context<Api>,
  schema: Schema,
): Promise<z.output<Schema> & { bytes: Uint8Array }> {
  const { bytes, fields } = await sentFile(c.req.raw);
  refuseUnsignedQuery(c, fields);
  const { name, ...others } = fields;
  refuseUnknown("form field", Object.keys(others), schema);
  const entities = [fields.entity, c.req.query("entity")].flatMap((each) => each?.toLowerCase() || []);
  if (new Set(entities).size > 1) throw new Refusal(422, "The form names one entity, and the query another.");
  const given = { ...fields, ...c.req.query() };
  await requireEntity(c, given.entity);
  return { ...parsed(schema, given), bytes };
}
