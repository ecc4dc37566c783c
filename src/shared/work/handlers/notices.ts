import { type Handler, handlerFor } from "../../core/handler.ts";
import type { WorkDeps } from "../contracts/deps.ts";
import { dismissNotice, raiseTrial, retryJob } from "../notices/actions.ts";
import * as ops from "../operations/notices.ts";

const handle = handlerFor<WorkDeps>();

export const handlers: Handler<WorkDeps>[] = [
  handle(ops.listNotices, (services, { query: { status, ...query } }) =>
    services.notices.list({ ...query, open: status === "open" }),
  ),
  handle(ops.testNotice, async (services) => ({ id: await raiseTrial(services) })),
  handle(ops.dismissNotice, (services, { actor, params }) => dismissNotice(services, params.id, actor)),
  handle(ops.listJobs, (services, { query }) => services.upkeep.jobs(query)),
  handle(ops.retryJob, async (services, { params: { id } }) => {
    await retryJob(services, id);
    return { job_id: id };
  }),
];
