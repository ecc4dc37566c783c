import type { Replay, World } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import { stampOf } from "./cases.ts";
import { type Bench, currentPairs, type Envelope, summarise } from "./experiment-state.ts";
import { isCase } from "./gates.ts";
import { type Bout, runPairs } from "./pairs.ts";
import { addedSentences, quotationTest } from "./screen.ts";

/** Small enough that stopping early saves work. */
const CASES_PER_STEP = 32;
const REPLAYS_PER_STEP = 100;
const MAX_REPLAYS = 200;
const CASES_PER_READ = 200;

const frozenKey = ({ id }: Bench, { cases_stamp }: Envelope, name: "world" | "replays"): string =>
  `experiments/${id}/${cases_stamp}/${name}.json`;

async function frozen<Value>(bench: Bench, envelope: Envelope, name: "world" | "replays"): Promise<Value> {
  const file = await bench.runtime.persistence.files.json<{ value: Value }>(frozenKey(bench, envelope, name));
  if (!file) throw new Error(`The frozen ${name} of ${bench.id} is missing from the file store.`);
  return file.value;
}

async function quotedCases({ runtime, contest, heads }: Bench): Promise<string[]> {
  const quotes = quotationTest(addedSentences(contest.baseline.wrapper, contest.candidate.wrapper));
  const quoted: string[] = [];
  for (let start = 0; start < heads.length; start += CASES_PER_READ) {
    const ids = heads.slice(start, start + CASES_PER_READ).map((head) => head.id);
    for (const labelled of await runtime.persistence.cases.get(runtime.package.name, ids)) {
      if (runtime.evaluation.privateFacts(labelled).some(quotes)) quoted.push(labelled.id);
    }
  }
  return quoted;
}

/** Stores the world and the replays once, so that every step of a round sees the same ones while the books move on. */
export async function beginRound(bench: Bench, last: Envelope): Promise<Envelope> {
  const { package: agent, persistence } = bench.runtime;
  const [world, replays, quoted_cases] = await Promise.all([
    agent.frozenWorld(),
    agent.replays(MAX_REPLAYS),
    quotedCases(bench),
  ]);
  const subjects = replays.map((replay) => replay.subject);
  const envelope = { ...last, cases_stamp: stampOf(bench.heads), quoted_cases, replays: subjects };
  await persistence.files.putJson(frozenKey(bench, envelope, "world"), { value: world });
  await persistence.files.putJson(frozenKey(bench, envelope, "replays"), { value: replays });
  return envelope;
}

async function runBouts(bench: Bench, envelope: Envelope, stage: string, bouts: Bout[]): Promise<void> {
  const { runtime, id, contest } = bench;
  const { proposals, traces } = runtime.persistence;
  await proposals.report(id, summarise(bench, envelope, stage), []);
  const run = await runPairs(runtime, { contest, world: await frozen<World>(bench, envelope, "world"), bouts });
  await traces.add(run.traces);
  await proposals.addPairs(id, run.pairs);
}

/** Runs the next batch of the chosen cases. False when they have all been run. */
export async function runCases(
  bench: Bench,
  envelope: Envelope,
  stage: string,
  chosen: (head: CaseHead) => boolean,
): Promise<boolean> {
  const run = new Set(currentPairs(bench, envelope).flatMap((pair) => (isCase(pair) ? pair.subject : [])));
  const waiting = bench.heads.filter((head) => chosen(head) && !run.has(head.id));
  // An identity's cases go together, or its sign could be counted before it is whole.
  const batch = [...Map.groupBy(waiting, (head) => head.identity).values()].slice(0, CASES_PER_STEP).flat();
  if (batch.length === 0) return false;
  const { persistence, package: agent } = bench.runtime;
  const versions = new Map(batch.map((head) => [head.id, head.version]));
  const cases = await persistence.cases.get(agent.name, [...versions.keys()]);
  const bouts = cases.map(({ id, split, ...labelled }) => ({
    ...labelled,
    subject: id,
    source: split,
    version: versions.get(id) ?? 0,
  }));
  await runBouts(bench, envelope, stage, bouts);
  return true;
}

/** Runs the next batch of uncorrected documents. False when they have all been run in this round. */
export async function runReplays(bench: Bench, envelope: Envelope, stage: string): Promise<boolean> {
  const version = envelope.cases_stamp;
  const run = new Set(bench.pairs.flatMap((pair) => (!isCase(pair) && pair.version === version ? pair.subject : [])));
  if (envelope.replays.every((subject) => run.has(subject))) return false;
  const replays = await frozen<Replay[]>(bench, envelope, "replays");
  const bouts = replays
    .filter((replay) => !run.has(replay.subject))
    .slice(0, REPLAYS_PER_STEP)
    .map(({ subject, input, confirmed }): Bout => {
      const source = confirmed === null ? "replay" : "confirmed_replay";
      return { subject, input, expected: confirmed, version, identity: subject, source, slice: null, critical: false };
    });
  await runBouts(bench, envelope, stage, bouts);
  return bouts.length > 0;
}
