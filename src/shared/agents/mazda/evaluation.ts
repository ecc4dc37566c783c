import type { Evaluation, Score } from "../../contracts/agent-package.ts";
import { ReceiptFields } from "../../contracts/receipt.ts";
import type { Judge } from "../../contracts/services.ts";
import { formatCents } from "../../finance/money.ts";
import { readMarks } from "../../finance/receipt/identity.ts";
import { sameVendorName } from "../../finance/receipt/vendor-name.ts";
import { Labels, type MazdaWorld, ReceiptTask } from "./task.ts";

type Field = keyof Labels;

const FIELDS: Field[] = Labels.keyof().options;
/** A wrong vendor or category is plain to see in the books and changes no sum. These do. */
const FIGURES: Field[] = ["date", "total_cents", "currency"];

const labelledFields = (labels: Labels): Field[] => FIELDS.filter((field) => (labels[field] ?? null) !== null);

export function wrongFields(fields: ReceiptFields | undefined, labels: Labels): Field[] {
  const isRight = (field: Field): boolean =>
    field === "vendor" && fields?.vendor && labels.vendor
      ? fields.vendor_key === labels.vendor || sameVendorName(fields.vendor, labels.vendor)
      : fields?.[field] === labels[field];
  return labelledFields(labels).filter((field) => !isRight(field));
}

export const labelsOf = (expected: unknown): Labels => Labels.safeParse(expected).data ?? {};

function score(output: unknown, expected: unknown): Score {
  const labels = labelsOf(expected);
  const labelled = labelledFields(labels).length;
  return { right: labelled - wrongFields(ReceiptFields.safeParse(output).data, labels).length, labelled };
}

export const financeEvaluation = (judge: Judge): Evaluation => ({
  judge(answers, setting) {
    // For a live run the judge reads the books itself, so the agent's copy of them need not travel.
    const world = setting.mode === "live" ? { ...(setting.world as MazdaWorld), directories: {} } : setting.world;
    return judge.judge("finance", answers, { ...setting, world });
  },
  score,
  harms: (output, expected) =>
    wrongFields(ReceiptFields.safeParse(output).data, labelsOf(expected)).some((field) => FIGURES.includes(field)),
  privateFacts({ input, expected }) {
    const { total_cents } = labelsOf(expected);
    const amounts = total_cents ? [formatCents(Math.abs(total_cents))] : [];
    return [...amounts, ...readMarks(ReceiptTask.safeParse(input).data?.text ?? "").numbers];
  },
});
