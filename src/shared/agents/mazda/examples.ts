// A train case as the proposer needs it: what a set of rules gets wrong on it, and which rules its words suggest.
import type { ContextRule } from "../../core/context-rule.ts";
import { labelsOf, wrongFields } from "../../documents/contracts/evaluation.ts";
import { directoryFor } from "../../documents/contracts/hidden-lessons.ts";
import {
  hidesMoney,
  type PaymentLabels,
  PaymentTask,
  paymentLabelsOf,
  readPayment,
  wrongOfPayment,
} from "../../documents/contracts/payments.ts";
import { type Labels, ReceiptTask } from "../../documents/contracts/reading.ts";
import type { Directory, Settings } from "../../finance/contracts/directory.ts";
import { candidateTransferRules } from "../../finance/descriptor/transfer-rules.ts";
import { readPayee } from "../../finance/guess/payee.ts";
import { candidateCategoryRules } from "../../finance/receipt/category.ts";
import { readReceipt } from "../../finance/receipt/reading.ts";
import { candidateRules, readFigures } from "../../finance/receipt/rules.ts";
import { candidateVendorRules } from "../../finance/receipt/vendor/vendor-name.ts";
import type { Study } from "../../loop/contracts/agent-package.ts";

type Rules = readonly ContextRule[];

export interface Example {
  /** The case's identity. */
  payee: string;
  mistakes(rules: Rules): string[];
  /** Rules that might mend these fields. None has been tried. */
  remedies(wrong: string[]): ContextRule[];
  isDated?(rules: Rules): boolean;
  /** Whether money that counts is taken for a transfer. */
  isHidden?(rules: Rules): boolean;
  /** 1 if the other `date_order` setting would mend its date, and -1 if that would spoil it. */
  gainOfOtherOrder?(rules: Rules): number;
}

const ofReceipt = (task: ReceiptTask, directory: Directory, labels: Labels): Omit<Example, "payee"> => ({
  mistakes: (rules) => wrongFields(readReceipt(task, directory, rules), labels),
  isDated: (rules) => readReceipt(task, directory, rules).date !== null,
  remedies(wrong) {
    const { date, total_cents, vendor, category } = labels;
    const figures = {
      ...(date && wrong.includes("date") && { date }),
      ...(typeof total_cents === "number" && wrong.includes("total_cents") && { total_cents }),
    };
    return [
      ...candidateRules(task, figures),
      ...(vendor && wrong.includes("vendor") ? candidateVendorRules(task.text, vendor) : []),
      ...(category && wrong.includes("category") ? candidateCategoryRules(task.text, category) : []),
    ];
  },
  gainOfOtherOrder(rules) {
    const { settings } = directory;
    if (settings.date_order === null) return 0;
    const other = { ...settings, date_order: settings.date_order === "MDY" ? ("DMY" as const) : ("MDY" as const) };
    const rightWith = (tried: Settings): number => Number(readFigures(task, { ...tried, rules }).date === labels.date);
    return rightWith(other) - rightWith(settings);
  },
});

const ofPayment = (task: PaymentTask, directory: Directory, labels: PaymentLabels): Omit<Example, "payee"> => ({
  mistakes: (rules) => wrongOfPayment(readPayment(task, directory, rules), labels),
  isHidden: (rules) => hidesMoney(readPayment(task, directory, rules), labels),
  remedies(wrong) {
    if (labels.flow === "transfer") return candidateTransferRules(task.row?.description ?? "");
    if (!labels.category || !wrong.includes("category")) return [];
    // The rest of a bank's text is a town and the bank's own words, which say nothing of a trade.
    const { payee } = readPayee(task.payment);
    return candidateCategoryRules(`${payee ?? ""}\n${task.payment.text ?? ""}`, labels.category);
  },
});

/** Reading is the search's cost, and a payee's cases are much alike. */
const CASES_OF_A_PAYEE = 3;

/** Each with its own payee's lessons hidden, as the experiment will have it. */
export function toExamples({ runs, world }: Study): Example[] {
  const cases = [...Map.groupBy(runs, (run) => run.case.identity).values()].flatMap((own) =>
    own.slice(0, CASES_OF_A_PAYEE),
  );
  return cases.flatMap(({ case: { identity: payee, input, expected } }) => {
    const task = PaymentTask.safeParse(input).data ?? ReceiptTask.safeParse(input).data;
    if (!task) return [];
    const directory = directoryFor({ world, mode: "experiment" }, task);
    const example =
      "payment" in task
        ? ofPayment(task, directory, paymentLabelsOf(expected))
        : ofReceipt(task, directory, labelsOf(expected));
    return { payee, ...example };
  });
}
