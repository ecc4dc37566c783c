import { z } from "zod";
import type { Check, Judgement } from "../../../core/verdict.ts";
import {
  byLabels,
  financeEvaluation,
  labelsOf,
  readingOf,
  wrongFields,
} from "../../../documents/contracts/evaluation.ts";
import { FIRST_WRAPPER } from "../../../documents/contracts/first-wrapper.ts";
import { directoryFor } from "../../../documents/contracts/hidden-lessons.ts";
import { Labels, type MazdaWorld, ReceiptTask } from "../../../documents/contracts/reading.ts";
import type { ReceiptFields } from "../../../finance/contracts/receipt.ts";
import { readReceipt } from "../../../finance/receipt/reading.ts";
import { toJudgement } from "../../../finance/receipt/verdict.ts";
import type { Answer, Evaluation, Leader, Setting } from "../../../loop/contracts/agent-package.ts";
import type { Judge } from "../../../loop/contracts/runtime.ts";
import type { ToolCallRecord } from "../../../loop/contracts/trace.ts";
import type { WatchedRun } from "../../../loop/contracts/watch.ts";
import { jsonOf } from "../../../loop/evaluators/json.ts";
import { overturned } from "../overturned.ts";
import { ROLES, type Role } from "./roles.ts";

export const MinionLabels = Labels.extend({ is_purchase: z.boolean().nullish() });

/** Whoever labelled a field of a receipt has vouched that it is one. */
function isPurchase(expected: unknown): boolean | null {
  const { is_purchase, ...labels } = MinionLabels.safeParse(expected).data ?? {};
  return is_purchase ?? (Object.values(labels).some((label) => label !== null) || null);
}

/** Of a case's labels, those that this minion answers for. */
export function labelsFor({ fields }: Role, expected: unknown): z.infer<typeof MinionLabels> {
  const all = Object.entries({ ...labelsOf(expected), is_purchase: isPurchase(expected) });
  return Object.fromEntries(all.filter(([field, label]) => label !== null && fields.some((own) => own === field)));
}

const envelopeOf = (role: Role, output: unknown): Record<string, unknown> | undefined =>
  role.answer.safeParse(jsonOf(output)).data;

/** The verifiers need a whole reading, so the rules give the fields that are not this minion's. */
function completed(role: Role, { input, output }: Answer, { world, mode }: Setting): ReceiptFields {
  const task = ReceiptTask.parse(input);
  const rest = readReceipt(
    task,
    directoryFor({ world, mode }, task),
    FIRST_WRAPPER.context_strategy.rules,
    (world as MazdaWorld).today,
  );
  return { ...rest, ...envelopeOf(role, output) };
}

const failure = (name: string, detail: string): Check => ({ name, result: "fail", detail, evidence: [] });

function judged(role: Role, { output, expected }: Answer, { scorecard }: Judgement): Judgement {
  const envelope = envelopeOf(role, output);
  if (!envelope) return toJudgement([failure("output", `It is not the JSON that ${role.name} answers in.`)]);
  const { is_purchase, ...labels } = labelsFor(role, expected);
  const own = scorecard.filter(({ name }) => name === "judge" || role.checks.includes(name));
  if (is_purchase !== undefined && envelope.is_purchase !== is_purchase) {
    own.push(failure("labels", `It is labelled as ${is_purchase ? "a" : "no"} purchase.`));
  }
  return byLabels(toJudgement(own), readingOf(envelope), labels);
}

/** Mazda's verifiers and scoring, narrowed to the fields that one minion answers for. */
export function minionEvaluation(judge: Judge, role: Role): Evaluation {
  const finance = financeEvaluation(judge);
  return {
    async judge(answers, setting) {
      const whole = answers.map((answer) => ({ ...answer, output: completed(role, answer, setting) }));
      // As in an experiment: its answer is not headed for the books, so it is no duplicate of what is there.
      const verified = await judge.judge("finance", whole, { ...setting, mode: "experiment" });
      return answers.map((answer, index) => judged(role, answer, verified[index] as Judgement));
    },
    score(output, expected) {
      const envelope = envelopeOf(role, output);
      const { is_purchase, ...labels } = labelsFor(role, expected);
      if (is_purchase === undefined) return finance.score(readingOf(envelope), labels);
      return { right: Number(envelope?.is_purchase === is_purchase), labelled: 1 };
    },
    harms: (output, expected) => finance.harms(readingOf(envelopeOf(role, output)), labelsFor(role, expected)),
    namesArePublic: true,
    privateFacts: finance.privateFacts,
  };
}

// Whose fault a failure is, when Mazda's reading is made of her minions' answers.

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
