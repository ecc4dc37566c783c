// One `improve` and one approval through the real API, beside GEPA on the same simulated model: npm run bench -- search
// Every call counts: the search's, the proposer's and the proof's. A proposal that is not proven scores as the first prompt.
// GEPA has its defaults, half the cases to validate on, a budget for 15 proposals, and the expected answer as feedback.
// Most hidden rules share a word with their cases, which lets the search try them cheaply. Others would cost more calls.
import { z } from "zod";
import { createApi } from "../src/cli/api.ts";
import { startInstance } from "../src/cli/local/instance.ts";
import { columns } from "../src/cli/output.ts";
import { messageOf } from "../src/shared/core/refusal.ts";
import { serveModels, simulate, type Trial } from "./search/model.ts";
import { GEPA_VERSION, gepa, mazda, type Optimiser } from "./search/optimisers.ts";
import { accuracy, TASKS } from "./search/tasks.ts";

interface Result {
  accuracy: number;
  calls: number;
  changed: boolean;
}

type Row = Omit<Trial, "seed"> & { goal?: { accuracy: number; calls: number } };

const [FEW, MANY] = [
  { cases: 50, goal: { accuracy: 0.82, calls: 400 } },
  { cases: 200, goal: { accuracy: 0.92, calls: 1_200 } },
];
const ROWS: Row[] = [
  { task: "routing", manner: "together", ...FEW },
  { task: "routing", manner: "apart", ...FEW },
  { task: "routing", manner: "singly", ...FEW },
  { task: "routing", manner: "together", ...MANY },
  { task: "extraction", manner: "together", cases: 50 },
  { task: "extraction", manner: "together", cases: 200 },
  { task: "interacting", manner: "together", cases: 50 },
  { task: "interacting", manner: "together", cases: 200 },
  { task: "nothing", manner: "together", cases: 50 },
];
const MOST_FALSE_PROMOTIONS = 0.015;

export const SEARCH_FLAGS = {
  trials: { type: "string", default: "10" },
  seed: { type: "string", default: "1" },
  rows: { type: "string", default: "" },
} as const;
const Flags = z.object({ trials: z.coerce.number().int().min(2), seed: z.coerce.number().int(), rows: z.string() });

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function cellsOf(results: Result[]): string[] {
  const [scores, calls] = [results.map((one) => 100 * one.accuracy), results.map((one) => one.calls)];
  const error = Math.sqrt(mean(scores.map((score) => (score - mean(scores)) ** 2)) / (scores.length - 1));
  return [
    `${mean(scores).toFixed(1)}% ± ${error.toFixed(1)}`,
    `${mean(calls).toFixed(0)} (${Math.max(...calls)})`,
    `${results.filter((one) => one.changed).length} of ${results.length}`,
  ];
}

function meets({ task, goal }: Row, results: Result[]): boolean | undefined {
  if (task === "nothing") return mean(results.map((one) => Number(one.changed))) <= MOST_FALSE_PROMOTIONS;
  const reached = mean(results.map((one) => one.accuracy));
  return goal && reached >= goal.accuracy && results.every((one) => one.calls <= goal.calls);
}

export async function measureSearch(flags: unknown, verdict: (met: boolean) => string): Promise<string[]> {
  const { trials, seed, rows } = Flags.parse(flags);
  await using cleanUp = new AsyncDisposableStack();
  const server = cleanUp.adopt(await serveModels(), (started) => started.close());
  const variables = { MAZDA_MODEL_URL: server.url, MAZDA_MODEL: "simulated", MAZDA_EXECUTOR_URL: "" };
  const ours = mazda(createApi(cleanUp.adopt(await startInstance({ variables }), (started) => started.close())));
  const notes = ["Accuracy on fresh cases, ± its standard error; mean calls (most); trials that changed the prompt."];
  const peer = await gepa(server.url).catch((error) => {
    notes.push(`GEPA was SKIPPED. It needs Python 3.10 or later and pip: ${messageOf(error)}`);
  });

  async function measure(optimise: Optimiser, row: Row): Promise<Result[]> {
    const task = TASKS[row.task];
    const results: Result[] = [];
    for (let turn = 0; turn < trials; turn++) {
      const trial = { ...row, seed: seed + turn };
      const [name, model] = [`trial-${server.models.size}`, simulate(trial)];
      server.models.set(name, model);
      const system = await optimise(trial, name);
      results.push({ accuracy: accuracy(task, system), calls: model.calls, changed: system !== task.system });
    }
    return results;
  }

  const table = [["", "At first", "Mazda", "Calls", "Changed", "Goal", `GEPA ${GEPA_VERSION}`, "Calls", "Changed"]];
  for (const row of ROWS) {
    const name = `${row.task} ${row.cases} ${row.manner}`;
    if (!name.includes(rows)) continue;
    const [own, theirs] = await Promise.all([measure(ours, row), peer && measure(peer, row)]);
    const first = `${(100 * accuracy(TASKS[row.task], TASKS[row.task].system)).toFixed(1)}%`;
    const met = meets(row, own);
    const cells = [name, first, ...cellsOf(own), met === undefined ? "" : verdict(met)];
    table.push([...cells, ...(theirs ? cellsOf(theirs) : ["skipped"])]);
    console.error(table.at(-1)?.join("  "));
  }
  return [...columns(table), ...notes];
}
