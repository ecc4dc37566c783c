import { Hono } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import { createApp } from "../../src/shared/app.ts";
import { HANDLERS } from "../../src/shared/routes.ts";
import { authenticate } from "./access/authenticate.ts";
import { protect } from "./access/headers.ts";
import { refuseOnFullDisk, refuseWhileRestoring } from "./availability.ts";
import { email } from "./email.ts";
import { onceForEachKey } from "./idempotency.ts";
import { errorPage, wantsPage } from "./pages/error.tsx";
import { problem, toProblem } from "./problem.ts";
import { checkQuery } from "./query.ts";
import { type Api, declared, router } from "./router.ts";
import { serve } from "./serve.ts";
import "./pages/index.ts";
import { discardUnread } from "./upload.ts";

const app = new Hono<Api>();

app.use(discardUnread);
app.use(protect);
app.use(
  methodNotAllowed({
    app,
    onMethodNotAllowed: (c, methods) =>
      problem(405, `${c.req.path} takes ${methods.join(", ")}, not ${c.req.method}.`, { allow: methods.join(", ") }),
  }),
);
app.use((c, next) => {
  c.set("services", createApp(c.env));
  return next();
});
app.use(authenticate);
app.use(refuseOnFullDisk);
app.use(refuseWhileRestoring);
app.use(checkQuery);
app.use(onceForEachKey);

for (const handler of HANDLERS) serve(handler);
app.route("/", router);
app.get("/openapi.json", async (c) => c.json((await import("./description.ts")).describeApi(declared.values())));

app.notFound((c) => {
  const missing = problem(404, `There is nothing at ${c.req.path}. A program finds the routes in /openapi.json.`);
  return wantsPage(c) ? errorPage(missing, c.req.url) : missing;
});
app.onError((error, c) => (wantsPage(c) ? errorPage(toProblem(error), c.req.url) : toProblem(error)));

export default { fetch: app.fetch, email };
