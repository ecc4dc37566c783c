import { methodNotAllowed } from "hono/method-not-allowed";
import { tokens } from "../../src/shared/access/handlers/tokens.ts";
import { actions } from "../../src/shared/agents/manager/handlers/actions.ts";
import { channels } from "../../src/shared/agents/manager/handlers/channels.ts";
import { inbox, ratings } from "../../src/shared/agents/manager/handlers/inbox.ts";
import { library, libraryUploads } from "../../src/shared/agents/manager/handlers/library.ts";
import { warehouse } from "../../src/shared/agents/manager/handlers/warehouse.ts";
import { dryRuns } from "../../src/shared/agents/mazda/handlers/dry-run.ts";
import { escalations, hunts } from "../../src/shared/agents/suzuki/handlers/escalations.ts";
import { escalate } from "../../src/shared/agents/suzuki/operations/escalate.ts";
import { reviews } from "../../src/shared/agents/trainer/handlers/reviews.ts";
import { backup } from "../../src/shared/backup/handlers/backup.ts";
import { restore, restoredFiles } from "../../src/shared/backup/handlers/restore.ts";
import { accounts } from "../../src/shared/books/handlers/accounts.ts";
import { categories, vendors } from "../../src/shared/books/handlers/directory.ts";
import { expenseEdits, expenses, history } from "../../src/shared/books/handlers/expenses.ts";
import { months } from "../../src/shared/books/handlers/months.ts";
import { matches } from "../../src/shared/books/handlers/payments.ts";
import { documents } from "../../src/shared/documents/handlers/documents.ts";
import { entities, settings } from "../../src/shared/documents/handlers/entities.ts";
import { examples } from "../../src/shared/documents/handlers/examples.ts";
import { exported } from "../../src/shared/documents/handlers/exports.ts";
import { imports, upkeep } from "../../src/shared/documents/handlers/imports.ts";
import { entries, refiling, voiding } from "../../src/shared/documents/handlers/refiling.ts";
import { uploads } from "../../src/shared/documents/handlers/uploads.ts";
import { fleet } from "../../src/shared/fleet/handlers/fleet.ts";
import { agents } from "../../src/shared/loop/handlers/agents.ts";
import { proposals } from "../../src/shared/loop/handlers/proposals.ts";
import { cases, runs } from "../../src/shared/loop/handlers/runs.ts";
import { traces } from "../../src/shared/loop/handlers/traces.ts";
import { watching } from "../../src/shared/loop/handlers/watching.ts";
import { notes, wrapperEdits, wrappers } from "../../src/shared/loop/handlers/wrappers.ts";
import { mcp } from "../../src/shared/mcp/handlers/mcp.ts";
import { spend } from "../../src/shared/models/handlers/spend.ts";
import { quickbooks } from "../../src/shared/quickbooks/handlers/connection.ts";
import { quickbooksMappings } from "../../src/shared/quickbooks/handlers/mappings.ts";
import { createServices } from "../../src/shared/runtime.ts";
import { notices } from "../../src/shared/work/handlers/notices.ts";
import { operations, system } from "../../src/shared/work/handlers/upkeep.ts";
import { authenticate } from "./access/authenticate.ts";
import { protect } from "./access/headers.ts";
import { describeApi } from "./description.ts";
import { email } from "./email.ts";
import { onceForEachKey } from "./idempotency.ts";
import { asJson } from "./json-body.ts";
import { errorPage, wantsPage } from "./pages/error.tsx";
import { pages } from "./pages/index.ts";
import { problem, toProblem } from "./problem.ts";
import { checkQuery } from "./query.ts";
import { refuseWhileRestoring } from "./restoring.ts";
import { router } from "./router.ts";
import { discardUnread } from "./upload.ts";

const app = router();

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
  c.set("services", createServices(c.env));
  return next();
});
app.use(authenticate);
app.use(refuseWhileRestoring);
app.use(checkQuery(app));
app.use(onceForEachKey);

// Routes that take a file come first: they answer before `asJson` could touch the body.
app.route("/", uploads);
app.route("/", imports);
app.route("/", libraryUploads);
app.route("/", dryRuns);
app.route("/", traces);
app.route("/", escalate);
app.route("/", channels);
app.route("/", restoredFiles);
app.use("/v1/*", asJson);
app.use("/mcp", asJson);

app.route("/", system);
app.route("/", tokens);
app.route("/", wrapperEdits);
app.route("/", examples);
app.route("/", pages);
app.route("/", agents);
app.route("/", inbox);
app.route("/", ratings);
app.route("/", wrappers);
app.route("/", fleet);
app.route("/", cases);
app.route("/", spend);
app.route("/", notes);
app.route("/", proposals);
app.route("/", runs);
app.route("/", reviews);
app.route("/", actions);
app.route("/", escalations);
app.route("/", hunts);
app.route("/", documents);
app.route("/", categories);
app.route("/", history);
app.route("/", expenseEdits);
app.route("/", months);
app.route("/", warehouse);
app.route("/", library);
app.route("/", quickbooks);
app.route("/", quickbooksMappings);
app.route("/", voiding);
app.route("/", entities);
app.route("/", refiling);
app.route("/", entries);
app.route("/", settings);
app.route("/", vendors);
app.route("/", accounts);
app.route("/", mcp);
app.route("/", expenses);
app.route("/", exported);
app.route("/", upkeep);
app.route("/", matches);
app.route("/", watching);
app.route("/", notices);
app.route("/", operations);
app.route("/", backup);
app.route("/", restore);

app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
app.get("/openapi.json", (c) => c.json(describeApi(app)));

app.notFound((c) => {
  const missing = problem(404, `There is nothing at ${c.req.path}. The routes are listed in /openapi.json.`);
  return wantsPage(c) ? errorPage(missing) : missing;
});
app.onError((error, c) => (wantsPage(c) ? errorPage(toProblem(error)) : toProblem(error)));

export default { fetch: app.fetch, email };
