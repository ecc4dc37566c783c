import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Instance, type InstanceOptions, newToken } from "../../src/cli/local/instance.ts";
import { startWithCaller } from "./books-rpc.ts";
import { migrations } from "./migrations.ts";
import { executorFor } from "./spare-executor.ts";
import { askKeeper, withKeeper } from "./spare-workers.ts";

type Spare = Instance & { data: string };

/** What a Worker does under these stays in its memory, where emptying does not reach: counts, and Access's keys. */
const REMEMBERED = /^MAZDA_(RATE_LIMIT|ACCESS_)/;

/** Each lives until this process ends, which takes its workerd with it. */
const spares: Spare[] = [];

async function isIdle({ url, token }: Instance) {
  const response = await fetch(`${url}/v1/status`, { headers: { authorization: `Bearer ${token}` } });
  return ((await response.json()) as { pending?: number }).pending === 0;
}

async function startSpare(): Promise<Spare> {
  const data = mkdtempSync(join(process.env.SPARES_FOLDER ?? tmpdir(), "mazda-"));
  return { ...(await startWithCaller({ data, variables: { MAZDA_EXECUTOR_URL: "" }, rewire: withKeeper })), data };
}

async function erase({ miniflare, data }: Spare) {
  // The objects go first, or their alarms would write to the new tables.
  await askKeeper(miniflare, "deleteObjects");
  // That call misses an object that has lain unused for over a minute, which is then only a file.
  const stored = globSync("state/do/*/*.sqlite*", { cwd: data, exclude: ["**/metadata.*"] });
  for (const path of stored) rmSync(join(data, path), { force: true });
  await askKeeper(miniflare, "empty", migrations());
}

/**
 * An instance with nothing in it, and with these variables. Closing it leaves it running for the next borrower, who is
 * saved the start and gets code that is already compiled. One that has work left, or any other option, really closes.
 */
export async function borrowInstance(options: InstanceOptions = {}): Promise<Instance> {
  const { variables = {}, ...others } = options;
  if (Object.keys(others).length > 0 || Object.keys(variables).some((name) => REMEMBERED.test(name)))
    return startWithCaller(options);

  const used = spares.pop();
  if (used) await erase(used);
  const spare = used ?? (await startSpare());
  const executor = await executorFor(variables);
  const token = variables.MAZDA_TOKEN ?? newToken();
  await askKeeper(spare.miniflare, "setVariables", { ...variables, ...executor.variables, MAZDA_TOKEN: token });
  await spare.fire("@reboot");

  async function giveBack() {
    if (await isIdle({ ...spare, token }).catch(() => false)) spares.push(spare);
    else await spare.close();
    await executor.close?.();
  }
  let closing: Promise<void> | undefined;
  return { ...spare, token, close: () => (closing ??= giveBack()) };
}
