import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listExpenses } from "../../shared/books/operations/expenses.ts";
import { counted } from "../../shared/core/wording.ts";
import { correctDocument } from "../../shared/documents/operations/documents.ts";
import { describeFields } from "../commands/documents/describe-document.ts";
import { type Outcome, textSource, uploadAll } from "../commands/documents/upload.ts";
import { listFiles, readDocument } from "../files.ts";
import { columns } from "../output.ts";
import { ROOT } from "../package.ts";
import { mapWithProgress } from "../progress.ts";
import type { InventedReceipt } from "./receipts.ts";
import { insist, type Stage } from "./stage.ts";

const WRONG_SUM = "hardware-wrong-sum.txt";
const FIRST_SCAN = "grocery.txt";
const SECOND_SCAN = "grocery-second-scan.txt";

export interface Intake {
  posted: number;
  held: number;
}

const tally = (outcomes: Outcome[]): Intake => ({
  posted: outcomes.filter(({ status }) => status === "posted").length,
  held: outcomes.filter(({ status }) => status === "held").length,
});

function isTwoWay(date: string): boolean {
  const [, month, day] = date.split("-");
  return Number(day) <= 12 && day !== month;
}

export async function takeInExamples({ api, tell }: Stage): Promise<Intake> {
  const files = await listFiles([join(ROOT, "examples/receipts")]);
  const sources = files.map((path) => ({ file: basename(path), read: () => readDocument(path) }));
  const firsts = sources.filter(({ file }) => file !== SECOND_SCAN);
  const seconds = sources.filter(({ file }) => file === SECOND_SCAN);
  const outcomes = [...(await uploadAll(api, firsts)), ...(await uploadAll(api, seconds))];

  const rows = outcomes.map(({ file, status, document }) => [
    file,
    status,
    document?.verdict ?? "-",
    document?.fields ? describeFields(document.fields) : "",
  ]);
  tell(...columns(rows), ...outcomes.flatMap(({ file, reason }) => (reason ? [`${file}: ${reason}`] : [])));
  for (const { file, status } of outcomes) {
    const expected = file === WRONG_SUM ? "held" : "posted";
    insist(status === expected, `${file} to be ${expected}`);
  }
  const expensesOf = (name: string): unknown => outcomes.find(({ file }) => file === name)?.document?.expense_ids;
  insist(isDeepStrictEqual(expensesOf(FIRST_SCAN), expensesOf(SECOND_SCAN)), "two scans to share one expense");

  const intake = tally(outcomes);
  const expenses = await api.list(listExpenses);
  tell(
    `${intake.posted} posted documents made ${expenses.length} expenses: the second scan joined the first.`,
    "A receipt whose vendor is not known yet is posted, and marked for review.",
  );
  return intake;
}

export async function takeInAndCorrect(
  { api, tell }: Stage,
  receipts: InventedReceipt[],
): Promise<Intake & { wrong_dates: number; wrong_totals: number }> {
  const sources = receipts.map(({ name, text }) => textSource(name, text));
  const outcomes = await uploadAll(api, sources);
  const read = receipts.map(({ truth }, at) => {
    const document = outcomes[at]?.document;
    insist(document?.fields, "every receipt to be read");
    return { truth, id: document.id, fields: document.fields };
  });
  const intake = tally(outcomes);
  const wrong_dates = read.filter(({ truth, fields }) => fields.date !== truth.date).length;
  const wrong_totals = read.filter(({ truth, fields }) => fields.total_cents !== truth.total_cents).length;
  const twoWay = read.filter(({ truth }) => isTwoWay(truth.date));
  insist(twoWay.length > 0 && wrong_dates === 0, "dates that could be read two ways to be settled by the others");
  tell(
    `${intake.posted} posted, ${intake.held} held. Wrong: ${counted(wrong_totals, "total")} and ${counted(wrong_dates, "date")}.`,
    `${counted(twoWay.length, "date")} could be read two ways. No order is set, so the receipts dated after the 12th settled them.`,
  );

  await mapWithProgress("Correcting", read, ({ id, truth }) => api.call(correctDocument, { id }, truth));
  await api.idle();
  const expenses = await api.list(listExpenses);
  const booked = read.filter(({ truth }) =>
    expenses.some(({ date, amount_cents }) => date === truth.date && amount_cents === truth.total_cents),
  );
  tell(`The treasurer corrects or confirms each one. The books now agree with ${booked.length} of ${read.length}.`);
  insist(booked.length === read.length, "every correction to reach the books");
  return { ...intake, wrong_dates, wrong_totals };
}
