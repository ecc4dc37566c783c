import { setTimeout as sleep } from "node:timers/promises";
import type { Notice, Shown } from "./auditor/record.ts";
import type { Client } from "./client.ts";
import { CHAPTER } from "./operations/chapter.ts";
import type { Queues } from "./queues.ts";
import type { Server } from "./server.ts";

/** Well past a lease, which is the longest that the sweep takes to find anything. */
const MOST_MINUTES = 60;

async function isAtRest({ must, list }: Client): Promise<boolean> {
  if ((await must<{ pending: number }>("GET", "/v1/status")).pending > 0) return false;
  const jobs = await list<Shown["jobs"][number]>("/v1/jobs");
  if (jobs.some(({ kind, status }) => kind !== "merge_check" && status !== "failed")) return false;
  for (const entity of ["default", CHAPTER]) {
    if ((await list(`/v1/documents?status=queued&entity=${entity}`)).length > 0) return false;
  }
  return (await list<Notice>("/v1/notices?status=all")).every(({ delivery }) => delivery.status !== "owed");
}

/** Until nothing is due or under way. No time is skipped. */
export async function drain(server: Server, queues: Queues): Promise<void> {
  do {
    queues.pump();
    await sleep(20);
  } while (server.isBusy() || queues.backlog() > 0);
}

/** Lets the minutes go by, with their ordinary sweeps and no restart, until no work is left or time is up. */
export async function settle(server: Server, queues: Queues, client: Client): Promise<void> {
  // Twice in a row, since an object's alarm may still owe D1 something.
  for (let minute = 0, rests = 0; minute < MOST_MINUTES && rests < 2; minute++) {
    await drain(server, queues);
    await server.skip(60_000);
    // Apart, or the digest, which waits for a moment with no other job, would always meet the sweep's.
    await drain(server, queues);
    await server.fireCrons();
    await drain(server, queues);
    rests = (await isAtRest(client)) ? rests + 1 : 0;
  }
}

/** Does what a person would about the work that shows as failed. Gives what that was. */
export async function retryFailed({ send, peek }: Client): Promise<string[]> {
  const retried: string[] = [];
  for (const { id, reason } of await peek<{ id: string; reason: string }>("/v1/failures")) {
    await send("POST", `/v1/failures/${encodeURIComponent(id)}/retry`);
    retried.push(`${id}: ${reason}`);
  }
  for (const { id, reason } of await peek<{ id: string; reason: string }>("/v1/escalations?status=not_proven")) {
    await send("POST", `/v1/escalations/${id}/hunt`, {});
    retried.push(`${id}: ${reason}`);
  }
  return retried;
}
