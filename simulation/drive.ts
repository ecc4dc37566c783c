import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "./auditor/record.ts";
import type { Chance } from "./chance.ts";
import type { Fault, Faults } from "./faults.ts";
import type { BookOperation } from "./operations/books.ts";
import type { LoopOperation } from "./operations/loop.ts";
import type { ManagerOperation } from "./operations/manager.ts";
import type { Operation } from "./operations/stage.ts";
import type { Queues } from "./queues.ts";
import { ON_THE_MODEL } from "./script.ts";
import type { Server } from "./server.ts";

export type OperationName = BookOperation | LoopOperation | ManagerOperation | "cap raised";
export type Tally = Record<OperationName, Record<Outcome, number>>;

/** In the order of their first use: what takes long goes first. */
const WEIGHTS: Record<OperationName, number> = {
  proposal: 5,
  hunt: 2,
  picture: 2,
  suggestion: 4,
  receipt: 18,
  "Mattermost message": 5,
  statement: 6,
  notice: 3,
  "inbox message": 4,
  "second copy": 6,
  "same file": 4,
  correction: 12,
  "cap raised": 12,
  "action approved": 6,
  approval: 10,
  rollback: 2,
};
const NAMES = Object.keys(WEIGHTS) as OperationName[];
const WEIGHTED = NAMES.flatMap((name) => Array<OperationName>(WEIGHTS[name]).fill(name));

/** What gives a service its calls, for when its faults are behind. */
const CAUSES: Record<string, OperationName[]> = {
  message: ["receipt"],
  model: ["inbox message", "cap raised"],
  executor: ["picture", "hunt"],
  Mattermost: ["Mattermost message", "cap raised"],
  webhook: ["notice"],
  QuickBooks: ["suggestion", "action approved", "cap raised"],
};

/** What must have gone before, for an operation to find something to do. */
const NEEDS: Partial<Record<OperationName, OperationName>> = {
  statement: "receipt",
  "second copy": "receipt",
  correction: "receipt",
  "action approved": "suggestion",
  approval: "proposal",
  rollback: "approval",
};

const OBJECTS = [
  ...ON_THE_MODEL.map((name) => ({ binding: "AGENT", name })),
  ...["BOOKS", "BOOKS", "BOOKS", "QUICKBOOKS"].map((binding) => ({ binding, name: "default" })),
  { binding: "LIBRARY", name: "library" },
];

const AT_ONCE = 3;
const MOST_BACKLOG = 6;
const STEP_MS = 8_000;
/** It gives up after this many times its steps, for a fault or an operation that finds no occasion. */
const MOST_LENGTHS = 4;
const SPARE_STEPS = 1_000;

interface Course {
  server: Server;
  queues: Queues;
  faults: Faults;
  chance: Chance;
  operations: Record<OperationName, Operation>;
  steps: number;
}

/** Each step begins an operation, skips a few seconds and may strike, until every fault and operation has had its turn. */
export async function drive({ server, queues, faults, chance, operations, steps }: Course): Promise<Tally> {
  const tally = Object.fromEntries(NAMES.map((name) => [name, { acknowledged: 0, refused: 0, unknown: 0 }])) as Tally;
  const running = new Set<Promise<unknown>>();
  const untried = (): OperationName[] => NAMES.filter((name) => tally[name].acknowledged === 0);
  const causesOf = (fault: Fault | undefined): OperationName[] => CAUSES[fault?.split(/[: ]/)[0] ?? ""] ?? [];

  function choose(step: number): OperationName | undefined {
    if (step < NAMES.length) return NAMES[step];
    const lacking = faults.lacking();
    if (step < steps) return (chance.happens(0.3) && chance.pick(causesOf(lacking[0]))) || chance.pick(WEIGHTED);
    // Overdue, it does only what brings the end nearer.
    const needs = chance.happens(0.3) ? untried().flatMap((name) => NEEDS[name] ?? []) : [];
    return chance.pick([...new Set([...lacking.flatMap(causesOf), ...untried(), ...needs, "cap raised" as const])]);
  }

  function begin(work: Promise<unknown>): void {
    const watched: Promise<unknown> = work.finally(() => running.delete(watched));
    running.add(watched);
  }

  for (let step = 0; step < steps * MOST_LENGTHS + SPARE_STEPS; step++) {
    if (step >= steps && faults.lacking().length + untried().length === 0) break;
    faults.allow((step + 1) / steps);
    await server.skip(STEP_MS);
    void server.fireCrons();
    do {
      queues.pump();
      await sleep(20 + chance.below(40));
    } while (running.size >= AT_ONCE || queues.backlog() > MOST_BACKLOG);
    const name = choose(step) ?? "receipt";
    begin(operations[name]().then((outcome) => outcome && tally[name][outcome]++));
    begin(server.mayEvict(OBJECTS));
    await sleep(chance.below(80));
    await server.mayCrash(0.1);
  }
  faults.allow(0);
  await Promise.all(running);
  return tally;
}
