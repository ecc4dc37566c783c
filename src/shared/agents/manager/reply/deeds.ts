// What a manager did, in words that come from the records alone.

import { textOf } from "../../../books/tally.ts";
import { oneLine } from "../../../core/wording.ts";
import type { ToolCallRecord } from "../../../loop/contracts/trace.ts";
import { stateInWords } from "../actions/state.ts";
import type { PendingAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { rowOf } from "../figures/fact.ts";
import { FORWARD } from "../forward.ts";

const NOT_DONE = new Map([
  ["suggest_categorization", "A category was not suggested"],
  ["flag_reconciliation_break", "A break was not flagged"],
  ["draft_intercompany_settlement", "A settlement was not drafted"],
  ["post_categorization_to_qb", "Nothing was posted"],
  [FORWARD, "The request was not passed on"],
]);

/** Whether the call tried to do something, whatever came of it. */
export const isDeed = ({ name }: ToolCallRecord): boolean => NOT_DONE.has(name);

export const statementOf = (action: PendingAction): string =>
  `Suggested: ${oneLine(action.summary)} ${stateInWords(action)}`;

/** An error repeats the model's arguments, which would let it put its own words into ours. */
function withoutArguments(reason: string, input: unknown): string {
  const given = Object.values(rowOf(input)).filter((value) => typeof value === "string" && /[\s\p{Sc}]/u.test(value));
  return oneLine(given.reduce<string>((text, value) => text.replaceAll(String(value).trim() || "…", "…"), reason));
}

async function outcomeOf({ actions }: ManagerDeps, { name, input, result }: ToolCallRecord): Promise<string> {
  const { action_id, summary, passed_to, held, error } = rowOf(result);
  const action = typeof action_id === "string" ? await actions.get(action_id) : null;
  if (action) return statementOf(action);
  if (typeof passed_to === "string") return `The request was passed on to ${passed_to}.`;
  if (typeof summary === "string") return `Suggested: ${oneLine(summary)} ${held}`;
  return `${NOT_DONE.get(name)}. ${withoutArguments(textOf(error) ?? textOf(held) ?? "", input)}`;
}

export const outcomesOf = (evidence: ManagerDeps, calls: ToolCallRecord[]): Promise<string[]> =>
  Promise.all(calls.filter(isDeed).map((call) => outcomeOf(evidence, call)));
