import { z } from "zod";
import { counted, scoreText } from "../../core/wording.ts";
import type { CaseHead } from "../contracts/case.ts";
import { type LostCase, type Regression, Result, type Scores } from "../contracts/regression.ts";
import { differencesBy, pValue, reversed, tally } from "../sign-test.ts";
import { winsAndLosses } from "../wording.ts";

export const MAX_CASES = 1_000;

/** What a regression run carries from step to step. */
export const Night = z.object({
  id: z.string().default(""),
  revision_id: z.string().default(""),
  started_at: z.string().default(""),
  planned: z
    .array(z.object({ id: z.string(), identity: z.string(), version: z.int(), critical: z.boolean() }))
    .default([]),
  cases_left_out: z.int().default(0),
  timed_out: z.int().default(0),
  results: z.array(Result).default([]),
  /** Second runs of the critical cases that were lost. */
  reruns: z.array(Result).default([]),
  cost_microdollars: z.int().default(0),
  /** Steps in a row in which a case timed out. */
  timeouts: z.int().default(0),
});
export type Night = z.infer<typeof Night>;

export const NO_NIGHT: Night = Night.parse({});

/** The critical cases, then the newest. */
export const plan = (heads: CaseHead[], most = MAX_CASES): Night["planned"] =>
  heads
    .toReversed()
    .sort((a, b) => Number(b.critical) - Number(a.critical))
    .slice(0, most)
    .map(({ id, identity, version, critical }) => ({ id, identity, version, critical }));

const WORSE_P = 0.05;
/** Stricter, since one lucky run would be held against every night after it. */
const DECLINE_P = 0.01;

/** What each case scored before. `id` is null on a revision's first night. */
export interface Before {
  id: string | null;
  results: (Pick<Result, "case_id" | "version" | "right"> & Partial<Result>)[];
}

type Change = Result & { identity: string; critical: boolean; right_before: number };

/** A case that is new, was labelled again or could not be scored has nothing to be compared with. */
function changesOf({ planned, results }: Night, before: Before): Change[] {
  const earlier = new Map(before.results.map((result) => [result.case_id, result]));
  const heads = new Map(planned.map((head) => [head.id, head]));
  return results.flatMap((result) => {
    const [was, head] = [earlier.get(result.case_id), heads.get(result.case_id)];
    if (!head || was?.version !== result.version || result.labelled === 0 || was.labelled === 0) return [];
    // A night from before scores were kept has only verdicts to compare.
    const right = before.id && was.passed === undefined ? Number(result.passed ?? result.right) : result.right;
    return { ...result, right, identity: head.identity, critical: head.critical, right_before: was.right };
  });
}

export const lostCases = (night: Night, before: Before): LostCase[] =>
  changesOf(night, before)
    .filter(({ right, right_before, passed }) => right < right_before && !passed)
    .map(({ case_id, critical, run_id, right, right_before }) => {
      const rerun = night.reruns.find((result) => result.case_id === case_id);
      return {
        case_id,
        critical,
        run_id,
        right,
        right_before,
        lost_again: rerun?.labelled ? rerun.right < right_before && !rerun.passed : null,
      };
    });

const differencesOf = (changes: Change[]): number[] =>
  differencesBy(changes, ({ right, right_before, labelled }) => (right - right_before) / labelled);

/** Says so if the night is worse than an older one, by steps too small to show between two nights. */
function declineSince(night: Night, reference: Before): string | null {
  const differences = differencesOf(changesOf(night, reference));
  if (pValue(reversed(differences)) > DECLINE_P) return null;
  return `It has declined since ${reference.id}, against which it had ${winsAndLosses(tally(differences))}.`;
}

const LOWEST = 20;

export function scoresOf({ results, timed_out }: Night): Scores {
  const all = results.flatMap(({ case_id, right, labelled }) =>
    labelled > 0 ? { case_id, score: right / labelled } : [],
  );
  return {
    mean: all.length > 0 ? all.reduce((total, { score }) => total + score, 0) / all.length : null,
    scored: all.length,
    unscored: results.length - all.length + timed_out,
    lowest: all
      .filter(({ score }) => score < 1)
      .sort((a, b) => a.score - b.score)
      .slice(0, LOWEST),
  };
}

export function reportOn(
  night: Night,
  { before, reference }: { before: Before; reference: Before | null },
  ending: Pick<Regression, "agent" | "finished_at">,
): Regression {
  const { id, revision_id, started_at, results, cases_left_out, cost_microdollars } = night;
  const changes = before.id ? changesOf(night, before) : [];
  const differences = differencesOf(changes);
  const decline = reference && reference.id !== before.id ? declineSince(night, reference) : null;
  const signs = tally(differences);
  const p_value = pValue(reversed(differences));
  const lost_cases = lostCases(night, before);
  const critical = lost_cases.filter((lost) => lost.critical);
  const again = critical.filter((lost) => lost.lost_again).length;
  const cases_right = results.filter(
    ({ right, labelled, passed }) => passed || (labelled > 0 && right >= labelled),
  ).length;
  const scores = scoresOf(night);
  const summary = [
    `${revision_id} had ${cases_right} of ${counted(results.length, "case")} right.`,
    scores.mean === null ? "" : `Its mean score is ${scoreText(scores.mean)}.`,
    before.id
      ? `Against its previous run it had ${winsAndLosses(signs)}, which is ${p_value <= WORSE_P ? "worse" : "no worse"} than chance explains.`
      : "This is its first run.",
    critical.length > 0 ? `It lost ${counted(critical.length, "critical case")}, ${again} of them on a rerun too.` : "",
    decline,
  ];
  return {
    id,
    ...ending,
    revision_id,
    previous_id: before.id,
    started_at,
    outcome: p_value <= WORSE_P || critical.length > 0 || decline ? "worse" : before.id ? "steady" : "first",
    summary: summary.filter(Boolean).join(" "),
    cases: results.length,
    cases_right,
    cases_left_out,
    scores,
    ...signs,
    p_value,
    lost_cases,
    cost_microdollars,
  };
}
