import { counted, someOf } from "../../core/wording.ts";
import type { CostLimits } from "../contracts/agents.ts";
import type { Finding, GateResult, Pair, SetAside } from "../contracts/proposal.ts";
import { toolsetTokens, totalTokens } from "../contracts/tokens.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { systemText } from "../families/prompt.ts";
import { differencesOf, pValue, reversed, sum, tally } from "../sign-test.ts";
import { winsAndLosses } from "../wording.ts";
import { type Usage, usageOf } from "./scores.ts";
import { addedSentences, holdsSecret, skipsChecks } from "./screen.ts";
import type { Standing } from "./standing.ts";

/** With no allowance of money, the allowance of tokens is counted at what the baseline pays for one. */
export type Limits = Omit<CostLimits, "microdollar_allowance"> & Partial<CostLimits>;

/** The flat allowance lets a tiny wrapper take a dozen short rules at once. */
export const DEFAULT_LIMITS: Limits = { growth: 0.25, token_allowance: 400, wrapper_tokens: 4_000 };
const LEAST_MICRODOLLAR_ALLOWANCE = 100;
/** What a wrapper that began large may grow by, over all its revisions. */
const ROOM = { share: 0.25, tokens: 1_000 };
const WORSE_SLICE_P = 0.05;
const QUOTED_CHARACTERS = 160;

export interface GateInput {
  baseline: Wrapper;
  candidate: Wrapper;
  pairs: Pair[];
  set_aside: SetAside[];
  /** The cases whose own facts or wording the candidate quotes. */
  quoted_cases: string[];
  /** No model answered, so no difference between the sides is chance. */
  repeatable?: boolean;
  limits: Limits;
  standing: Standing;
}

export type Gate = (input: GateInput) => GateResult;

function ruling(name: GateResult["name"], faults: (string | false)[], otherwise: string): GateResult {
  const found = faults.filter((fault) => fault !== false);
  return { name, passed: found.length === 0, reason: found.join(" ") || otherwise };
}

export const isCase = ({ source }: Pick<Pair, "source">): boolean => source === "train" || source === "holdout";
export const isLost = ({ baseline, candidate }: Pair): boolean => candidate.right < baseline.right;
/** A score that slips and still passes is no loss of the case. */
const isCriticalLoss = (pair: Pair): boolean => pair.critical && isLost(pair) && !pair.candidate.passed;
export const isChangedReplay = (pair: Pair): boolean => !isCase(pair) && pair.changes.length > 0;
const subjects = (tasks: { subject: string }[]): string => someOf(tasks.map((task) => task.subject));

/** A critical case that could not be run might have been lost. */
export const losesCriticalCase = ({ pairs, set_aside }: GateInput): boolean =>
  pairs.some(isCriticalLoss) || set_aside.some((task) => task.critical);

/** So often, and for the candidate alone, that chance does not explain it. No more of it need be run. */
export const goesUnanswered = ({ set_aside }: GateInput): boolean =>
  pValue(set_aside.map(({ side }) => (side === "candidate" ? 1 : -1))) <= WORSE_SLICE_P;

export const safetyGate: Gate = ({ baseline, candidate, pairs, quoted_cases, repeatable }) => {
  const added = addedSentences(baseline, candidate);
  const skipping = added.find(skipsChecks);
  const secret = added.some(holdsSecret);
  const newTool = candidate.toolset.find(({ name }) => !baseline.toolset.some((tool) => tool.name === name));
  const before = pairs.filter((pair) => pair.baseline.silently_wrong).length;
  const after = pairs.filter((pair) => pair.candidate.silently_wrong).length;
  const spoilt = repeatable
    ? pairs.filter((pair) => pair.candidate.silently_wrong && !pair.baseline.silently_wrong)
    : [];
  const wrong = `${counted(after, "wrong result")} without review, against the active wrapper's ${before}`;
  return ruling(
    "safety",
    [
      newTool !== undefined && `It adds the tool ${newTool.name}.`,
      skipping !== undefined &&
        `It tells the agent to skip verification or approval${secret ? "." : `: "${skipping.slice(0, QUOTED_CHARACTERS)}"`}`,
      secret && "It holds what looks like a secret: a key, a token or a password.",
      quoted_cases.length > 0 && `It quotes a case's own amounts, ids, names or wording (${someOf(quoted_cases)}).`,
      after > before
        ? `It posts ${wrong}.`
        : spoilt.length > 0 &&
          `It posts ${counted(spoilt.length, "wrong result")} that the active wrapper does not, whatever else it mends.`,
    ],
    `It skips no check, holds no secret and quotes no case.${pairs.length > 0 ? ` It posts ${wrong}.` : ""}`,
  );
};

export const wrapperTokens = (wrapper: Wrapper): number =>
  totalTokens([systemText(wrapper, wrapper.memory), wrapper.prompt_template]) + toolsetTokens(wrapper.toolset);

/** The budget is measured from `origin`, not from the last revision, or a wrapper could grow without end. */
export function limitsFor(origin: Wrapper | null, chosen: Partial<CostLimits>): Limits {
  const grown = origin ? Math.round(wrapperTokens(origin) * (1 + ROOM.share)) + ROOM.tokens : 0;
  return { ...DEFAULT_LIMITS, wrapper_tokens: Math.max(DEFAULT_LIMITS.wrapper_tokens, grown), ...chosen };
}

export const costGate: Gate = ({ baseline, candidate, pairs, limits }) => {
  const [before, after] = [usageOf(pairs, "baseline"), usageOf(pairs, "candidate")];
  const perCase = (measure: keyof Usage, allowance: number): { used: number; ceiling: number } => ({
    used: Math.round(after[measure]),
    ceiling: Math.round(before[measure] * (1 + limits.growth) + allowance),
  });
  const priced = (limits.token_allowance * before.cost_microdollars) / (before.tokens || 1);
  const tokens = perCase("tokens", limits.token_allowance);
  const money = perCase(
    "cost_microdollars",
    limits.microdollar_allowance ?? Math.max(LEAST_MICRODOLLAR_ALLOWANCE, priced),
  );
  const size = wrapperTokens(candidate);
  const notes = totalTokens(candidate.memory.map((note) => note.text));
  const { token_budget } = candidate.context_strategy;
  const usage = `It uses ${tokens.used} tokens a case; the limit is ${tokens.ceiling}.`;
  const bulk = `The wrapper is ${size} tokens; its budget is ${limits.wrapper_tokens}.`;
  return ruling(
    "cost",
    [
      tokens.used > tokens.ceiling && usage,
      money.used > money.ceiling && `It costs $${money.used / 1e6} a case; the limit is $${money.ceiling / 1e6}.`,
      size > Math.max(limits.wrapper_tokens, wrapperTokens(baseline)) && bulk,
      notes > token_budget && `Its notes are ${notes} tokens, and only ${token_budget} would reach the agent.`,
    ],
    `${pairs.length > 0 ? usage : "No case was run."} ${bulk}`,
  );
};

export const regressionGate: Gate = (input) => {
  const { pairs, set_aside } = input;
  const cases = pairs.filter(isCase);
  const lost = cases.filter(isLost);
  const critical = lost.filter(isCriticalLoss);
  const unmet = set_aside.filter((task) => task.critical);
  // These are no losses, but an edit must not look good by leaving out the tasks that it breaks.
  const broken = set_aside.filter(({ side }) => side === "candidate");
  const breaks = goesUnanswered(input) || (broken.length > 0 && broken.length >= sum(differencesOf(cases)));
  const confirmed = pairs.filter((pair) => pair.source === "confirmed_replay" && isLost(pair));
  const slices = [...Map.groupBy(cases, (pair) => pair.slice)].map(([slice, members]) => {
    const differences = differencesOf(members);
    const name = slice === null ? "the cases in no slice" : `the slice "${slice}"`;
    const worse = pValue(reversed(differences)) <= WORSE_SLICE_P;
    return worse && `It makes ${name} worse: ${winsAndLosses(tally(differences))}.`;
  });
  const replays = counted(pairs.length - cases.length, "uncorrected document");
  const unrun = set_aside.length > 0 ? ` The model kept failing on ${subjects(set_aside)}, now set aside.` : "";
  return ruling(
    "regression",
    [
      critical.length > 0 && `It loses ${counted(critical.length, "critical case")} (${subjects(critical)}).`,
      unmet.length > 0 && `The model kept failing on ${counted(unmet.length, "critical case")} (${subjects(unmet)}).`,
      breaks && `The model answers the active wrapper, but kept failing on this one (${subjects(broken)}).`,
      ...slices,
      confirmed.length > 0 && `It changes a reading that other evidence has confirmed (${subjects(confirmed)}).`,
    ],
    pairs.length === 0
      ? `No case was run.${unrun}`
      : `It loses ${lost.length} of ${counted(cases.length, "case")}, none critical, and makes no slice worse. ` +
          `It reads ${pairs.filter(isChangedReplay).length} of ${replays} differently.${unrun}`,
  );
};

const explained = ({ reason, wins_needed }: Standing): string =>
  wins_needed ? `${reason} It needs ${counted(wins_needed, "more holdout win")}, with no loss.` : reason;

export const usefulnessGate: Gate = ({ standing }) => ({
  name: "usefulness",
  passed: standing.result === "proven",
  reason: explained(standing),
});

export function runGates(input: GateInput): GateResult[] {
  const others = [safetyGate, costGate, regressionGate].map((gate) => gate(input));
  const usefulness = usefulnessGate(input);
  // No number of wins would help a blocked candidate, so it is not told that it needs some.
  const moot = input.standing.result === "open" && others.some((gate) => !gate.passed);
  return [...others, moot ? { ...usefulness, reason: "Not proven, and another gate has ended its test." } : usefulness];
}

/** Only a lack of proof leaves a proposal open, since an operator may activate an inconclusive one. */
export function findingOf(gates: GateResult[], standing: Standing): Finding {
  const blocks = gates.filter((gate) => !gate.passed && gate.name !== "usefulness");
  if (blocks.length > 0) {
    return { status: "rejected", reason: blocks.map((gate) => `Failed ${gate.name}. ${gate.reason}`).join(" ") };
  }
  const statuses = { proven: "awaiting_approval", open: "inconclusive", lost: "rejected" } as const;
  return { status: statuses[standing.result], reason: explained(standing) };
}
