// Sends a small nonprofit's year to the books, and audits them: npm run simulate:year -- --seeds 20 --months 12
// The generator decides what happened, and then prints the papers that each event would leave. True spending is what was
// bought in the year, paid or owed, less refunds, with fees. Cash drawn is not spending, and a cash receipt is.
// The wordings and categories are model-labelled, and were written with no sight of the rules that read them.
// It starts a server of its own, or uses MAZDA_URL and MAZDA_TOKEN, and exits with 1 if a seed misses a goal.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import type { Connection } from "../../src/cli/api.ts";
import { closeOnStop } from "../../src/cli/stop.ts";
import { upTo } from "../options.ts";
import { describeRates, describeYear, missedGoals } from "./learning/report.ts";
import { type LearnedMonth, learnYear } from "./learning/run.ts";
import { type Files, printPapers } from "./papers/print.ts";
import { details, goals, summary } from "./report.ts";
import { type Plan, runYear } from "./run.ts";
import { live } from "./truth/live.ts";

const options = new Command("simulate:year")
  .option("--seeds <count>", "seeds 1 to this", upTo(1_000), 20)
  .option("--seed <number>", "this seed alone", upTo(1e9))
  .addOption(new Option("--only <half>", "odd and even seeds share no bank or shop").choices(["odd", "even"]))
  .option("--months <count>", "from January", upTo(12), 12)
  .addOption(
    new Option("--files <which>", "the banks' PDFs, or both PDFs and downloads; otherwise by turns").choices([
      "pdf",
      "both",
    ]),
  )
  .option(
    "--explain [count]",
    "list the findings, questions and events counted wrongly, or so many of each kind",
    upTo(1_000),
  )
  .option("--learning", "send the papers month by month to a treasurer, and count right categories and her touches")
  .option("--write <dir>", "write each seed's papers there, and send nothing")
  .parse()
  .opts<{
    seeds: number;
    seed?: number;
    only?: string;
    months: number;
    files?: Files;
    explain?: true | number;
    write?: string;
    learning?: true;
  }>();

const plans = (options.seed ? [options.seed] : Array.from({ length: options.seeds }, (_, at) => at + 1))
  .filter((seed) => !options.only || options.only === (seed % 2 ? "odd" : "even"))
  .map(
    (seed): Plan => ({
      seed,
      months: options.months,
      files: options.files ?? (Math.ceil(seed / 2) % 2 ? "pdf" : "both"),
    }),
  );

async function write(parent: string): Promise<void> {
  for (const { seed, months, files } of plans) {
    const folder = join(parent, `seed-${seed}`);
    mkdirSync(folder, { recursive: true });
    for (const { name, bytes } of await printPapers(live(seed, months), files))
      writeFileSync(join(folder, name), bytes);
  }
}

async function connect(): Promise<Connection & { close?: () => Promise<void> }> {
  const { MAZDA_URL: url, MAZDA_TOKEN: token } = process.env;
  if (!url) return closeOnStop((await import("../../src/cli/local/instance.ts")).startInstance());
  if (!token) throw new Error(`Set MAZDA_TOKEN to the token of the server at ${url}.`);
  return { url, token };
}

async function run(): Promise<void> {
  const server = await connect();
  const met = new Map<string, number>();
  try {
    for (const plan of plans) {
      const outcome = await runYear(server, plan);
      console.log(
        [
          summary(plan, outcome),
          ...(options.explain ? details(outcome, options.explain === true ? undefined : options.explain) : []),
        ].join("\n"),
      );
      for (const [goal, reached] of Object.entries(goals(outcome)))
        met.set(goal, (met.get(goal) ?? 0) + Number(reached));
    }
  } finally {
    await server.close?.();
  }
  console.log(
    `Of ${plans.length}, in ${Math.round(process.uptime())} s: ${[...met].map(([goal, count]) => `${goal} ${count}`).join(", ")}.`,
  );
  if ([...met.values()].some((count) => count < plans.length)) process.exitCode = 1;
}

async function learn(): Promise<void> {
  const server = await connect();
  const listed = options.explain === true ? Number.POSITIVE_INFINITY : (options.explain ?? 0);
  const years: LearnedMonth[][] = [];
  try {
    for (const plan of plans) {
      const year = await learnYear(server, plan);
      console.log([`seed ${plan.seed} ${plan.files}`, ...describeYear(year, listed)].join("\n"));
      years.push(year);
    }
  } finally {
    await server.close?.();
  }
  console.log(`All ${plans.length} together, in ${Math.round(process.uptime())} s`);
  for (let month = 1; month <= options.months; month++) console.log(`  ${describeRates(years, month)}`);
  for (const goal of missedGoals(years)) {
    console.log(`Missed: ${goal}.`);
    process.exitCode = 1;
  }
}

await (options.write ? write(options.write) : options.learning ? learn() : run());
