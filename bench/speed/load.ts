import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Api } from "../../src/cli/api.ts";
import type { Instance } from "../../src/cli/local/instance.ts";
import { getStatus } from "../../src/shared/work/operations.ts";

export const CONNECTIONS = 16;
/** Each poll takes the server about as long as half an upload. */
const POLL_MS = 50;

/** Not `fetch`, which would take a third of a core from the server that is being timed. */
function post(agent: Agent, url: string, token: string, body: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: "POST", agent, headers: { authorization: `Bearer ${token}` } }, (reply) => {
      reply.resume().on("end", () => {
        if (reply.statusCode === 202) resolve();
        else reject(new Error(`${url} answered ${reply.statusCode}.`));
      });
    });
    sent.on("error", reject).end(body);
  });
}

/** Ends when the last of them is acknowledged. */
export async function postAll({ url, token }: Instance, path: string, bodies: string[]): Promise<void> {
  const agent = new Agent({ keepAlive: true });
  try {
    await pLimit(CONNECTIONS).map(bodies, (body) => post(agent, url + path, token, body));
  } finally {
    agent.destroy();
  }
}

export async function settled(api: Api): Promise<void> {
  while ((await api.call(getStatus)).pending > 0) await sleep(POLL_MS);
}

/** Gives the seconds since it was started. */
export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1_000;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
