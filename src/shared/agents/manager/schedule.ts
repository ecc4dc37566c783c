import { jobHandlerFor, type Schedule } from "../../core/job.ts";
import { advanceAction, sweepActions } from "./actions/post.ts";
import { answerMessage } from "./answer.ts";
import { pollMattermost, queuePolls } from "./channels/mattermost/poll.ts";
import { actionJob } from "./contracts/actions.ts";
import { pollJob } from "./contracts/channels.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { answerJob } from "./contracts/mailbox.ts";
import { snapshotJob, takeSnapshot } from "./warehouse.ts";

const handle = jobHandlerFor<ManagerDeps>();

export const schedule: Schedule<ManagerDeps> = {
  jobs: [
    handle(answerJob, async (deps, address, attempts) =>
      answerMessage(deps, await deps.runtimeOf(address.agent), address, attempts),
    ),
    handle(snapshotJob, takeSnapshot),
    handle(actionJob, (deps, { id }) => advanceAction(deps, id)),
    handle(pollJob, (deps, { agent }) => pollMattermost(deps, agent)),
  ],
  start: { "queue approved actions": sweepActions },
  minutely: { "queue the channels' polls": queuePolls, "queue approved actions": sweepActions },
  nightly: {
    "queue the snapshots": async ({ jobs, documents }) => jobs.add((await documents.entities()).map(snapshotJob)),
  },
};
