import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildWorkers } from "../src/cli/local/build.ts";
import { audit } from "./auditor/audit.ts";
import type { Finding, Journal, RunRecord } from "./auditor/record.ts";
import { seeded } from "./chance.ts";
import { createClient, TOKEN } from "./client.ts";
import { drive, type Tally } from "./drive.ts";
import { receivedBy, shownBy } from "./evidence.ts";
import { type Fault, planFaults } from "./faults.ts";
import { bookOperations } from "./operations/books.ts";
import { createCaps, FIRST_CENTS } from "./operations/caps.ts";
import { loopOperations } from "./operations/loop.ts";
import { managerOperations } from "./operations/manager.ts";
import { planPurchases } from "./operations/paperwork.ts";
import { reconnectIfLapsed } from "./operations/quickbooks.ts";
import { startOutside } from "./outside.ts";
import { startQueues } from "./queues.ts";
import { ON_THE_MODEL } from "./script.ts";
import { type Server, startServer } from "./server.ts";
import { setUp } from "./set-up.ts";
import { retryFailed, settle } from "./settle.ts";

const STEPS_PER_FAULT = 1.2;
const LIFTED_CENTS = 1_000_000;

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

const emptyJournal = (): Omit<Journal, "purchases" | "crashes"> => ({
  ...{ uploads: [], corrections: [], sightings: [], proposals: [], activations: [], messages: [] },
  ...{ suggestions: [], approvals: [], hunts: [], notices: [], caps: [] },
});

/** Leaves the server's data, its log and the auditor's record in `folder`. */
export async function simulate(seed: number, total: number, folder: string): Promise<Result> {
  await buildWorkers();
  await using cleanUp = new AsyncDisposableStack();
  const log = cleanUp.adopt(openSync(join(folder, "server.log"), "a"), closeSync);
  const faults = planFaults(total, seeded(seed, "faults"));
  const serverOf = (): Server => server;
  const outside = await startOutside({ folder, log, faults, chance: seeded(seed, "outside"), serverOf, cleanUp });
  const queues = cleanUp.adopt(await startQueues(serverOf, faults, seeded(seed, "queues")), ({ close }) => close());
  const setup = { data: folder, variables: { ...outside.variables, MAZDA_TOKEN: TOKEN }, queues_url: queues.url };
  const server = startServer({ setup, log, onKill: queues.lose }, faults, seeded(seed, "server"));
  cleanUp.defer(server.close);

  const steps = Math.ceil(total * STEPS_PER_FAULT);
  const purchases = planPurchases(steps + 200, seeded(seed, "purchases"));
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
  const client = createClient(server);
  const stage = { client, outside, journal, chance: seeded(seed, "operations") };
  const caps = createCaps(stage);
  const idle = (): Promise<void> => settle(server, queues, client);
  await setUp(stage, caps, idle);

  const operations = {
    ...bookOperations(stage, booked.values()),
    ...loopOperations(stage),
    ...managerOperations(stage, unbooked.values()),
    "cap raised": caps.raise,
  };
  const tally = await drive({ server, queues, faults, chance: seeded(seed, "steps"), operations, steps });

  for (const agent of ON_THE_MODEL) await caps.set(agent, "model", LIFTED_CENTS);
  await reconnectIfLapsed(stage);
  await idle();
  const retried = await retryFailed(client);
  if (retried.length > 0) await idle();

  const record = { journal, shown: await shownBy(client, caps.seen), received: receivedBy(outside) };
  writeFileSync(join(folder, "record.json"), JSON.stringify(record));
  const caps_reached = {
    model: journal.caps.filter(
      ({ kind, cents }) => kind === "model" && ![FIRST_CENTS.model, LIFTED_CENTS].includes(cents),
    ).length,
    impact: outside.overCap.size,
  };
  const unused = Object.entries(tally).flatMap(([name, { acknowledged }]) => (acknowledged > 0 ? [] : name));
  return {
    ...{ faults: faults.counts, operations: tally, lacking: [...faults.lacking(), ...unused] },
    ...{ caps_reached, swept: queues.swept(), minutes: server.minutes(), retried },
    ...{ record, findings: audit(record) },
  };
}
