import { z } from "@hono/zod-openapi";
import { Category, NewVendor, Vendor } from "../../../src/shared/contracts/directory.ts";
import { PageQuery, pageOf } from "../../../src/shared/contracts/page.ts";
import { EntityQuery, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const vendors = router();

vendors.openapi(
  {
    method: "get",
    path: "/v1/vendors",
    summary: "The known vendors, oldest first",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(Vendor), "A page of vendors"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).vendors(query), 200);
  },
);

vendors.openapi(
  {
    method: "post",
    path: "/v1/vendors",
    summary: "Add a vendor, or give a known one more aliases or a default category",
    request: { query: EntityQuery, body: jsonBody(NewVendor) },
    responses: {
      200: jsonReply(z.object({ vendor_key: z.string() }), "The same name gives the same key"),
      ...refusals,
    },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.addVendor(c.req.valid("json"), c.var.actor), 200);
  },
);

vendors.openapi(
  {
    method: "get",
    path: "/v1/categories",
    summary: "The leaves of the category tree",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(Category), "A page of categories"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).categories(query), 200);
  },
);
