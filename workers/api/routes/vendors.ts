import { z } from "@hono/zod-openapi";
import { Changed, Name, VendorEdit } from "../../../src/shared/books/contracts/editing.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { NewVendor, Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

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
      200: jsonReply(Changed.extend({ vendor_key: z.string() }), "The same name gives the same key"),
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
    method: "patch",
    path: "/v1/vendors/{id}",
    summary: "Rename a vendor, add or remove aliases, or set its default category",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(VendorEdit) },
    responses: { 200: jsonReply(Vendor.extend(Changed.shape), "The vendor"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).editVendor(c.req.valid("param").id, c.req.valid("json"), c.var.actor),
      200,
    );
  },
);

vendors.openapi(
  {
    method: "post",
    path: "/v1/vendors/{id}/merge",
    summary: "Merge a vendor into another; its expenses, aliases and key follow",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(z.strictObject({ into: Name })) },
    responses: { 200: jsonReply(Vendor.extend(Changed.shape), "The vendor that remains"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).mergeVendors(c.req.valid("param").id, c.req.valid("json").into, c.var.actor),
      200,
    );
  },
);
