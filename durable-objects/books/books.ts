import { DurableObject } from "cloudflare:workers";
import type {
  Books as BooksPort,
  DuplicateFinding,
  DuplicateQuery,
  Posting,
  Purchase,
  ReceiptCorrection,
} from "../../src/shared/contracts/books.ts";
import type {
  Category,
  Directory,
  NewVendor,
  Settings,
  SettingsChange,
  Vendor,
} from "../../src/shared/contracts/directory.ts";
import type {
  CategoryEdit,
  Edited,
  HistoryEntry,
  HistoryQuery,
  NewCategory,
  TreeNode,
  VendorEdit,
} from "../../src/shared/contracts/editing.ts";
import type { Expense, ExpenseQuery } from "../../src/shared/contracts/expenses.ts";
import { type Page, type PageQuery, slicePage } from "../../src/shared/contracts/page.ts";
import { isRefusal } from "../../src/shared/contracts/refusal.ts";
import type { ReviewNote, ReviewNoteQuery } from "../../src/shared/contracts/review-notes.ts";
import type { Clock } from "../../src/shared/contracts/services.ts";
import { createEvidence, type EvidenceEnv } from "../../src/shared/runtime.ts";
import { migrate } from "../migrate.ts";
import { createOutbox, type Outbox } from "../outbox.ts";
import { readTree, seedCategories } from "./categories.ts";
import { addCategory, editCategory, removeCategory } from "./category-edits.ts";
import { type Change, hasChanged } from "./change.ts";
import { correctReceipt } from "./corrections.ts";
import { cacheDirectory, type DirectoryCache, readDirectory } from "./directory.ts";
import { getExpense, listExpenses } from "./expenses.ts";
import { listHistory, recorded } from "./history.ts";
import { installJournal } from "./journal.ts";
import { lookUpDuplicates } from "./lookups.ts";
import { deliver, type Owed } from "./owed.ts";
import { findDuplicate, postPurchase } from "./purchases.ts";
import { listReviewNotes } from "./review-notes.ts";
import { SCHEMA } from "./schema.ts";
import { changeSettings } from "./settings.ts";
import { undo } from "./undo.ts";
import { editVendor, mergeVendors } from "./vendor-edits.ts";
import { addVendor } from "./vendors.ts";

/** One entity's books. No method awaits between reading and writing, so calls at once cannot interleave. */
export class Books extends DurableObject<EvidenceEnv> implements BooksPort {
  readonly #sql: SqlStorage;
  readonly #clock: Clock;
  readonly #directory: DirectoryCache;
  readonly #outbox: Outbox<Owed>;

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    const { storage } = ctx;
    const stores = createEvidence(env);
    migrate(storage, SCHEMA);
    installJournal(storage.sql);
    storage.transactionSync(() => seedCategories(storage.sql));
    this.#sql = storage.sql;
    this.#clock = stores;
    this.#directory = cacheDirectory(storage.sql);
    this.#outbox = createOutbox(storage, (owed: Owed) => deliver(stores, owed));
  }

  async directory(): Promise<Directory> {
    return this.#directory.get();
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
    return this.ctx.storage.transactionSync(() => purchases.map((purchase) => this.#post(purchase)));
  }

  correctReceipt(correction: ReceiptCorrection): ReturnType<BooksPort["correctReceipt"]> {
    return this.#commit(correction.actor, "document.corrected", (change) => correctReceipt(change, correction));
  }

  async settings(): Promise<Settings> {
    return this.#directory.get().settings;
  }

  changeSettings(wanted: SettingsChange, actor: string): ReturnType<BooksPort["changeSettings"]> {
    return this.#commit(actor, "settings.changed", (change) => changeSettings(change, wanted));
  }

  async vendors(query: PageQuery): Promise<Page<Vendor>> {
    return slicePage(this.#directory.get().vendors, query);
  }

  addVendor(vendor: NewVendor, actor: string): Edited<{ vendor_key: string }> {
    return this.#edit(actor, "vendor.added", (change) => addVendor(change, vendor));
  }

  editVendor(vendor: string, edit: VendorEdit, actor: string): Edited<Vendor> {
    return this.#edit(actor, "vendor.changed", (change) => editVendor(change, vendor, edit));
  }

  mergeVendors(from: string, into: string, actor: string): Edited<Vendor> {
    return this.#edit(actor, "vendor.merged", (change) => mergeVendors(change, from, into));
  }

  addCategory(category: NewCategory, actor: string): Edited<TreeNode> {
    return this.#edit(actor, "category.added", (change) => addCategory(change, category));
  }

  editCategory(category: string, edit: CategoryEdit, actor: string): Edited<TreeNode> {
    return this.#edit(actor, "category.changed", (change) => editCategory(change, category, edit));
  }

  removeCategory(category: string, into: string | null, actor: string): Edited<{ key: string }> {
    return this.#edit(actor, "category.removed", (change) => removeCategory(change, category, into));
  }

  undo(id: string, actor: string): ReturnType<BooksPort["undo"]> {
    return this.#edit(actor, "change.undone", (change) => undo(change, id));
  }

  async categoryTree(query: PageQuery): Promise<Page<TreeNode>> {
    return slicePage(readTree(this.#sql), query);
  }

  async history(query: HistoryQuery): Promise<Page<HistoryEntry>> {
    return listHistory(this.#sql, query);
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

  override alarm(): Promise<void> {
    return this.#outbox.flush();
  }

  /** A savepoint for each purchase, so that a bad one is held and its batch goes on. */
  #post(purchase: Purchase): Posting {
    try {
      return this.#transact("intake", "purchase.posted", (change) => postPurchase(change, purchase));
    } catch (error) {
      if (isRefusal(error)) return { result: "held", reason: error.message };
      console.error(error);
      return { result: "held", reason: "The books could not take this document. The server's log has the cause." };
    }
  }

  #edit<Result extends object>(actor: string, action: string, work: (change: Change) => Result): Edited<Result> {
    return this.#commit(actor, action, (change) => ({
      ...work(change),
      change_id: hasChanged(change) ? change.id : null,
    }));
  }

  async #commit<Result>(actor: string, action: string, work: (change: Change) => Result): Promise<Result> {
    const result = this.#transact(actor, action, work);
    await this.#outbox.flush();
    return result;
  }

  #transact<Result>(actor: string, action: string, work: (change: Change) => Result): Result {
    const change: Change = {
      id: this.#clock.newId("chg"),
      at: this.#clock.now().toISOString(),
      actor,
      action,
      entity: this.ctx.id.name ?? null,
      sql: this.#sql,
      directory: this.#directory,
      newId: this.#clock.newId,
      owe: this.#outbox.add,
    };
    try {
      return this.ctx.storage.transactionSync(() => recorded(change, work));
    } catch (error) {
      // The cache may hold what the rollback has just undone.
      this.#directory.forget();
      throw error;
    }
  }
}
