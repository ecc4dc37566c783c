import { methodNotAllowed } from "hono/method-not-allowed";
import { createServices } from "../../src/shared/runtime.ts";
import { authenticate } from "./access/authenticate.ts";
import { protect } from "./access/headers.ts";
import { describeApi } from "./description.ts";
import { email } from "./email.ts";
import { refuseOnFullDisk } from "./full-disk.ts";
import { onceForEachKey } from "./idempotency.ts";
import { asJson } from "./json-body.ts";
import { errorPage, wantsPage } from "./pages/error.tsx";
import { pages } from "./pages/index.ts";
import { problem, toProblem } from "./problem.ts";
import { checkQuery } from "./query.ts";
import { refuseWhileRestoring } from "./restoring.ts";
import { router } from "./router.ts";
import { accounts } from "./routes/accounts.ts";
import { actions } from "./routes/actions.ts";
import { agents } from "./routes/agents.ts";
import { backup } from "./routes/backup.ts";
import { cases } from "./routes/cases.ts";
import { categories } from "./routes/categories.ts";
import { channels } from "./routes/channels.ts";
import { documents } from "./routes/documents.ts";
import { entities } from "./routes/entities.ts";
import { entries } from "./routes/entries.ts";
import { escalate } from "./routes/escalate.ts";
import { escalations } from "./routes/escalations.ts";
import { examples } from "./routes/examples.ts";
import { expenseEdits } from "./routes/expense-edits.ts";
import { expenses } from "./routes/expenses.ts";
import { exported } from "./routes/exports.ts";
import { fleet } from "./routes/fleet.ts";
import { dryRuns } from "./routes/fleet-dry-run.ts";
import { history } from "./routes/history.ts";
import { hunts } from "./routes/hunts.ts";
import { imports } from "./routes/imports.ts";
import { inbox } from "./routes/inbox.ts";
import { library, libraryUploads } from "./routes/library.ts";
import { matches } from "./routes/matches.ts";
import { mcp } from "./routes/mcp.ts";
import { months } from "./routes/months.ts";
import { notes } from "./routes/notes.ts";
import { notices } from "./routes/notices.ts";
import { operations } from "./routes/operations.ts";
import { proposals } from "./routes/proposals.ts";
import { quickbooks } from "./routes/quickbooks.ts";
import { quickbooksMappings } from "./routes/quickbooks-mappings.ts";
import { ratings } from "./routes/ratings.ts";
import { refiling } from "./routes/refiling.ts";
import { restore, restoredFiles } from "./routes/restore.ts";
import { reviews } from "./routes/reviews.ts";
import { runs } from "./routes/runs.ts";
import { settings } from "./routes/settings.ts";
import { spend } from "./routes/spend.ts";
import { system } from "./routes/system.ts";
import { tokens } from "./routes/tokens.ts";
import { traces } from "./routes/traces.ts";
import { upkeep } from "./routes/upkeep.ts";
import { uploads } from "./routes/uploads.ts";
import { vendors } from "./routes/vendors.ts";
import { voiding } from "./routes/voiding.ts";
import { warehouse } from "./routes/warehouse.ts";
import { watching } from "./routes/watching.ts";
import { wrapperEdits } from "./routes/wrapper-edits.ts";
import { wrappers } from "./routes/wrappers.ts";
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
app.use(refuseOnFullDisk);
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
