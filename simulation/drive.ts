import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "./auditor/record.ts";
import type { Chance } from "./chance.ts";
import type { Fault, Faults } from "./faults.ts";
import type { BookOperation } from "./operations/books.ts";
import { CHAPTER, type ChapterOperation } from "./operations/chapter.ts";
import type { LoopOperation } from "./operations/loop.ts";
import type { ManagerOperation } from "./operations/manager.ts";
import type { OwnerOperation } from "./operations/owner.ts";
import type { Operation } from "./operations/stage.ts";
import type { Queues } from "./queues.ts";
import { ON_THE_MODEL, SERVED } from "./script.ts";
import type { Server } from "./server.ts";

export type OperationName =
  BookOperation | LoopOperation | ManagerOperation | ChapterOperation | OwnerOperation | "cap raised";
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
  "card payment": 4,
  withdrawal: 2,
  bill: 2,
  check: 2,
  deposit: 2,
  "typed expense": 1,
  void: 1,
  task: 3,
  spans: 3,
  "second copy": 6,
  "same file": 4,
  correction: 12,
  lesson: 3,
  "row sorted": 3,
  undo: 1,
  "month closed": 1,
  "note answered": 3,
  "month reopened": 3,
  "cap raised": 12,
  "action approved": 6,
  approval: 10,
  rollback: 2,
};
const NAMES = Object.keys(WEIGHTS) as OperationName[];
const WEIGHTED = NAMES.flatMap((name) => Array<OperationName>(WEIGHTS[name]).fill(name));

/** What gives a service its calls, for when its faults are behind. */
const CAUSES: Record<string, OperationName[]> = {
  message: ["receipt", "card payment"],
  SDK: ["task"],
  model: ["inbox message", "cap raised"],
  executor: ["hunt"],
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
  "note answered": "second copy",
  lesson: "card payment",
  undo: "lesson",
  "row sorted": "withdrawal",
  "month reopened": "month closed",
  approval: "proposal",
  rollback: "approval",
};

const OBJECTS = [
  // One that a process waits on is never idle.
  ...ON_THE_MODEL.filter((name) => name !== SERVED).map((name) => ({ binding: "AGENT", name })),
  ...["BOOKS", "BOOKS", "BOOKS", "QUICKBOOKS"].map((binding) => ({ binding, name: "default" })),
  ...["BOOKS", "BOOKS"].map((binding) => ({ binding, name: CHAPTER })),
  { binding: "LIBRARY", name: "library" },
];

const AT_ONCE = 3;
const MOST_BACKLOG = 6;
const STEP_MS = 8_000;
const RETRY_STEPS = 200;
/** Once overdue, it gives up after this many steps in which no fault or untried operation found an occasion. */
const SPARE_STEPS = 1_000;

interface Course {
  server: Server;
  queues: Queues;
  faults: Faults;
  chance: Chance;
  operations: Record<OperationName, Operation>;
  steps: number;
  /** Runs each evening, with no operation under way and no fault. */
  night(): Promise<void>;
  /** Runs now and then, so that work which has given up does not hold up the rest. */
  retry(): Promise<unknown>;
  /** Ends it early. */
  signal?: AbortSignal;
  onStep(step: number): void;
}

/** Each step begins an operation, skips a few seconds and may strike, until every fault and operation has had its turn. */
export async function drive({ server, queues, faults, chance, operations, steps, ...course }: Course): Promise<Tally> {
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

  const failure = new AbortController();
  const stop = AbortSignal.any([failure.signal, ...(course.signal ? [course.signal] : [])]);

  function begin(work: Promise<unknown>): void {
    const watched: Promise<unknown> = work
      .catch((error) => failure.abort(error))
      .finally(() => running.delete(watched));
    running.add(watched);
  }

  let gained = { step: steps, reach: 0 };
  for (let step = 0; step < gained.step + SPARE_STEPS && !stop.aborted; step++) {
    if (step >= steps && faults.lacking().length + untried().length === 0) break;
    const reach = faults.total() - untried().length;
    if (reach > gained.reach) gained = { step: Math.max(step, steps), reach };
    course.onStep(step);
    if (server.isEvening()) {
      faults.allow(0);
      await Promise.all(running);
      await course.night();
    }
    faults.allow((step + 1) / steps);
    await server.skip(STEP_MS);
    void server.fireCrons();
    do {
      queues.pump();
      await sleep(20 + chance.below(40));
    } while (!stop.aborted && (running.size >= AT_ONCE || queues.backlog() > MOST_BACKLOG));
    const name = choose(step) ?? "receipt";
    begin(operations[name]().then((outcome) => outcome && tally[name][outcome]++));
    begin(server.mayEvict(OBJECTS));
    if (step % RETRY_STEPS === RETRY_STEPS - 1) begin(course.retry());
    await sleep(chance.below(80));
    await server.mayCrash(0.1);
  }
  faults.allow(0);
  await Promise.all(running);
  failure.signal.throwIfAborted();
  return tally;
}
