import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Api } from "./router.ts";

/** The OpenAPI document. A generated client names its methods by `operationId`, so each is made from its route. */
export function describeApi(app: OpenAPIHono<Api>): object {
  const info = { title: "Mazda", version: "1" };
  const document = app.getOpenAPI31Document({
    openapi: "3.1.0",
    info,
    servers: [{ url: "/" }],
    security: [{ token: [] }],
  });
  for (const [path, item] of Object.entries(document.paths ?? {})) {
    for (const method of ["get", "post", "put", "patch", "delete"] as const) {
      const operation = item[method];
      if (operation) operation.operationId = [method, ...(path.match(/[a-z\d]+/gi) ?? [])].join("_");
    }
  }
  return document;
}
