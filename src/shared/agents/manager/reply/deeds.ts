// What a manager did, in words that come from the records alone.

import { textOf } from "../../../books/contracts/warehouse.ts";
import { findAmounts, parseAmount } from "../../../core/money.ts";
import { oneLine } from "../../../core/wording.ts";
import type { ToolCallRecord } from "../../../loop/contracts/trace.ts";
import { stateInWords } from "../actions/state.ts";
import type { PendingAction } from "../contracts/actions.ts";

import type { ManagerDeps } from "../contracts/deps.ts";
import { cite } from "../figures/cite.ts";
import { rowOf } from "../figures/fact.ts";
import { FORWARD } from "../forward.ts";
import type { Question } from "../task.ts";

const CATEGORISE = "suggest_categorization";
const OWN_FIGURES = "An amount that is only the model's word is left out here; the action shows it.";

const NOT_DONE = new Map([
  [CATEGORISE, "A category was not suggested"],
  ["flag_reconciliation_break", "A break was not flagged"],
  ["draft_intercompany_settlement", "A settlement was not drafted"],
  ["post_categorization_to_qb", "Nothing was posted"],
  [FORWARD, "The request was not passed on"],
]);

/** Whether the call tried to do something, whatever came of it. */
export const isDeed = ({ name }: ToolCallRecord): boolean => NOT_DONE.has(name);

/** Every number in a text, as the amount that it would be. */
export const centsIn = (text: string): number[] =>
  (text.match(/\d+(?:[.,]\d+)*/g) ?? []).flatMap((digits) => parseAmount(digits) ?? []);

/** A break's and a settlement's amounts come from the model. Only those that are `known`, and their gap, are repeated. */
function checkedSummary(tool: string, summary: string, known: number[]): string {
  const text = oneLine(summary);
  if (tool === CATEGORISE) return text;
  const amounts = findAmounts(text);
  const sizes = new Set(known.map(Math.abs));
  const backed = amounts.map(({ cents }) => cents).filter((cents) => cents === 0 || sizes.has(Math.abs(cents)));
  const stated = new Set(backed.flatMap((one) => [one, ...backed.map((other) => Math.abs(one - other))]));
  const own = amounts.filter(({ cents }) => !stated.has(cents));
  const rest = own.reduceRight((all, { start, end }) => `${all.slice(0, start)}…${all.slice(end)}`, text);
  return own.length > 0 ? `${rest} ${OWN_FIGURES}` : text;
}

/** `known` has the amounts that the asker gave or the run read. */
export function statementOf(action: PendingAction, known: number[]): string {
  const recorded = action.basis.flatMap(({ figures }) => figures.flatMap(findAmounts)).map(({ cents }) => cents);
  return `Suggested: ${checkedSummary(action.tool, action.summary, [...known, ...recorded])} ${stateInWords(action)}`;
}

/** An error repeats the model's arguments, which would let it put its own words into ours. */
function withoutArguments(reason: string, input: unknown): string {
  const given = Object.values(rowOf(input)).filter((value) => typeof value === "string" && /[\s\p{Sc}]/u.test(value));
  return oneLine(given.reduce<string>((text, value) => text.replaceAll(String(value).trim() || "…", "…"), reason));
}

async function outcomeOf(
  { actions }: ManagerDeps,
  { name, input, result }: ToolCallRecord,
  known: number[],
): Promise<string> {
  const { action_id, summary, passed_to, held, error } = rowOf(result);
  const action = typeof action_id === "string" ? await actions.get(action_id) : null;
  if (action) return statementOf(action, known);
  if (typeof passed_to === "string") return `The request was passed on to ${passed_to}.`;
  if (typeof summary === "string") return `Suggested: ${checkedSummary(name, summary, known)} ${held}`;
  return `${NOT_DONE.get(name)}. ${withoutArguments(textOf(error) ?? textOf(held) ?? "", input)}`;
}

export async function outcomesOf(
  evidence: ManagerDeps,
  question: Question,
  calls: ToolCallRecord[],
): Promise<string[]> {
  if (!calls.some(isDeed)) return [];
  const { text, from, thread, context } = question;
  const said = [text, ...thread.filter((turn) => turn.from === from).map((turn) => turn.text)];
  const read = [...context, ...calls.filter(({ decision }) => decision === "ran")].flatMap((each) => cite(each).facts);
  const known = [...said.flatMap(centsIn), ...read.flatMap(({ cents }) => cents ?? [])];
  return Promise.all(calls.filter(isDeed).map((call) => outcomeOf(evidence, call, known)));
}
