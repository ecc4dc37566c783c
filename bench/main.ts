// The product beside the floor, against its goals: npm run bench [-- PART…]. It exits 1 if a goal is missed.
import { parseArgs } from "node:util";
import { createApi } from "../src/cli/api.ts";
import { startInstance } from "../src/cli/local/instance.ts";
import { columns, say, section } from "../src/cli/output.ts";
import { FEATURE_FLAGS, measureFeatures } from "./features/measure.ts";
import { fitsMemory, LIMIT_MB, measureMemory, memoryTable } from "./memory.ts";
import { measureSearch, SEARCH_FLAGS } from "./search.ts";
import { experimentRatio, startSlowModel } from "./speed/experiment.ts";
import { measureGrowth } from "./speed/growth.ts";
import { median } from "./speed/load.ts";
import { countOperations } from "./speed/operations.ts";
import { measureCommands, measureStarts } from "./speed/start.ts";
import { measureStartups } from "./speed/startup.ts";
import { measureRates, type Rates } from "./speed/throughput.ts";

const ROUNDS = 3;

const { positionals, values: flags } = parseArgs({
  options: { ...SEARCH_FLAGS, ...FEATURE_FLAGS },
  allowPositionals: true,
});

type Goal = { least: number } | { most: number };

function verdict(met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? "met" : "MISSED";
}

/** The median is held against the goal, and every round is shown. */
function against(name: string, rounds: number[], goal: Goal): string[] {
  const figure = median(rounds);
  const [bound, met] =
    "least" in goal ? [`at least ${goal.least}`, figure >= goal.least] : [`at most ${goal.most}`, figure <= goal.most];
  return [name, figure.toFixed(2), `(${rounds.map((each) => each.toFixed(2)).join(", ")})`, bound, verdict(met)];
}

async function speed(): Promise<string[]> {
  const rounds = await measureRates(ROUNDS);
  const ratios = (of: keyof Rates, to: keyof Rates): number[] => rounds.map((rates) => rates[of] / rates[to]);
  const names = Object.keys(rounds[0] ?? {}) as (keyof Rates)[];
  return [
    ...columns([
      against("Receipts acknowledged, of the floor", ratios("acknowledged", "floor"), { least: 0.8 }),
      against("Receipts judged and posted, of the floor", ratios("posted", "floor"), { least: 0.7 }),
      against("The same until nothing is pending", ratios("reviewed", "floor"), { least: 0.5 }),
      against("With 100,000 expenses over ten years, of empty", ratios("over_ten_years", "posted"), { least: 0.8 }),
      against("With them all in the receipts' year", ratios("in_one_year", "posted"), { least: 0.8 }),
      against("Statement rows posted, times the floor", ratios("rows", "floor"), { least: 20 }),
    ]),
    `A second: ${names.map((name) => `${name} ${median(rounds.map((rates) => rates[name])).toFixed(0)}`).join(", ")}`,
  ];
}

async function experiment(): Promise<string[]> {
  const model = await startSlowModel();
  const instance = await startInstance({ variables: model.variables });
  try {
    const ratios: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      ratios.push(await experimentRatio(createApi(instance), model, `agent-${round}`));
    }
    return columns([against("Its time, over that of its calls alone", ratios, { most: 1.2 })]);
  } finally {
    await instance.close();
    model.close();
  }
}

async function start(): Promise<string[]> {
  const starts = Object.entries(await measureStarts(ROUNDS));
  const commands = (await measureCommands(5)).flatMap(({ version, bare, times }) => [
    [`Seconds for node -e '', on Node ${version}`, median(bare).toFixed(2)],
    ...Object.entries(times).map(([word, seconds]) => against(`  for mazda ${word}`, seconds, { most: 0.2 })),
  ]);
  const ready = starts.map(([folder, seconds]) => against(`Seconds to ready, on ${folder}`, seconds, { most: 3 }));
  return columns([...ready, ...commands]);
}

async function startup(): Promise<string[]> {
  const workers = Object.entries(await measureStartups(5));
  return columns(workers.map(([name, ms]) => against(`Milliseconds of CPU to load ${name}`, ms, { most: 400 })));
}

async function operations(): Promise<string[]> {
  const occasions = await countOperations();
  const names = [...new Set(Object.values(occasions).flatMap(Object.keys))].sort();
  const rows = names.map((name) => [name, ...Object.values(occasions).map((counts) => (counts[name] ?? 0).toFixed(2))]);
  return columns([["", ...Object.keys(occasions)], ...rows], [1, 2, 3, 4, 5]);
}

async function memory(): Promise<string[]> {
  const cases = await measureMemory();
  return [...memoryTable(cases), `Each under ${LIMIT_MB} MB, or refused: ${verdict(fitsMemory(cases))}`];
}

const search = (): Promise<string[]> => measureSearch(flags, verdict);

const features = (): Promise<string[]> => measureFeatures(flags, verdict);

const PARTS: Record<string, () => Promise<string[]>> = {
  features,
  speed,
  experiment,
  start,
  startup,
  operations,
  growth: () => measureGrowth(verdict),
  memory,
  search,
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`The benchmark has no part "${name}". It has: ${Object.keys(PARTS).join(", ")}.`);
  say(...section(name, await part()));
}
