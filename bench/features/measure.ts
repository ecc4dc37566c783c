// Every feature through each of its interfaces, at a usual size and at ten times that:
// npm run bench -- features [--seed N] [--scale N] [--months N] [--cpu]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { startInstance } from "../../src/cli/local/instance.ts";
import { messageOf } from "../../src/shared/core/refusal.ts";
import { getHealth } from "../../src/shared/work/operations.ts";
import { startSlowModel } from "../speed/experiment.ts";
import { askManager, improve, operate, recordRuns, register } from "./agents.ts";
import { addEntity, closeMonths, editExpenses, fileDocuments, matchRows, organise, review } from "./books.ts";
import { declaredCalls, useMcp, useSdk } from "./clients.ts";
import { cpuClock } from "./clock.ts";
import { backUpAndRestore, declaredCommands, doNothing, runCommands } from "./commands.ts";
import { fillBooks, fillLists, fillLoop, USUAL } from "./fill.ts";
import { declaredRoutes, timeReads } from "./reads.ts";
import { type Site, siteOf } from "./site.ts";
import { coverage, featureTable } from "./table.ts";

export const FEATURE_FLAGS = {
  scale: { type: "string", default: "10" },
  months: { type: "string", default: "6" },
  cpu: { type: "boolean", default: false },
} as const;
const Flags = z.object({
  seed: z.coerce.number().int().min(1),
  scale: z.coerce.number().int().min(2),
  months: z.coerce.number().int().min(6).max(12),
  cpu: z.boolean(),
});

type Scene = (site: Site, round: number) => Promise<void>;

const askNothing: Scene = async ({ timed }) => void (await timed.call(getHealth));

/** In order, each with its rounds. The median of three leaves out the first call's loading of code. */
const SCENES: [rounds: number, scenes: Scene[]][] = [
  [20, [askNothing]],
  [3, [editExpenses, matchRows, review, organise, closeMonths, fileDocuments, addEntity]],
  [3, [recordRuns, register, askManager, operate, useSdk, useMcp, doNothing]],
  [3, [timeReads]],
  [1, [runCommands, backUpAndRestore, improve]],
];

export async function measureFeatures(flags: unknown, verdict: (met: boolean) => string): Promise<string[]> {
  const { seed, scale, months, cpu } = Flags.parse(flags);
  await using cleanUp = new AsyncDisposableStack();
  const model = cleanUp.adopt(await startSlowModel(0), (started) => started.close());
  // Only the agents that name a model have one. With no executor, no picture is read and no hunt begins.
  const { MAZDA_MODEL: _, ...variables } = { ...model.variables, MAZDA_MODEL: "", MAZDA_EXECUTOR_URL: "" };
  async function open(size: number): Promise<Site> {
    const folder = cleanUp.adopt(mkdtempSync(join(tmpdir(), "mazda-bench-")), (made) =>
      rmSync(made, { recursive: true }),
    );
    const instance = cleanUp.adopt(await startInstance({ variables }), (started) => started.close());
    const site = siteOf({ instance, seed, scale: size, months, folder }, cpu ? cpuClock : () => performance.now());
    for (const fill of [fillBooks, fillLoop, fillLists]) await fill(site);
    return site;
  }
  const [usual, larger] = [await open(1), await open(scale)];

  // The two take turns, so that a slow minute of the machine falls on both.
  const failures = new Set<string>();
  for (const [rounds, scenes] of SCENES) {
    for (let round = 0; round < rounds; round++) {
      for (const scene of scenes) {
        for (const site of [usual, larger]) {
          await scene(site, round).catch((error) => failures.add(`${scene.name}, ×${site.scale}: ${messageOf(error)}`));
          await site.idle();
        }
      }
    }
  }

  const declared = [...(await declaredRoutes(usual)), ...(await declaredCommands()), ...declaredCalls()];
  const sizes = Object.entries(USUAL).map(([what, count]) => `${count} ${what.replace("_", " ")}`);
  return [
    `Seed ${seed}, ${cpu ? "CPU" : "wall"} time. The usual size is ${months} months of papers, ${sizes.join(", ")}.`,
    ...featureTable(usual.timings, larger.timings, scale),
    ...coverage(declared, larger.timings),
    ...failures,
    `Every scene ran to its end: ${verdict(failures.size === 0)}`,
  ];
}
