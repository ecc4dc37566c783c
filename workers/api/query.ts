// A mistyped parameter or entity must not pass for none, which would mean the default books or no filter.

import type { Context, MiddlewareHandler } from "hono";
import { z } from "zod";
import { EntityQuery } from "../../src/shared/books/contracts/entities.ts";
import { requireEntity } from "../../src/shared/books/entities.ts";
import { allows, parsed, pathOf } from "../../src/shared/core/operation.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { listEntities } from "../../src/shared/documents/operations/books.ts";

import { refuseUnsignedQuery } from "./access/signature.ts";
import { type Api, operationOf } from "./router.ts";
import { sentFile } from "./upload.ts";

function checkEntity({ var: { services, caller } }: Context<Api>, given: string | undefined): Promise<void> {
  const { entity } = parsed(EntityQuery, { entity: given || undefined });
  return requireEntity(services.entities, entity, allows(listEntities, caller.role));
}

/** Any route takes `entity`, so that a client can add it to every call. */
function refuseUnknown(what: string, given: string[], schema: z.ZodObject): void {
  if (schema.def.catchall instanceof z.ZodUnknown) return;
  const known = new Set([...Object.keys(schema.shape), "entity"]);
  const unknown = given.filter((name) => !known.has(name)).map((name) => JSON.stringify(name));
  if (unknown.length === 0) return;
  throw new Refusal(422, `There is no ${what} ${unknown.join(" or ")} here. There are: ${[...known].join(", ")}.`);
}

const NO_QUERY = z.object({});

/** Holds every request's query to its route's schema, and its entity to those that exist. */
export const checkQuery: MiddlewareHandler<Api> = async (c, next) => {
  const operation = operationOf(c);
  // What is open to anyone acts on no books, and must not tell which there are.
  if (!operation || !c.var.caller) return next();
  const query = c.req.queries();
  // Clients ask every GET for its largest page, and that cannot change an answer that has no pages.
  const names = Object.keys(query).filter((name) => name !== "limit" || c.req.method !== "GET");
  refuseUnknown("query parameter", names, operation.query ?? NO_QUERY);
  if (new Set(query.entity).size > 1) throw new Refusal(422, "The query names more than one entity.");
  if (!c.req.path.startsWith(pathOf(listEntities))) await checkEntity(c, query.entity?.[0]);
  return next();
};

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
  await checkEntity(c, given.entity);
  return { ...parsed(schema, given), bytes };
}
