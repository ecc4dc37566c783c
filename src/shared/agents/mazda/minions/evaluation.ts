import { z } from "zod";
import type { Check, Judgement } from "../../../core/verdict.ts";
import { byLabels, financeEvaluation, labelsOf } from "../../../documents/reading/evaluation.ts";
import { FIRST_WRAPPER } from "../../../documents/reading/first-wrapper.ts";
import { readReceipt } from "../../../documents/reading/read.ts";
import { readingOf } from "../../../documents/reading/reply.ts";
import { directoryOf, Labels, type MazdaWorld, ReceiptTask } from "../../../documents/reading/task.ts";
import type { ReceiptFields } from "../../../finance/contracts/receipt.ts";
import { toJudgement } from "../../../finance/receipt/verdict.ts";
import type { Answer, Evaluation, Setting } from "../../../loop/contracts/agent-package.ts";
import type { Judge } from "../../../loop/contracts/runtime.ts";
import { jsonOf } from "../../../loop/evaluators/json.ts";
import type { Role } from "./roles.ts";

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

export const envelopeOf = (role: Role, output: unknown): Record<string, unknown> | undefined =>
  role.answer.safeParse(jsonOf(output)).data;

/** The verifiers need a whole reading, so the rules give the fields that are not this minion's. */
function completed(role: Role, { input, output }: Answer, { world }: Setting): ReceiptFields {
  const task = ReceiptTask.parse(input);
  const rest = readReceipt(
    task,
    directoryOf(world, task.entity),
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
