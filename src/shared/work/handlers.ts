import { type Handler, handlerFor } from "../core/handler.ts";
import { slicePage } from "../core/page.ts";
import { audit } from "./contracts/audit.ts";
import type { WorkDeps } from "./contracts/deps.ts";
import { dismissNotice, raiseTrial, retryJob } from "./notices/actions.ts";
import { cronStates } from "./notices/crons.ts";
import * as ops from "./operations.ts";

const handle = handlerFor<WorkDeps>();

export const handlers: Handler<WorkDeps>[] = [
  handle(ops.listNotices, ({ notices }, { query: { status, ...query } }) =>
    notices.list({ ...query, open: status === "open" }),
  ),
  handle(ops.testNotice, async (deps) => ({ id: await raiseTrial(deps) })),
  handle(ops.dismissNotice, (deps, { actor, params }) => dismissNotice(deps, params.id, actor)),
  handle(ops.listJobs, ({ jobs }, { query }) => jobs.list(query)),
  handle(ops.retryJob, (deps, { params: { id } }) => retryJob(deps, id).then(() => ({ job_id: id }))),
  handle(ops.listFailures, async ({ upkeep }, { query }) => slicePage(await upkeep.failures(), query)),
  handle(ops.retryFailure, ({ upkeep }, { actor, params: { id } }) => upkeep.retry(id, actor).then(() => ({ id }))),
  handle(ops.getRetention, ({ retention }) => retention.policy()),
  handle(ops.putRetention, async (deps, { actor, input: { days } }) => {
    const was = await deps.retention.policy();
    await deps.retention.choose(days);
    await audit(deps, actor, "retention.set", "retention", { days, was: was.days });
    return deps.retention.policy();
  }),
  handle(ops.getHealth, () => ({ status: "ok" })),
  handle(ops.getStatus, async ({ upkeep }) => ({ pending: await upkeep.pending() })),
  handle(ops.listAudit, (deps, { query }) => deps.audit.list(query)),
  handle(ops.listCrons, async ({ crons, now }, { query }) =>
    slicePage(cronStates(await crons.firings(), now()), query),
  ),
];
