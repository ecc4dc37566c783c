// A treasurer's work. Each round adds its own things, so that it can follow another.
import { YEAR } from "../../simulation/year/model.ts";
import * as accounts from "../../src/shared/books/operations/accounts.ts";
import * as directory from "../../src/shared/books/operations/directory.ts";
import * as expenses from "../../src/shared/books/operations/expenses.ts";
import * as income from "../../src/shared/books/operations/income.ts";
import * as lessons from "../../src/shared/books/operations/lessons.ts";
import * as months from "../../src/shared/books/operations/months.ts";
import * as payments from "../../src/shared/books/operations/payments.ts";
import * as reports from "../../src/shared/books/operations/reports.ts";
import { answerGroup, guessEarlier } from "../../src/shared/books/operations/review.ts";
import * as books from "../../src/shared/documents/operations/books.ts";
import * as documents from "../../src/shared/documents/operations/documents.ts";
import { statementCsv } from "../statement.ts";
import { expenseTable, MONTH, receiptOf, words } from "./inputs.ts";
import { firstOf, type Site } from "./site.ts";

const date = `${MONTH}-12`;

export async function editExpenses({ api, timed: { call }, seed }: Site, round: number): Promise<void> {
  const bought = { date, amount_cents: 7_700 + round, vendor: words(seed, `shop ${round}`, 2) };
  const { id } = await call(expenses.addExpense, {}, bought);
  const { change_id } = await call(expenses.editExpense, { id }, { category: "printing" });
  await call(expenses.undoChange, { id: change_id ?? "" });
  const line_items = [7_000, 700 + round].map((amount_cents) => ({ amount_cents, category: "printing" }));
  await call(expenses.itemiseExpense, { id }, { line_items });
  await call(expenses.unitemiseExpense, { id });
  await call(payments.markExpensePaid, { id });
  await call(expenses.voidExpense, { id });
  await call(expenses.unvoidExpense, { id });
  const { items } = await api.call(expenses.listExpenses, { lacks: "category", limit: 20 });
  await call(expenses.categoriseExpenses, {}, { category: "printing", expense_ids: items.map((each) => each.id) });
}

export async function matchRows({ api, timed: { call }, seed }: Site, round: number): Promise<void> {
  const { items } = await api.call(expenses.listExpenses, { month: MONTH, lacks: "receipt" });
  const bare = items.filter(
    (each) => each.amount_cents > 200 && each.documents.length === 1 && each.payments.length === 1,
  );
  const paid = firstOf({ items: bare }, "payment without a receipt");
  const row_id = firstOf({ items: paid.payments }, "payment").row_id;
  const bill = { date, amount_cents: paid.amount_cents + 1, vendor: words(seed, `biller ${round}`, 2) };
  const { id } = await api.call(expenses.addExpense, {}, bill);
  const undo = ({ change_id }: { change_id: string | null }): Promise<unknown> =>
    api.call(expenses.undoChange, { id: change_id ?? "" });
  await undo(await call(payments.payExpense, { id }, { row_id }));
  const { id: matched } = await call(payments.matchExpenses, { id }, { expense_id: paid.id });
  await call(payments.unmatchExpense, { id: matched }, { row_id });
  const parts = [-100, 100 - paid.amount_cents].map((amount_cents) => ({ kind: "expense", amount_cents }));
  await undo(await call(payments.splitRow, { id: row_id }, { parts }));
  await undo(await call(payments.reclassifyRow, { id: row_id }, { flow: "transfer" }));
}

export async function review({ api, timed: { call } }: Site): Promise<void> {
  const { uncategorised, guesses } = await api.call(documents.getReviewQueue);
  await call(
    answerGroup,
    { id: firstOf({ items: [...uncategorised, ...guesses] }, "group").id },
    { category: "printing" },
  );
  const { id } = firstOf(await api.call(lessons.listLessons, { limit: 1 }), "lesson");
  await call(lessons.applyLesson, { id });
  await call(lessons.forgetLesson, { id });
  await call(guessEarlier);
  const note = (await api.call(expenses.listReviewNotes)).items[0];
  if (note) await call(payments.resolveReviewNote, { id: note.id }, { action: "dismiss" });
}

export async function organise({ timed: { call }, api, seed }: Site, round: number): Promise<void> {
  const name = (of: string): string => words(seed, `${of} ${round}`, 2);
  const { vendor_key: id } = await call(directory.addVendor, {}, { name: name("vendor") });
  await call(directory.editVendor, { id }, { add_aliases: [name("alias")], category: "printing" });
  const { vendor_key: into } = await api.call(directory.addVendor, {}, { name: name("twin") });
  await call(directory.mergeVendors, { id }, { into });
  await call(directory.removeVendor, { id: into });

  const category = await call(directory.addCategory, {}, { name: name("category"), functional_class: "program" });
  await call(directory.editCategory, { id: category.key }, { name: name("renamed") });
  await call(reports.editAllocation, { id: category.key }, { shares: null });
  await call(directory.removeCategory, { id: category.key });

  const tin = await call(accounts.addAccount, {}, { name: name("tin"), kind: "cash" });
  await call(accounts.editAccount, { id: tin.key }, { name: name("box") });
  await call(accounts.typeBalance, { id: tin.key }, { date, balance_cents: 5_000 });
  const purse = await api.call(accounts.addAccount, {}, { name: name("purse"), kind: "cash" });
  await call(accounts.mergeAccounts, { id: purse.key }, { into: tin.key });

  const fund = await call(income.addFund, {}, { name: name("fund") });
  await call(income.editFund, { id: fund.key }, { restricted: true });
  await call(income.removeFund, { id: fund.key });
  const kind = await call(income.addIncomeCategory, {}, { name: name("income") });
  await call(income.editIncomeCategory, { id: kind.key }, { name: name("takings") });
  const deposit = firstOf(await api.call(payments.listDeposits, { month: MONTH }), "deposit");
  await call(income.editIncome, { id: deposit.id }, { category: kind.key, remember: false });
}

export async function closeMonths({ timed: { call, upload } }: Site, round: number): Promise<void> {
  await call(months.closeMonth, { month: MONTH }, { reason: "A benchmark." });
  await call(months.reopenMonth, { month: MONTH }, { reason: "A benchmark." });
  await call(reports.editBudget, { year: YEAR }, { lines: [{ category: "printing", amount_cents: 500 + round }] });
  await upload(reports.importBudget, { year: YEAR }, Buffer.from(`Category,Amount\nprinting,${900 + round}.00\n`));
  await call(books.changeSettings, {}, { date_order: "MDY" });
}

export async function fileDocuments({ api, timed, toTheEnd, idle, seed, scale }: Site, round: number): Promise<void> {
  const { uploadDocument } = documents;
  const send = (note: string, name: string, bytes: Buffer, account?: string): Promise<{ body: { id: string } }> =>
    toTheEnd(uploadDocument, note, () => api.upload(uploadDocument, { name, account }, bytes));
  await timed.upload(uploadDocument, { name: "receipt.txt" }, receiptOf(seed, `acknowledged ${round}`));
  await idle();
  const { id } = (await send("a receipt, to the end", "receipt.txt", receiptOf(seed, `posted ${round}`))).body;
  await timed.call(documents.correctDocument, { id }, { category: "printing" });
  await idle();
  await toTheEnd(documents.reclassifyDocument, "to the end", () =>
    api.call(documents.reclassifyDocument, { id }, { kind: "invoice" }),
  );
  await timed.call(documents.voidDocument, { id });
  await timed.upload(documents.verifyReceipt, { name: "receipt.txt" }, receiptOf(seed, `verified ${round}`));

  const download = statementCsv(100 * scale, `${seed} ${round}`, YEAR - 2 - round);
  await send("a download, to the end", "bank.csv", Buffer.from(download), "old");
  await send("its rows in a second download", "bank.csv", Buffer.from(`${download}\n`), "old");
  await timed.upload(books.importExpenses, {}, expenseTable(seed, `table ${round}`, 20));
  await toTheEnd(books.auditReferences, "to the end", () => api.call(books.auditReferences));
}

export async function addEntity({ timed: { call } }: Site, round: number): Promise<void> {
  const key = `branch-${round}`;
  await call(books.putEntity, {}, { key, name: key });
  await call(books.deleteEntity, { key });
}
