// How often the gates promote an edit of known worth, through the real API: npm run bench:gate
// The default trials are too few to establish the targets: that takes 245 useless edits with none passed, and 36 good ones.
import { writeFileSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { createApi } from "../src/cli/api.ts";
import { startInstance } from "../src/cli/local/instance.ts";
import { mapWithProgress } from "../src/cli/progress.ts";
import { SERIES_ALPHA, sum } from "../src/shared/loop/sign-test.ts";
import { drawChart } from "./gate/chart.ts";
import { CASES, type Edit, startNoisyModel } from "./gate/model.ts";
import { describeRate, percent, rateOf } from "./gate/rate.ts";
import { runSeries, SCENARIOS } from "./gate/series.ts";
import { type Outcome, runTrial } from "./gate/trial.ts";

const MIX: Edit[] = [...Array<Edit>(6).fill("useless"), "harmful", "good", "good"];
const MOST_MIX_CALLS = 0.7;
const TARGETS: { edit: Edit; label: string; target: string; met(share: number): boolean }[] = [
  { edit: "useless", label: "A useless edit", target: "at most 1.5%", met: (share) => share <= 0.015 },
  { edit: "harmful", label: "Costs 20 points", target: "never", met: (share) => share === 0 },
  { edit: "good", label: "Gains 30 points", target: "at least 90%", met: (share) => share >= 0.9 },
];

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(text);
}

const { trials, seed, chart, series } = new Command("bench:gate")
  .option(
    "--trials <count>",
    "useless edits; a fifth as many harmful and good ones, a fiftieth as many mixes",
    wholeNumber,
    100,
  )
  .option("--seed <number>", "fixes the model's noise and the split", wholeNumber, 1)
  .option("--series <count>", "instead, simulate so many agents' whole series of tries, with no server", wholeNumber)
  .option("--chart <file>", "where to write the chart", "docs/pictures/gate-benchmark.svg")
  .parse()
  .opts<{ trials: number; seed: number; chart: string; series?: number }>();

function verdict(met: boolean, target: string): string {
  if (!met) process.exitCode = 1;
  return `${met ? "met" : "MISSED"}: ${target}`;
}

if (series) {
  for (const scenario of SCENARIOS) {
    const agents = Array.from({ length: series }, (_, agent) => runSeries(scenario, seed, agent));
    const rate = rateOf(agents.map(({ proven }) => proven));
    const runs = agents.map((agent) => agent.runs);
    const note = scenario.useless
      ? verdict(rate.share <= SERIES_ALPHA, `at most ${percent(SERIES_ALPHA)}`)
      : `${Math.round(sum(runs) / series)} runs, at most ${runs.reduce((most, own) => Math.max(most, own))}`;
    console.log(`${scenario.label}\n  proven for ${describeRate(rate)}; ${note}`);
  }
  process.exit();
}

const planOf = (kind: string, count: number, edits: Edit[]): { kind: string; agent: string; edits: Edit[] }[] =>
  Array.from({ length: Math.ceil(count) }, (_, index) => ({ kind, agent: `${kind}-${index}`, edits }));
const plan = [
  ...planOf("mix", trials / 50, MIX),
  ...planOf("good", trials / 5, ["good"]),
  ...planOf("harmful", trials / 5, ["harmful"]),
  ...planOf("useless", trials, ["useless"]),
];

async function runPlan(): Promise<{ kind: string; outcomes: Outcome[]; calls: number }[]> {
  await using cleanUp = new AsyncDisposableStack();
  const model = cleanUp.adopt(await startNoisyModel(seed), (started) => started.close());
  const variables = { MAZDA_MODEL_URL: model.url, MAZDA_MODEL: "noisy", MAZDA_EXECUTOR_URL: "" };
  const instance = cleanUp.adopt(await startInstance({ variables }), (started) => started.close());
  const api = createApi(instance);
  let done = 0;
  return await mapWithProgress("Trials", plan, async ({ kind, agent, edits }) => {
    const outcomes = await runTrial(api, seed, agent, edits);
    if (++done % 10 === 0 && !process.stderr.isTTY) console.error(`${done} of ${plan.length} trials`);
    return { kind, outcomes, calls: model.calls(agent) };
  });
}

const started = performance.now();
const results = await runPlan();
const ofKind = (kind: string): { outcomes: Outcome[]; calls: number; agents: number } => {
  const own = results.filter((result) => result.kind === kind);
  const calls = own.reduce((sum, result) => sum + result.calls, 0);
  return { outcomes: own.flatMap((result) => result.outcomes), calls, agents: own.length };
};

const rows = TARGETS.map(({ edit, label, target, met }) => {
  const { outcomes, calls, agents } = ofKind(edit);
  const gate = rateOf(outcomes.map((outcome) => outcome.promoted));
  const higher_mean = rateOf(outcomes.map((outcome) => outcome.higher_mean));
  console.log(`${label} (${verdict(met(gate.share), target)})
  reached approval  ${describeRate(gate)}
  higher mean       ${describeRate(higher_mean)}
  calls a trial     ${Math.round(calls / agents)}`);
  return { label, gate, higher_mean };
});

const mix = ofKind("mix");
const everyCase = mix.agents * MIX.length * 2 * CASES;
const cost = `${mix.calls} of ${everyCase} calls, ${percent(mix.calls / everyCase)}`;
console.log(
  `${mix.agents} mixes of nine edits (${verdict(mix.calls <= MOST_MIX_CALLS * everyCase, "at most 70% of the calls")})\n  ${cost}`,
);
for (const [edit, outcomes] of Map.groupBy(mix.outcomes, (outcome) => outcome.edit)) {
  console.log(
    `  ${edit}: ${outcomes.filter((outcome) => outcome.promoted).length} of ${outcomes.length} reached approval`,
  );
}

const subtitle = [
  `A seeded noisy model, ${CASES} cases a trial. Lines are exact 95% intervals.`,
  `Nine edits filed at once took ${percent(mix.calls / everyCase)} of the calls of running every pair.`,
];
writeFileSync(chart, `${await drawChart(rows, subtitle)}\n`);
const calls = results.reduce((sum, result) => sum + result.calls, 0);
console.log(
  `${calls} calls in ${Math.round((performance.now() - started) / 1_000)} s. Intervals are exact, at 95%. Wrote ${chart}.`,
);
