import { sha256 } from "../../core/digest.ts";
import { stampOf } from "../cases.ts";
import type { Replay, World } from "../contracts/agent-package.ts";
import { frozenWorldOf } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import { MAX_REPLAYS } from "../contracts/proposal.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { wrapperFingerprint } from "../propose/commands.ts";
import { copying } from "./copying.ts";
import type { Bout } from "./pairs.ts";
import { repeatsWanted } from "./repeats.ts";
import {
  type Bench,
  caseKey,
  type Envelope,
  FIRST_ENVELOPE,
  keyOf,
  type LoopRuntime,
  readingOrder,
  repeatingOf,
  replayKey,
  settledKeys,
} from "./state.ts";

const CASES_PER_READ = 200;
/** After this a run is no longer shared: the model behind a name may have changed. */
const SHARED_MS = 24 * 3_600_000;

export const sharedSince = ({ runtime }: Bench): number => runtime.clock.now().getTime() - SHARED_MS;

/** A digest of all that a run depends on besides its wrapper and its case. */
export async function conditionsOf({ package: agent }: LoopRuntime, method: string, world: World): Promise<string> {
  return sha256(JSON.stringify([agent.name, method, world, await agent.leads?.teamRevisions(agent.profile)]));
}

/** By its words, since a search runs a candidate before it is a proposal. */
export const nameOfCandidate = (wrapper: Wrapper): Promise<string> => sha256(wrapperFingerprint(wrapper));

export const runName = (conditions: string, owner: string, task: string): string => `${conditions}:${owner}:${task}`;

const frozenKey = ({ id }: Bench, { cases_stamp }: Envelope, name: "world" | "replays"): string =>
  `experiments/${id}/${cases_stamp}/${name}.json`;

export async function frozen<Value>(bench: Bench, envelope: Envelope, name: "world" | "replays"): Promise<Value> {
  const file = await bench.runtime.persistence.files.json<{ value: Value }>(frozenKey(bench, envelope, name));
  if (!file) throw new Error(`The frozen ${name} of ${bench.id} is missing from the file store.`);
  return file.value;
}

async function quotedCases({ runtime, contest, heads }: Bench): Promise<string[]> {
  const edit = copying(contest.baseline.wrapper, contest.candidate.wrapper, runtime.evaluation);
  for (let start = 0; start < heads.length; start += CASES_PER_READ) {
    const ids = heads.slice(start, start + CASES_PER_READ).map((head) => head.id);
    for (const labelled of await runtime.persistence.cases.get(runtime.package.name, ids)) edit.read(labelled);
  }
  return edit.copied();
}

/** What was learned under another model or evaluation is thrown away. */
async function carriedOver(bench: Bench, last: Envelope): Promise<Envelope> {
  if (last.method === null || last.method === bench.method) return last;
  await bench.runtime.persistence.proposals.dropPairs(bench.id);
  bench.pairs = [];
  return FIRST_ENVELOPE;
}

/** Stores the world and the replays once, so that every step of a round sees the same ones while the world moves on. */
export async function beginRound(bench: Bench, previous: Envelope): Promise<Envelope> {
  const { package: agent, persistence } = bench.runtime;
  const [last, world, replays, quoted_cases] = await Promise.all([
    carriedOver(bench, previous),
    frozenWorldOf(agent),
    agent.learning?.replays?.(MAX_REPLAYS) ?? [],
    quotedCases(bench),
    persistence.proposals.expireRuns(sharedSince(bench)),
  ]);
  const envelope: Envelope = {
    ...last,
    cases_stamp: stampOf(bench.heads),
    rounds: [...new Set([...last.rounds, bench.heads.length])],
    method: bench.method,
    conditions: await conditionsOf(bench.runtime, bench.method, world),
    quoted_cases,
    replays: replays.map((replay) => replay.subject),
  };
  await Promise.all([
    persistence.files.putJson(frozenKey(bench, envelope, "world"), { value: world }),
    persistence.files.putJson(frozenKey(bench, envelope, "replays"), { value: replays }),
  ]);
  return envelope;
}

export async function caseBouts({ runtime }: Bench, heads: CaseHead[]): Promise<Bout[]> {
  if (heads.length === 0) return [];
  const ids = heads.map((head) => head.id);
  const cases = await runtime.persistence.cases.get(runtime.package.name, ids);
  const byId = new Map(cases.map((labelled) => [labelled.id, labelled]));
  return heads.flatMap(({ id, version }) => {
    const labelled = byId.get(id);
    if (!labelled) return [];
    const { input, expected, identity, split, slice, critical } = labelled;
    return { subject: id, version, source: split, input, expected, identity, slice, critical };
  });
}

/** The next of the chosen cases that have not been run, in reading order. */
export function nextCases(
  bench: Bench,
  envelope: Envelope,
  count: number,
  chosen: (head: CaseHead) => boolean,
): Promise<Bout[]> {
  const settled = settledKeys(bench, envelope);
  const heads = readingOrder(bench, envelope).flat();
  return caseBouts(bench, heads.filter((head) => chosen(head) && !settled.has(caseKey(head))).slice(0, count));
}

/** The next runs of cases that have been run before. */
export async function nextRepeats(bench: Bench, envelope: Envelope, count: number): Promise<Bout[]> {
  const settled = settledKeys(bench, envelope);
  const wanted = repeatsWanted(repeatingOf(bench, envelope)).filter((task) => !settled.has(keyOf(task)));
  // One batch holds a case once, so that a provider cannot answer two like requests as one.
  const repeat = wanted[0]?.repeat;
  const ids = new Set(
    wanted
      .filter((task) => task.repeat === repeat)
      .slice(0, count)
      .map(({ subject }) => subject),
  );
  const bouts = await caseBouts(
    bench,
    bench.heads.filter(({ id }) => ids.has(id)),
  );
  return bouts.map((bout) => ({ ...bout, repeat }));
}

/** The next uncorrected documents that have not been run in this round. */
export async function nextReplays(bench: Bench, envelope: Envelope, count: number): Promise<Bout[]> {
  const settled = settledKeys(bench, envelope);
  const waiting = (subject: string): boolean => !settled.has(replayKey(subject, envelope));
  if (!envelope.replays.some(waiting)) return [];
  const version = envelope.cases_stamp;
  return (await frozen<Replay[]>(bench, envelope, "replays"))
    .filter((replay) => waiting(replay.subject))
    .slice(0, count)
    .map(({ subject, input, confirmed }): Bout => {
      const source = confirmed === null ? "replay" : "confirmed_replay";
      return { subject, input, expected: confirmed, version, identity: subject, source, slice: null, critical: false };
    });
}
