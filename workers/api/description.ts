// The OpenAPI document. It is loaded only when it is asked for.
import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { type Described, methodOf, type Operation, paramNames, pathOf } from "../../src/shared/core/operation.ts";
import { Problem } from "./problem.ts";

const json = (schema: object): Described["content"] => ({ "application/json": { schema } });
const problem = { "application/problem+json": { schema: Problem } };

const REFUSALS = {
  429: {
    description: "Over a rate limit. Nothing was done",
    headers: { "Retry-After": { description: "The seconds to wait", schema: { type: "integer" } } },
    content: problem,
  },
  "4XX": { description: "Refused; `detail` names the cause", content: problem },
};

const BINARY = { type: "string", format: "binary" };
const FILE: Described = {
  description: "The file, up to 25 MB, as the whole body or as the one file of a form",
  content: {
    "application/octet-stream": { schema: BINARY },
    "multipart/form-data": { schema: { type: "object", properties: { file: BINARY } } },
  },
};

function entryOf(op: Operation): RouteConfig {
  const { summary, description, tags, query, headers, input, output } = op;
  const [method, path] = [methodOf(op).toLowerCase(), pathOf(op)];
  const params = op.params ?? z.object(Object.fromEntries(paramNames(op).map((name) => [name, z.string()])));
  const body = input ? { required: !op.optional, content: json(input) } : op.file ? FILE : op.body;
  const replies = Object.entries(op.replies).map(([status, reply]) => [
    status,
    typeof reply === "string" ? { description: reply, ...(output && { content: json(output) }) } : reply,
  ]);
  return {
    // A generated client names its methods by this.
    operationId: [method, ...(path.match(/[a-z\d]+/gi) ?? [])].join("_"),
    ...{ method, path, summary, description, tags },
    ...(op.roles === "anyone" && { security: [] }),
    request: { params, query, headers, body },
    responses: { ...Object.fromEntries(replies), ...REFUSALS },
  } as RouteConfig;
}

export function describeApi(operations: Iterable<Operation>): object {
  const api = new OpenAPIHono();
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  for (const operation of operations) api.openAPIRegistry.registerPath(entryOf(operation));
  return api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Mazda", version: "1" },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
  });
}
