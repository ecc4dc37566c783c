import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { formatCents, parseAmount } from "../../core/money.ts";
import { CalendarDate } from "../../core/time.ts";
import type { Judgement } from "../../core/verdict.ts";
import { type FailureType, ReceiptFields } from "../../finance/contracts/receipt.ts";
import { readMarks } from "../../finance/receipt/identity.ts";
import { sameVendorName } from "../../finance/receipt/vendor/vendor-name.ts";
import type { Answer, Evaluation, Score, Setting } from "../../loop/contracts/agent-package.ts";
import type { Judge } from "../../loop/contracts/runtime.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import { hidesMoney, isPayment, PaymentReading, paymentLabelsOf, wrongOfPayment } from "./payments.ts";
import { Labels, type MazdaWorld, ReceiptTask } from "./reading.ts";

type Field = keyof Labels;

const FIELDS: Field[] = Labels.keyof().options;
/** A wrong vendor or category is plain to see in the books and changes no sum. These do. */
const FIGURES: Field[] = ["date", "total_cents", "currency"];

export const CHOSEN_CATEGORY = "chosen_category";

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
  const payment = PaymentReading.safeParse(output).data;
  if (payment) {
    const said = paymentLabelsOf(expected);
    const labelled = Object.keys(said).length;
    return { right: labelled - wrongOfPayment(payment, said).length, labelled };
  }
  const labels = labelsOf(expected);
  const labelled = labelledFields(labels).length;
  return { right: labelled - wrongFields(ReceiptFields.safeParse(output).data, labels).length, labelled };
}

const FAILURE_TYPES: Record<Field, FailureType> = {
  total_cents: "wrong_total",
  currency: "wrong_total",
  date: "wrong_date",
  vendor: "missed_vendor_key",
  category: "wrong_category",
};

/** Labels settle the verdict. What the verifiers found stays on the scorecard, and so does their hold. */
export function byLabels(verified: Judgement, reading: ReceiptFields | null, labels: Labels): Judgement {
  if (labelledFields(labels).length === 0) return verified;
  const wrong = wrongFields(reading ?? undefined, labels);
  const evidence = wrong.map((field) => `${field}: read ${reading?.[field] ?? "nothing"}, labelled ${labels[field]}`);
  const worst = (Object.keys(FAILURE_TYPES) as Field[]).find((field) => wrong.includes(field));
  const verdict = worst ? "fail" : "pass";
  const detail = worst ? `It differs from the labels in ${wrong.join(", ")}.` : "Every labelled field is right.";
  return {
    ...verified,
    scorecard: [{ name: "labels", result: verdict, detail, evidence }, ...verified.scorecard],
    verdict,
    failure_type: worst ? (reading ? FAILURE_TYPES[worst] : verified.failure_type) : null,
  };
}

/** For answers that will not be posted, which may be text and may come with labels. */
export async function judgeReplies(judge: Judge, answers: Answer[], setting: Setting): Promise<Judgement[]> {
  const read = answers.map((answer) => ({ ...answer, output: readingOf(answer.output) }));
  const verified = await judge.judge("finance", read, setting);
  return verified.map((found, index) => byLabels(found, read[index]?.output ?? null, labelsOf(read[index]?.expected)));
}

/** For a live run the judge reads the books itself, so the agent's copy of them need not travel. */
function withoutBooks(world: MazdaWorld): MazdaWorld {
  const names = Object.entries(world.directories).map(([entity, { organisation }]) => [entity, organisation]);
  const orders = Object.entries(world.directories).map(([entity, { date_orders }]) => [entity, date_orders]);
  return {
    ...world,
    directories: {},
    organisations: Object.fromEntries(names),
    date_orders: Object.fromEntries(orders),
  };
}

function judgeReadings(judge: Judge, answers: Answer[], setting: Setting): Promise<Judgement[]> {
  if (setting.mode === "shadow") return judgeReplies(judge, answers, setting);
  const world = setting.mode === "live" ? withoutBooks(setting.world as MazdaWorld) : setting.world;
  return judge.judge("finance", answers, { ...setting, world });
}

/** A payment has no arithmetic to check, so only its labels can find fault with it. */
function judgePayment({ output, expected }: Answer): Judgement {
  const [reading, labels] = [PaymentReading.safeParse(output).data, paymentLabelsOf(expected)];
  if (Object.keys(labels).length === 0)
    return { scorecard: [], verdict: "needs_review", failure_type: null, hold: null };
  const wrong = reading ? wrongOfPayment(reading, labels) : Object.keys(labels);
  const verdict = wrong.length > 0 ? "fail" : "pass";
  const detail =
    wrong.length > 0 ? `It differs from the labels in ${wrong.join(", ")}.` : "Every labelled field is right.";
  const failure_type = wrong.length === 0 ? null : wrong.includes("category") ? "wrong_category" : "other";
  return { scorecard: [{ name: "labels", result: verdict, detail, evidence: [] }], verdict, failure_type, hold: null };
}

export const financeEvaluation = (judge: Judge): Evaluation => ({
  async judge(answers, setting) {
    const receipts = answers.filter(({ input }) => !isPayment(input));
    const judged = (receipts.length > 0 ? await judgeReadings(judge, receipts, setting) : []).values();
    return answers.flatMap((answer) => (isPayment(answer.input) ? judgePayment(answer) : (judged.next().value ?? [])));
  },
  score,
  harms(output, expected) {
    const payment = PaymentReading.safeParse(output).data;
    if (payment) return hidesMoney(payment, paymentLabelsOf(expected));
    return wrongFields(ReceiptFields.safeParse(output).data, labelsOf(expected)).some((field) =>
      FIGURES.includes(field),
    );
  },
  namesArePublic: true,
  privateFacts({ input, expected }) {
    const { total_cents } = labelsOf(expected);
    const amounts = total_cents ? [formatCents(Math.abs(total_cents))] : [];
    return [...amounts, ...readMarks(ReceiptTask.safeParse(input).data?.text ?? "").numbers];
  },
});

const MAX_FIELD_CHARACTERS = 200;

const NOTHING = /^(?:null|none|unknown|n\/a|)$/i;

export type Said = Record<string, unknown>;

export function words(value: unknown): string | null {
  const text = typeof value === "string" ? value.trim().slice(0, MAX_FIELD_CHARACTERS).toWellFormed() : "";
  return NOTHING.test(text) ? null : text;
}

const amount = (value: unknown): number | null => parseAmount(typeof value === "number" ? value : String(value ?? ""));

/** A whole number is cents, as asked. One with a point or a currency sign can only be the amount as printed. */
export function centsOf({ total_cents, total }: Said): number | null {
  if (total_cents === undefined || total_cents === null) return amount(total);
  const text = typeof total_cents === "object" ? "" : String(total_cents).trim();
  return /^-?\d{1,12}$/.test(text) ? Number(text) || 0 : text ? amount(total_cents) : null;
}

/** Another agent's reading, as text or JSON. It is scored as it stands: the rules and the books fill nothing in. */
export function readingOf(output: unknown): ReceiptFields | null {
  const said = z.looseObject({}).safeParse(jsonOf(output)).data;
  if (!said) return null;
  return {
    vendor: words(said.vendor),
    vendor_key: words(said.vendor_key),
    date: CalendarDate.safeParse(words(said.date)).data ?? null,
    total_cents: Cents.safeParse(centsOf(said)).data ?? null,
    currency: Currency.safeParse(words(said.currency)).data ?? null,
    category: words(said.category),
  };
}
