// Whose fault a failure is, when Mazda's reading is made of her minions' answers.
import { z } from "zod";
import type { Check } from "../../../core/verdict.ts";
import { labelsOf, wrongFields } from "../../../documents/reading/evaluation.ts";
import { readingOf } from "../../../documents/reading/reply.ts";
import { toJudgement } from "../../../finance/receipt/verdict.ts";
import type { Leader } from "../../../loop/contracts/agent-package.ts";
import type { ToolCallRecord } from "../../../loop/contracts/trace.ts";
import type { WatchedRun } from "../../../loop/contracts/watch.ts";
import { overturned } from "../overturned.ts";
import { envelopeOf, labelsFor } from "./evaluation.ts";
import { ROLES, type Role } from "./roles.ts";

/** The field that each of the judge's checks speaks of. */
const CHECKED: Record<string, string> = {
  document: "total_cents",
  total: "total_cents",
  date: "date",
  currency: "currency",
  vendor: "vendor",
  category: "category",
};

const Answered = z.object({ answer: z.looseObject({}) });

const lastCallTo = ({ name }: Role, calls: ToolCallRecord[]): ToolCallRecord | undefined =>
  calls.findLast(({ run }) => run?.agent === name);

/** Empty for a minion that gave none. */
const answerOf = ({ result }: ToolCallRecord): Record<string, unknown> => Answered.safeParse(result).data?.answer ?? {};

/** Whether Mazda's reading has, in a field that the minion answers for, what the minion gave her. */
function tookFrom(
  role: Role,
  { output, tool_calls }: Pick<WatchedRun, "output" | "tool_calls">,
  field: string | undefined,
): boolean {
  const call = lastCallTo(role, tool_calls);
  const own = role.fields.find((name) => name === field);
  if (!call || !own || own === "is_purchase") return false;
  return (readingOf(answerOf(call))?.[own] ?? null) === (readingOf(output)?.[own] ?? null);
}

export const inherited: Leader["inherited"] = (run) => {
  const { output, expected, judgement } = run;
  const faults =
    expected === null
      ? judgement.scorecard.filter(({ result }) => result === "fail").map(({ name }) => CHECKED[name])
      : wrongFields(readingOf(output) ?? undefined, labelsOf(expected));
  return faults.length > 0 && faults.every((field) => ROLES.some((role) => tookFrom(role, run, field)));
};

const check = (name: string, result: Check["result"]): Check => ({ name, result, detail: "", evidence: [] });

/** What the judge's findings on Mazda's reading say of one minion's answer. */
function checksOn(role: Role, run: WatchedRun): Check[] {
  return run.judgement.scorecard.flatMap((found) => {
    if (tookFrom(role, run, CHECKED[found.name])) return found;
    // She gave another figure than the minion's, and the document bore her out.
    const overruled =
      ["total", "date"].includes(found.name) && role.checks.includes(found.name) && found.result === "pass";
    return overruled ? check(found.name, "fail") : [];
  });
}

/** One of Mazda's runs, as a run of the minion. */
export function partOf(role: Role, run: WatchedRun): WatchedRun | null {
  const call = lastCallTo(role, run.tool_calls);
  if (!call?.run) return null;
  const output = envelopeOf(role, answerOf(call)) ?? null;
  const checks = output ? [check("output", "pass"), ...checksOn(role, run)] : [check("output", "fail")];
  const labels = labelsFor(role, run.expected);
  const expected = Object.keys(labels).length > 0 ? labels : null;
  return { ...run, output, expected, judgement: toJudgement(checks), tool_calls: call.run.tool_calls, posted: false };
}

export function overturnedFor(role: Role, output: unknown, expected: unknown): boolean {
  const envelope = envelopeOf(role, output);
  const { is_purchase, ...labels } = labelsFor(role, expected);
  return is_purchase === undefined ? overturned(readingOf(envelope), labels) : envelope?.is_purchase !== is_purchase;
}
