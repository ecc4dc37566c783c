import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildWorkers } from "../src/cli/local/build.ts";
import { audit } from "./auditor/audit.ts";
import type { Finding, Journal, RunRecord, Shown } from "./auditor/record.ts";
import { seeded } from "./chance.ts";
import { createClient, TOKEN } from "./client.ts";
import { drive, type Tally } from "./drive.ts";
import { receivedBy, shownBy } from "./evidence.ts";
import { type Fault, planFaults } from "./faults.ts";
import { openLog } from "./log.ts";
import { bookOperations } from "./operations/books.ts";
import { createCaps } from "./operations/caps.ts";
import { createChapter } from "./operations/chapter.ts";
import { loopOperations } from "./operations/loop.ts";
import { managerOperations } from "./operations/manager.ts";
import { joinAccounts } from "./operations/notes.ts";
import { ownerOperations, serveTasks } from "./operations/owner.ts";
import { planPurchases } from "./operations/paperwork.ts";
import { reconnectIfLapsed } from "./operations/quickbooks.ts";
import { startOutside } from "./outside.ts";
import { startQueues } from "./queues.ts";
import { type Server, START, startServer } from "./server.ts";
import { setUp } from "./set-up.ts";
import { drain, retryFailed, settle } from "./settle.ts";

const STEPS_PER_FAULT = 0.9;
/** More than are used. */
const PURCHASES_PER_STEP = 0.6;
const PROGRESS_MS = 30_000;

export interface Result {
  faults: Record<Fault, number>;
  operations: Tally;
  /** The faults and operations that never had their share. The run then shows less than it should. */
  lacking: string[];
  /** How often a model's cap was found spent and was raised, and how many suggestions the impact cap refused. */
  caps_reached: { model: number; impact: number };
  swept: number;
  minutes: number;
  retried: string[];
  record: RunRecord;
  findings: Finding[];
}

export interface Options {
  /** Ends the faults early. What has happened by then is still settled and audited. */
  signal?: AbortSignal;
  /** Is told every half minute how far it has come. */
  onProgress?(line: string): void;
}

const emptyJournal = (): Omit<Journal, "purchases" | "crashes"> => ({
  ...{ uploads: [], corrections: [], sightings: [], doubles: [], resolutions: [], proposals: [], activations: [] },
  ...{ deals: [], lessons: [], sortings: [], entries: [], voids: [], locks: [], runs: [], messages: [] },
  ...{ suggestions: [], approvals: [], hunts: [], merges: [], notices: [], caps: [], nights: [] },
});

/** Leaves the server's data, the log and the auditor's record in `folder`, and as much of them if it throws. */
export async function simulate(seed: number, total: number, folder: string, options: Options = {}): Promise<Result> {
  await buildWorkers();
  await using cleanUp = new AsyncDisposableStack();
  let clock = (): number => START;
  const log = cleanUp.adopt(
    openLog(join(folder, "server.log"), () => clock()),
    ({ close }) => close(),
  );
  const faults = planFaults(total, seeded(seed, "faults"), log);
  const serverOf = (): Server => server;
  const surroundings = { folder, log: log.descriptor, faults, chance: seeded(seed, "outside"), serverOf, cleanUp };
  const outside = await startOutside(surroundings);
  const queues = cleanUp.adopt(await startQueues(serverOf, faults, seeded(seed, "queues"), log), ({ close }) =>
    close(),
  );
  const setup = { data: folder, variables: { ...outside.variables, MAZDA_TOKEN: TOKEN }, queues_url: queues.url };
  const server = startServer({ setup, log: log.descriptor, onKill: queues.lose }, faults, seeded(seed, "server"));
  cleanUp.defer(server.close);
  clock = server.now;

  const steps = Math.ceil(total * STEPS_PER_FAULT);
  const purchases = planPurchases(Math.ceil(steps * PURCHASES_PER_STEP) + 200, seeded(seed, "purchases"));
  for (const purchase of purchases.filter(({ key }) => key % 4 >= 2)) {
    purchase.quickbooks_id = outside.company.addPurchase({
      amount: purchase.cents / 100,
      date: purchase.date,
      payee: purchase.vendor,
    });
  }
  const { booked = [], unbooked = [] } = Object.groupBy(purchases, ({ key }) =>
    key % 4 === 3 ? "unbooked" : "booked",
  );
  const journal: Journal = { ...emptyJournal(), purchases, crashes: server.crashes };
  let shown: Shown | undefined;
  cleanUp.defer(() =>
    writeFileSync(join(folder, "record.json"), JSON.stringify({ journal, shown, received: receivedBy(outside) })),
  );

  let doing = "setting up";
  const ticking = setInterval(() => {
    const behind = faults.lacking()[0] ?? "none";
    const sizes = `${journal.uploads.length} uploads, ${server.minutes()} simulated minutes`;
    options.onProgress?.(`${faults.total()} of ${total} faults, ${sizes}, ${doing}; furthest behind: ${behind}`);
  }, PROGRESS_MS);
  cleanUp.defer(() => clearInterval(ticking));

  const client = createClient(server, log);
  const stage = { client, outside, journal, chance: seeded(seed, "operations") };
  const [caps, chapter] = [createCaps(stage), createChapter(stage)];
  const idle = (): Promise<void> => settle(server, queues, client);
  await setUp(stage, caps, idle);
  cleanUp.defer(serveTasks(outside.sdk_url, (error) => log.write(`The owner's process: ${error}`)));

  const operations = {
    ...bookOperations(stage, booked.values()),
    ...chapter.operations,
    ...loopOperations(stage),
    ...ownerOperations(stage),
    ...managerOperations(stage, unbooked.values()),
    "cap raised": caps.raise,
  };
  const retried: string[] = [];
  const retry = async (): Promise<number> => {
    const failed = await retryFailed(client);
    retried.push(...failed);
    return failed.length;
  };
  const tally = await drive({
    ...{ server, queues, faults, chance: seeded(seed, "steps"), operations, steps, retry, signal: options.signal },
    night: () => caps.turnDay(server.skipNight, () => drain(server, queues)),
    onStep(step) {
      doing = `step ${step} of about ${steps}`;
    },
  });

  doing = "settling";
  await caps.lift();
  await reconnectIfLapsed(stage);
  await chapter.reopenAll();
  await idle();
  if ((await retry()) > 0) await idle();
  await joinAccounts(stage);

  doing = "reading everything back";
  shown = await shownBy(client, caps.seen);
  const record = { journal, shown, received: receivedBy(outside) };
  const unused = Object.entries(tally).flatMap(([name, { acknowledged }]) => (acknowledged > 0 ? [] : name));
  return {
    ...{ faults: faults.counts, operations: tally, lacking: [...faults.lacking(), ...unused] },
    caps_reached: { model: caps.reached(), impact: outside.overCap.size },
    ...{ swept: queues.swept(), minutes: server.minutes(), retried },
    ...{ record, findings: audit(record) },
  };
}
