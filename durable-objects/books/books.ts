import { DurableObject } from "cloudflare:workers";
import type { BookStanding, Categorisation } from "../../src/shared/agents/manager/contracts/actions.ts";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import type { Account, AccountEdit, NewAccount, TypedBalance } from "../../src/shared/books/contracts/accounts.ts";
import type {
  Books as BooksPort,
  DuplicateQuery,
  Posting,
  Purchase,
  ReceiptCorrection,
} from "../../src/shared/books/contracts/books.ts";
import type {
  Categorised,
  Categorising,
  CategoryEdit,
  Changed,
  Edited,
  ExpenseEdit,
  HistoryEntry,
  HistoryQuery,
  Itemised,
  NewCategory,
  NewExpense,
  NewLineItem,
  TreeNode,
  VendorEdit,
} from "../../src/shared/books/contracts/editing.ts";
import type {
  AuditPage,
  DateRange,
  ImportOptions,
  ImportRow,
  NewReference,
  ReferenceAudit,
} from "../../src/shared/books/contracts/exchange.ts";
import type {
  BankRowQuery,
  Expense,
  ExpenseQuery,
  Leaving,
  Paying,
  RowSplit,
} from "../../src/shared/books/contracts/expenses.ts";
import type { Month, MonthReview } from "../../src/shared/books/contracts/months.ts";
import type { Standing } from "../../src/shared/books/contracts/postings.ts";
import type { Resolution, ReviewNote, ReviewNoteQuery } from "../../src/shared/books/contracts/review-notes.ts";
import type { BookTable, Snapshot, TableQuery } from "../../src/shared/books/contracts/warehouse.ts";
import type { Keyed } from "../../src/shared/core/idempotency.ts";
import { type Page, type PageQuery, slicePage } from "../../src/shared/core/page.ts";
import type { Clock, DateOrder } from "../../src/shared/core/time.ts";
import { createEvidence, type EvidenceEnv } from "../../src/shared/evidence.ts";
import type {
  Category,
  Directory,
  NewVendor,
  Settings,
  SettingsChange,
  Vendor,
} from "../../src/shared/finance/contracts/directory.ts";
import type { DuplicateFinding } from "../../src/shared/finance/contracts/marks.ts";
import type { Flow, LayoutAnswer } from "../../src/shared/finance/contracts/statement.ts";
import type { Lapse } from "../../src/shared/work/contracts/retention.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox, type Outbox } from "../outbox.ts";
import { type Trouble, troubleOf } from "../trouble.ts";
import { addAccount, editAccount, mergeAccounts, moveStatement, typeBalance } from "./accounts/account-edits.ts";
import { knownAccounts, toAccount } from "./accounts/accounts.ts";
import { placeOldStatements } from "./accounts/old-books.ts";
import { readTree, seedCategories } from "./directory/categories.ts";
import { addCategory, editCategory, removeCategory } from "./directory/category-edits.ts";
import { cacheDirectory, type DirectoryCache, readDirectory } from "./directory/directory.ts";
import { changeSettings } from "./directory/settings.ts";
import { editVendor, mergeVendors } from "./directory/vendor-edits.ts";
import { addVendor } from "./directory/vendors.ts";
import { actionStanding, postCategory, reverseCategory } from "./editing/actions.ts";
import {
  categorise,
  editExpense,
  enterExpense,
  itemise,
  unvoidExpense,
  voidDocument,
  voidExpense,
} from "./editing/expense-edits.ts";
import { getRow, listRows, reclassifyRow, splitRow } from "./editing/rows.ts";
import { erase } from "./erase.ts";
import { getExpense, listExpenses } from "./expenses.ts";
import { listHistory } from "./history/history.ts";
import { installJournal } from "./history/journal.ts";
import { undo } from "./history/undo.ts";
import { candidatesFor } from "./matching/candidates.ts";
import { matchExpenses, unmatchExpense } from "./matching/decisions.ts";
import { markPaid, pay, settleReceipts } from "./matching/payments.ts";
import { resolveNote } from "./matching/resolutions.ts";
import { listReviewNotes } from "./matching/review-notes.ts";
import { deliver, type Owed, topicOf } from "./owed.ts";
import { correctReceipt, versionOf } from "./posting/corrections.ts";
import { confirmedByBank, expenseIdsOf, withdrawDocument } from "./posting/documents.ts";
import { importRows, rehearsed } from "./posting/import.ts";
import { layoutAnswers, rememberLayout } from "./posting/layouts.ts";
import { entryLinks, postLedger } from "./posting/ledgers.ts";
import { lookUpDuplicates } from "./posting/lookups.ts";
import { findDuplicate, postPurchase } from "./posting/purchases.ts";
import { documentsNaming, noteReading, outdatedFinder, readingsOfLayout } from "./posting/readings.ts";
import { addReferences, repairSharedReceipt } from "./posting/references.ts";
import { postStatement } from "./posting/statements.ts";
import { lineItems, monthKeys } from "./reports/browse.ts";
import { exportPages, reportRows } from "./reports/export.ts";
import { closeMonth, listMonths, reopenMonth, reviewMonth } from "./reports/months.ts";
import { unsortedIn } from "./reports/other-rows.ts";
import { auditPage, latestAudit, recordAuditPage } from "./reports/reference-audit.ts";
import {
  currentSnapshot,
  dropSnapshots,
  outdateSnapshot,
  standingSnapshot,
  storedSnapshot,
} from "./reports/snapshots.ts";
import { standingOf } from "./reports/standings.ts";
import { readTable } from "./reports/warehouse.ts";
import { SCHEMA } from "./schema.ts";
import { createTransactions, type Transactions } from "./transactions.ts";
import { isUpgrading, upgradeBatch } from "./upgrade/steps.ts";

const UPGRADE_PAUSE_MS = 200;
const UPGRADE_RETRY_MS = 600_000;

/** One entity's books. No method awaits between reading and writing, so calls at once cannot interleave. */
export class Books extends DurableObject<EvidenceEnv> implements BooksPort {
  readonly #sql: SqlStorage;
  readonly #clock: Clock;
  readonly #directory: DirectoryCache;
  readonly #trouble: Trouble;
  readonly #outbox: Outbox<Owed>;
  readonly #run: Transactions;
  readonly #findOutdated: ReturnType<typeof outdatedFinder>;

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    const { storage } = ctx;
    const stores = createEvidence(env);
    migrate(storage, SCHEMA);
    installJournal(storage.sql);
    storage.transactionSync(() => seedCategories(storage.sql));
    storage.transactionSync(() => placeOldStatements(storage.sql));
    this.#sql = storage.sql;
    this.#clock = stores;
    this.#directory = cacheDirectory(storage.sql);
    this.#trouble = troubleOf(ctx, "books", () => stores.jobs);
    this.#outbox = createOutbox(storage, (owed: Owed) => deliver(stores, owed), this.#trouble, topicOf);
    this.#run = createTransactions(ctx, stores, this.#directory, this.#outbox);
    this.#findOutdated = outdatedFinder(storage.sql, this.#directory);
    this.#upgrade();
  }

  /** Small books are done as they open. Large ones go on from the alarm, and answer in between. */
  #upgrade(): void {
    if (!isUpgrading(this.#sql)) return;
    const failed = this.#run.post("books.upgraded", upgradeBatch);
    void this.ctx.storage.setAlarm(Date.now() + (failed ? UPGRADE_RETRY_MS : UPGRADE_PAUSE_MS));
  }

  async monthKeys(): ReturnType<BooksPort["monthKeys"]> {
    return monthKeys(this.#sql);
  }

  async lineItems(id: string): ReturnType<BooksPort["lineItems"]> {
    return lineItems(this.#sql, id);
  }

  async directory(): Promise<Directory> {
    return { ...this.#directory.get(), date_orders: this.#directory.orders() };
  }

  async trainDirectory(): Promise<Directory> {
    return readDirectory(this.#sql, { holdout: false });
  }

  async lookUpDuplicates(query: DuplicateQuery): Promise<DuplicateFinding> {
    return lookUpDuplicates(this.#sql, query);
  }

  async findDuplicates(purchases: Purchase[]): Promise<DuplicateFinding[]> {
    return purchases.map((purchase) => findDuplicate(this.#sql, this.#directory, purchase));
  }

  async postPurchases(purchases: Purchase[]): Promise<Posting[]> {
    const post = (purchase: Purchase): Posting =>
      this.#run.post("purchase.posted", (change) => postPurchase(change, purchase));
    return this.ctx.storage.transactionSync(() => purchases.map(post));
  }

  async standings(document_ids: string[]): Promise<Record<string, Standing>> {
    return Object.fromEntries(document_ids.map((id) => [id, standingOf(this.#sql, id)]));
  }

  async documentVersion(document_id: string): Promise<number> {
    const version = versionOf(this.#sql, document_id);
    await this.#outbox.flush();
    return version;
  }

  correctReceipt(correction: ReceiptCorrection): ReturnType<BooksPort["correctReceipt"]> {
    return this.#run.commit(correction.actor, "document.corrected", (change) => correctReceipt(change, correction));
  }

  async settings(): Promise<Settings> {
    return this.#directory.get().settings;
  }

  changeSettings(wanted: SettingsChange, actor: string): ReturnType<BooksPort["changeSettings"]> {
    return this.#run.edit(actor, "settings.changed", (change) => changeSettings(change, wanted));
  }

  async vendors(query: PageQuery): Promise<Page<Vendor>> {
    return slicePage(this.#directory.get().vendors, query);
  }

  addVendor(vendor: NewVendor, actor: string): Edited<{ vendor_key: string }> {
    return this.#run.edit(actor, "vendor.added", (change) => addVendor(change, vendor));
  }

  editVendor(vendor: string, edit: VendorEdit, actor: string): Edited<Vendor> {
    return this.#run.edit(actor, "vendor.changed", (change) => editVendor(change, vendor, edit));
  }

  mergeVendors(from: string, into: string, actor: string): Edited<Vendor> {
    return this.#run.edit(actor, "vendor.merged", (change) => mergeVendors(change, from, into));
  }

  addCategory(category: NewCategory, actor: string): Edited<TreeNode> {
    return this.#run.edit(actor, "category.added", (change) => addCategory(change, category));
  }

  editCategory(category: string, edit: CategoryEdit, actor: string): Edited<TreeNode> {
    return this.#run.edit(actor, "category.changed", (change) => editCategory(change, category, edit));
  }

  removeCategory(category: string, into: string | null, actor: string): Edited<{ key: string }> {
    return this.#run.edit(actor, "category.removed", (change) => removeCategory(change, category, into));
  }

  undo(id: string, actor: string): ReturnType<BooksPort["undo"]> {
    return this.#run.edit(actor, "change.undone", (change) => undo(change, id));
  }

  async categoryTree(query: PageQuery): Promise<Page<TreeNode>> {
    return slicePage(readTree(this.#sql), query);
  }

  async history(query: HistoryQuery): Promise<Page<HistoryEntry>> {
    return listHistory(this.#sql, query);
  }

  enterExpense(expense: NewExpense, actor: string, keyed?: Keyed | null): Edited<Expense> {
    return this.#run.edit(actor, "expense.entered", (change) => enterExpense(change, expense), keyed);
  }

  editExpense(id: string, edit: ExpenseEdit, actor: string): Edited<Expense> {
    return this.#run.edit(actor, "expense.changed", (change) => editExpense(change, id, edit));
  }

  categorise(which: Categorising, actor: string): Edited<Categorised> {
    return this.#run.edit(actor, "expenses.categorised", (change) => categorise(change, which));
  }

  postCategory(action_id: string, posting: Categorisation, actor: string): Edited<{ outdated: string | null }> {
    return this.#run.edit(actor, "action.posted", (change) => postCategory(change, action_id, posting));
  }

  async actionStanding(action_id: string): Promise<BookStanding> {
    return actionStanding(this.#sql, action_id);
  }

  reverseCategory(action_id: string, unfinished: boolean, actor: string): Edited<object> {
    return this.#run.edit(actor, "action.unposted", (change) => reverseCategory(change, action_id, unfinished));
  }

  voidExpense(id: string, reason: string | null, actor: string): Edited<Expense> {
    return this.#run.edit(actor, "expense.voided", (change) => voidExpense(change, id, reason));
  }

  unvoidExpense(id: string, actor: string): Edited<Expense> {
    return this.#run.edit(actor, "expense.unvoided", (change) => unvoidExpense(change, id));
  }

  itemise(id: string, lines: NewLineItem[], actor: string): Edited<Itemised> {
    return this.#run.edit(actor, "expense.itemised", (change) => itemise(change, id, lines));
  }

  voidDocument(id: string, reason: string, actor: string): Promise<Changed> {
    return this.#run.edit(actor, "document.voided", (change) => voidDocument(change, id, reason));
  }

  closeMonth(month: string, held: string[], reason: string | null, actor: string): Edited<MonthReview> {
    return this.#run.edit(actor, "month.closed", (change) => closeMonth(change, month, held, reason));
  }

  reopenMonth(month: string, reason: string, actor: string): Edited<Month> {
    return this.#run.edit(actor, "month.reopened", (change) => reopenMonth(change, month, reason));
  }

  async months(query: PageQuery): Promise<Page<Month>> {
    return slicePage(listMonths(this.#sql), query);
  }

  async month(month: string, held: string[]): Promise<MonthReview> {
    return reviewMonth(this.#sql, month, held);
  }

  async accounts(query: PageQuery): Promise<Page<Account>> {
    const { items, next_cursor } = slicePage(knownAccounts(this.#sql), query);
    return { items: items.map(toAccount), next_cursor };
  }

  addAccount(account: NewAccount, actor: string): Edited<Account> {
    return this.#run.edit(actor, "account.added", (change) => addAccount(change, account));
  }

  editAccount(account: string, edit: AccountEdit, actor: string): Edited<Account> {
    return this.#run.edit(actor, "account.changed", (change) => editAccount(change, account, edit));
  }

  mergeAccounts(from: string, into: string, actor: string): Edited<Account> {
    return this.#run.edit(actor, "account.merged", (change) => mergeAccounts(change, from, into));
  }

  moveStatement(document_id: string, account: string, actor: string): Edited<Account> {
    return this.#run.edit(actor, "statement.moved", (change) => moveStatement(change, document_id, account));
  }

  typeBalance(account: string, typed: TypedBalance, actor: string): Edited<Account> {
    return this.#run.edit(actor, "balance.typed", (change) => typeBalance(change, account, typed));
  }

  async categories(query: PageQuery): Promise<Page<Category>> {
    return slicePage(this.#directory.get().categories, query);
  }

  async expenses(query: ExpenseQuery): Promise<Page<Expense>> {
    return listExpenses(this.#sql, query);
  }

  async expense(id: string): Promise<Expense> {
    return getExpense(this.#sql, id);
  }

  async reviewNotes(query: ReviewNoteQuery): Promise<Page<ReviewNote>> {
    return listReviewNotes(this.#sql, query);
  }

  async postStatement(
    ...[posting, rowsFrom]: Parameters<BooksPort["postStatement"]>
  ): ReturnType<BooksPort["postStatement"]> {
    const { rows } = posting.statement;
    for (let more = await rowsFrom?.(rows.length); more?.length; more = await rowsFrom?.(rows.length))
      rows.push(...more);
    return this.#run.postRows("statement.posted", posting.document_id, (change) => postStatement(change, posting));
  }

  async entryLinks(document_id: string): ReturnType<BooksPort["entryLinks"]> {
    return entryLinks(this.#sql, document_id);
  }

  async postLedger({
    document_id,
    entries,
    anew,
  }: Parameters<BooksPort["postLedger"]>[0]): ReturnType<BooksPort["postLedger"]> {
    return this.#run.postRows("ledger.posted", document_id, (change) => postLedger(change, document_id, entries, anew));
  }

  withdrawDocument(document_id: string, actor: string): ReturnType<BooksPort["withdrawDocument"]> {
    return this.#run.commit(actor, "document.withdrawn", (change) => withdrawDocument(change, document_id));
  }

  async expenseIdsOf(document_ids: string[]): ReturnType<BooksPort["expenseIdsOf"]> {
    return expenseIdsOf(this.#sql, document_ids);
  }

  async confirmedByBank(document_ids: string[]): ReturnType<BooksPort["confirmedByBank"]> {
    return confirmedByBank(this.#sql, document_ids);
  }

  async layoutAnswers(): ReturnType<BooksPort["layoutAnswers"]> {
    return layoutAnswers(this.#sql);
  }

  rememberLayout(layout: string, answer: LayoutAnswer, actor: string): ReturnType<BooksPort["rememberLayout"]> {
    return this.#run.commit(actor, "layout.answered", (change) => rememberLayout(change, layout, answer));
  }

  async noteReadings(...[readings, rule]: Parameters<BooksPort["noteReadings"]>): Promise<string[]> {
    const store = { sql: this.#sql, directory: this.#directory, at: this.#clock.now().toISOString() };
    this.ctx.storage.transactionSync(() => {
      for (const { document_id, basis } of readings) noteReading(store, document_id, basis);
    });
    return this.outdatedReadings(
      rule,
      readings.map(({ document_id }) => document_id),
    );
  }

  async documentsNaming(organisation: string): Promise<string[]> {
    return documentsNaming(this.#sql, organisation);
  }

  async readingsOfLayout(layout: string): ReturnType<BooksPort["readingsOfLayout"]> {
    return readingsOfLayout(this.#sql, layout);
  }

  async outdatedReadings(rule: DateOrder | null, noted: string[]): Promise<string[]> {
    return this.#findOutdated(rule, noted, this.#clock.now());
  }

  async rows(query: BankRowQuery): ReturnType<BooksPort["rows"]> {
    return listRows(this.#sql, query);
  }

  async candidates(id: string, words: string): ReturnType<BooksPort["candidates"]> {
    return candidatesFor(this.#sql, id, words);
  }

  async row(id: string): ReturnType<BooksPort["row"]> {
    return getRow(this.#sql, id);
  }

  splitRow(id: string, { parts }: RowSplit, actor: string): ReturnType<BooksPort["splitRow"]> {
    return this.#run.edit(actor, "row.split", (change) => splitRow(change, id, parts));
  }

  pay(id: string, { row_id, amount_cents }: Paying, actor: string): ReturnType<BooksPort["pay"]> {
    return this.#run.edit(actor, "expense.paid_by_row", (change) => pay(change, id, row_id, amount_cents));
  }

  reclassifyRow(id: string, flow: Flow, actor: string): ReturnType<BooksPort["reclassifyRow"]> {
    return this.#run.edit(actor, "row.reclassified", (change) => reclassifyRow(change, id, flow));
  }

  resolveNote(id: string, resolution: Resolution, actor: string): ReturnType<BooksPort["resolveNote"]> {
    return this.#run.edit(actor, "note.resolved", (change) => resolveNote(change, id, resolution));
  }

  matchExpenses(id: string, other_id: string, actor: string): ReturnType<BooksPort["matchExpenses"]> {
    return this.#run.edit(actor, "expense.matched", (change) => matchExpenses(change, id, other_id));
  }

  unmatchExpense(id: string, leaving: Leaving, actor: string): ReturnType<BooksPort["unmatchExpense"]> {
    return this.#run.edit(actor, "expense.unmatched", (change) => ({
      expenses: unmatchExpense(change, id, leaving),
    }));
  }

  settleReceipts(payment_id: string, receipt_ids: string[], actor: string): ReturnType<BooksPort["settleReceipts"]> {
    return this.#run.edit(actor, "expense.settled", (change) => settleReceipts(change, payment_id, receipt_ids));
  }

  markPaid(id: string, paid: boolean, actor: string, account?: string): ReturnType<BooksPort["markPaid"]> {
    return this.#run.edit(actor, "expense.paid", (change) => markPaid(change, id, paid, account));
  }

  importRows(rows: ImportRow[], options: ImportOptions, actor: string): ReturnType<BooksPort["importRows"]> {
    return this.#run
      .edit(actor, "expenses.imported", (change) => importRows(change, rows, options))
      .catch((error) => ({ ...rehearsed(error), change_id: null }));
  }

  addReferences(references: NewReference[], actor: string): ReturnType<BooksPort["addReferences"]> {
    return this.#run.edit(actor, "references.added", (change) => ({ items: addReferences(change, references) }));
  }

  async exported(range: DateRange, { documents }: { documents: boolean }): ReturnType<BooksPort["exported"]> {
    const sql = this.#sql;
    const [rows, unsorted] = [reportRows(sql, range), unsortedIn(sql, range)];
    return { pages: exportPages(sql, range, documents), categories: readTree(sql), rows, unsorted };
  }

  async report(range: DateRange): ReturnType<BooksPort["report"]> {
    return { rows: reportRows(this.#sql, range), unsorted: unsortedIn(this.#sql, range) };
  }

  async exportCategories(): ReturnType<BooksPort["exportCategories"]> {
    return readTree(this.#sql);
  }

  async reportRows(range: DateRange): ReturnType<BooksPort["reportRows"]> {
    return reportRows(this.#sql, range);
  }

  async unsorted(range: DateRange): ReturnType<BooksPort["unsorted"]> {
    return unsortedIn(this.#sql, range);
  }

  async auditPage(): Promise<AuditPage> {
    return auditPage(this.#sql, this.#clock.now());
  }

  async recordAuditPage(page: AuditPage, dead: ReferenceAudit["dead"]): Promise<boolean> {
    return this.ctx.storage.transactionSync(() => recordAuditPage(this.#sql, this.#clock.now(), page, dead));
  }

  async latestAudit(): Promise<ReferenceAudit | null> {
    return latestAudit(this.#sql);
  }

  repairSharedReceipt(document_id: string, actor: string): ReturnType<BooksPort["repairSharedReceipt"]> {
    return this.#run.edit(actor, "receipt.repaired", (change) => repairSharedReceipt(change, document_id));
  }

  async snapshot(held_documents: number, options?: { renew: boolean }): Promise<Snapshot> {
    if (options?.renew) outdateSnapshot(this.#sql);
    return currentSnapshot(this.#sql, this.#clock, this.ctx.id.name ?? "", held_documents);
  }

  async dropSnapshots(lapse: Lapse): Promise<boolean> {
    return dropSnapshots(this.#sql, lapse);
  }

  async storedSnapshot(id: string): Promise<Snapshot> {
    return storedSnapshot(this.#sql, id);
  }

  async readTable(table: BookTable, query: TableQuery, held_documents: number): ReturnType<BooksPort["readTable"]> {
    // Taking a snapshot only to cite it would read the whole of the books several times over.
    const snapshot_id = standingSnapshot(this.#sql, held_documents)?.snapshot_id;
    return { snapshot_id, ...readTable(this.#sql, this.#directory.get(), table, query) };
  }

  async erase(document_ids: string[]): Promise<void> {
    await this.#outbox.flush();
    erase(this.ctx.storage, document_ids);
    this.#directory.forget();
  }

  async deliverOwed(): Promise<void> {
    await this.alarm();
    this.#trouble.check();
  }

  archive(call: ArchiveCall): Promise<unknown> {
    return serveArchive(this.ctx, SCHEMA, call);
  }

  override async alarm(): Promise<void> {
    await this.#outbox.flush();
    this.#upgrade();
  }
}
