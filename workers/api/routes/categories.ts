import { z } from "@hono/zod-openapi";
import { CategoryEdit, Changed, Name, NewCategory, TreeNode } from "../../../src/shared/books/contracts/editing.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Category } from "../../../src/shared/finance/contracts/directory.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const categories = router();

categories.openapi(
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

categories.openapi(
  {
    method: "get",
    path: "/v1/category-tree",
    summary: "Every group and leaf, each after its parent",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(TreeNode), "A page of the tree"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).categoryTree(query), 200);
  },
);

categories.openapi(
  {
    method: "post",
    path: "/v1/categories",
    summary: "Add a leaf or a group",
    request: { query: EntityQuery, body: jsonBody(NewCategory) },
    responses: { 201: jsonReply(TreeNode.extend(Changed.shape), "The category"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).addCategory(c.req.valid("json"), c.var.actor), 201);
  },
);

categories.openapi(
  {
    method: "patch",
    path: "/v1/categories/{id}",
    summary: "Rename or move a category, or change its functional class",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(CategoryEdit) },
    responses: { 200: jsonReply(TreeNode.extend(Changed.shape), "The category"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).editCategory(c.req.valid("param").id, c.req.valid("json"), c.var.actor),
      200,
    );
  },
);

categories.openapi(
  {
    method: "delete",
    path: "/v1/categories/{id}",
    summary: "Delete a category; its expenses and vendor defaults move to `into`",
    request: { params: IdParam, query: EntityQuery.extend({ into: Name.optional() }) },
    responses: { 200: jsonReply(Changed.extend({ key: z.string() }), "It is gone"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).removeCategory(c.req.valid("param").id, query.into ?? null, c.var.actor),
      200,
    );
  },
);
