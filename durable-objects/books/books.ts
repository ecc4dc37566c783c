import { DurableObject } from "cloudflare:workers";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import type { Books as BooksPort } from "../../src/shared/books/contracts/books.ts";
import { slicePage } from "../../src/shared/core/page.ts";
import { FIRST_WRAPPER } from "../../src/shared/documents/contracts/first-wrapper.ts";
import { MAZDA } from "../../src/shared/documents/contracts/reading.ts";
import { createEvidence, type EvidenceEnv } from "../../src/shared/evidence.ts";
import type { AgentState } from "../../src/shared/loop/contracts/agent-state.ts";
import type { Revision } from "../../src/shared/loop/contracts/wrapper.ts";
import type { Owing } from "../../src/shared/work/contracts/failures.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox } from "../outbox.ts";
import { type Trouble, troubleOf } from "../trouble.ts";
import { accountOperations } from "./accounts/account-edits.ts";
import { placeOldStatements } from "./accounts/old-books.ts";
import { INTAKE } from "./change.ts";
import { readTree, seedCategories } from "./directory/categories.ts";
import { categoryOperations } from "./directory/category-edits.ts";
import { cacheDirectory, readDirectory } from "./directory/directory.ts";
import { changeSettings } from "./directory/settings.ts";
import { vendorOperations } from "./directory/vendor-edits.ts";
import { heldWrapper } from "./directory/wrapper.ts";
import { actionStanding, postCategory, reverseCategory } from "./editing/actions.ts";
import { expenseOperations, voidDocument } from "./editing/expense-edits.ts";
import { rowOperations } from "./editing/rows.ts";
import { erase } from "./erase.ts";
import { lastActiveMonth } from "./figures/lines.ts";
import { reportOperations } from "./figures/reports.ts";
import { historyOperations } from "./history/history.ts";
import { installJournal } from "./history/journal.ts";
import { undo } from "./history/undo.ts";
import { incomeCategoryOperations, seedIncome } from "./income/categories.ts";
import { incomeOperations } from "./income/edits.ts";
import { fundOperations } from "./income/funds.ts";
import { getPaper, postIncomePaper } from "./income/papers.ts";
import { allTakenBack } from "./learning/cases.ts";
import { paymentReplays } from "./learning/payments.ts";
import { adoptWrapper, oweRuledRuns } from "./learning/rules.ts";
import { lessonOperations } from "./lessons/lesson-edits.ts";
import { takeModelGuesses, unknownPayees } from "./lessons/model-guesses.ts";
import { candidatesFor } from "./matching/candidates.ts";
import { matchOperations } from "./matching/decisions.ts";
import { paymentOperations } from "./matching/payments.ts";
import { noteOperations } from "./matching/resolutions.ts";
import { edit, type Methods, type OpenBooks } from "./methods.ts";
import { deliver, type Owed, topicOf } from "./owed.ts";
import { correctReceipt, versionOf } from "./posting/corrections.ts";
import { confirmedByBank, expenseIdsOf, withdraw, withdrawDocument } from "./posting/documents.ts";
import { importRows, rehearsed } from "./posting/import.ts";
import { layoutAnswers, rememberLayout } from "./posting/layouts.ts";
import { entryLinks, postLedger } from "./posting/ledgers.ts";
import { lookUpDuplicates } from "./posting/lookups.ts";
import { findDuplicate, openPurchases, postPurchase, settledPurchases } from "./posting/purchases.ts";
import { documentsNaming, noteReading, outdatedFinder, readingsOfLayout } from "./posting/readings.ts";
import { addReferences, repairSharedReceipt } from "./posting/references.ts";
import { postStatement } from "./posting/statements.ts";
import { lineItems, monthKeys } from "./reports/browse.ts";
import { exported, reportRows } from "./reports/export.ts";
import { readIncomeEntries, readJournal } from "./reports/journal.ts";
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
import { reviewMethods } from "./review/methods.ts";
import { SCHEMA } from "./schema.ts";
import { createTransactions } from "./transactions.ts";
import { isUpgrading, upgradeBatch } from "./upgrade/steps.ts";

type Env = EvidenceEnv & { AGENT: { getByName(agent: string): AgentState } };

const UPGRADE_PAUSE_MS = 200;
const UPGRADE_RETRY_MS = 600_000;

/** The books ask for themselves, so that no caller's older copy can take the place of a newer one. */
async function followWrapper({ sql, run, activeRevision }: OpenBooks): Promise<void> {
  const revision = await activeRevision();
  if (revision.id !== heldWrapper(sql)?.revision_id)
    await run.commit(INTAKE, "rules.followed", (change) => adoptWrapper(change, revision));
}

/** None awaits between reading and writing, so calls at once cannot interleave. */
const METHODS: Methods<Omit<BooksPort, keyof Owing>> = {
  ...accountOperations,
  ...categoryOperations,
  ...vendorOperations,
  ...expenseOperations,
  ...incomeOperations,
  ...incomeCategoryOperations,
  ...fundOperations,
  ...lessonOperations,
  ...rowOperations,
  ...historyOperations,
  ...matchOperations,
  ...paymentOperations,
  ...noteOperations,
  ...reviewMethods,
  ...reportOperations,

  directory: ({ directory }) => ({ ...directory.get(), date_orders: directory.orders() }),
  trainDirectory: ({ sql }) => readDirectory(sql, { holdout: false }),
  followWrapper,
  unknownPayees,
  takeModelGuesses: ({ run }, guesses, model) =>
    run.commit(INTAKE, "payees.guessed", (change) => takeModelGuesses(change, guesses, model)),
  paymentReplays,
  settings: ({ directory }) => directory.get().settings,
  changeSettings: edit("settings.changed", changeSettings),
  lineItems: ({ sql }, id) => lineItems(sql, id),
  candidates: ({ sql }, id, words) => candidatesFor(sql, id, words),
  undo: edit("change.undone", undo),

  lookUpDuplicates: ({ sql }, query) => lookUpDuplicates(sql, query),
  findDuplicates: ({ sql, directory }, purchases) => purchases.map((each) => findDuplicate(sql, directory, each)),
  postPurchases: ({ run }, purchases) => run.postEach("purchase.posted", purchases, postPurchase),
  async postStatement(books, posting, rowsFrom) {
    const { run, outbox } = books;
    await followWrapper(books);
    const { rows } = posting.statement;
    for (let more = await rowsFrom?.(rows.length); more?.length; more = await rowsFrom?.(rows.length))
      rows.push(...more);
    const posted = run.postRows("statement.posted", posting.document_id, (change) => postStatement(change, posting));
    await outbox.flush();
    return posted;
  },
  postLedger: ({ run }, { document_id, entries, anew }) =>
    run.postRows("ledger.posted", document_id, (change) => {
      postLedger(change, document_id, entries, anew);
      oweRuledRuns(change, document_id);
    }),
  postIncomePaper: ({ run }, document_id, reading) =>
    run.commit(INTAKE, "paper.posted", (change) => {
      const detached = getPaper(change.sql, document_id)?.detached ?? false;
      withdraw(change, document_id);
      postIncomePaper(change, document_id, reading, detached);
    }),
  correctReceipt: ({ run }, correction) =>
    run.commit(correction.actor, "document.corrected", (change) => correctReceipt(change, correction)),
  voidDocument: ({ run }, id, reason, actor) =>
    run.edit(actor, "document.voided", (change) => voidDocument(change, id, reason)),
  withdrawDocument: ({ run }, id, actor) =>
    run.commit(actor, "document.withdrawn", (change) => withdrawDocument(change, id)),
  async documentVersion({ sql, outbox }, id) {
    const version = versionOf(sql, id);
    await outbox.flush();
    return version;
  },
  standings: ({ sql }, ids) => Object.fromEntries(ids.map((id) => [id, standingOf(sql, id)])),
  entryLinks: ({ sql }, id) => entryLinks(sql, id),
  expenseIdsOf: ({ sql }, ids) => expenseIdsOf(sql, ids),
  confirmedByBank: ({ sql }, ids) => confirmedByBank(sql, ids),

  layoutAnswers: ({ sql }) => layoutAnswers(sql),
  rememberLayout: ({ run }, layout, answer, actor) =>
    run.commit(actor, "layout.answered", (change) => rememberLayout(change, layout, answer)),
  noteReadings({ storage, sql, directory, clock, findOutdated }, readings, rule) {
    const store = { sql, directory, at: clock.now().toISOString() };
    storage.transactionSync(() => {
      for (const { document_id, basis } of readings) noteReading(store, document_id, basis);
    });
    const noted = readings.map(({ document_id }) => document_id);
    return findOutdated(rule, noted, clock.now());
  },
  outdatedReadings: ({ findOutdated, clock }, rule, noted) => findOutdated(rule, noted, clock.now()),
  settledPurchases: ({ sql }, ids) => settledPurchases(sql, ids),
  openPurchases: ({ sql }, vendor_key, limit) => openPurchases(sql, vendor_key, limit),
  readingsOfLayout: ({ sql }, layout) => readingsOfLayout(sql, layout),
  documentsNaming: ({ sql }, organisation) => documentsNaming(sql, organisation),

  postCategory: ({ run }, id, posting, actor) =>
    run.edit(actor, "action.posted", (change) => postCategory(change, id, posting)),
  reverseCategory: ({ run }, id, unfinished, actor) =>
    run.edit(actor, "action.unposted", (change) => reverseCategory(change, id, unfinished)),
  actionStanding: ({ sql }, id) => actionStanding(sql, id),

  lastActiveMonth: ({ sql }, month) => lastActiveMonth(sql, month),
  monthKeys: ({ sql }) => monthKeys(sql),
  months: ({ sql }, query) => slicePage(listMonths(sql), query),
  month: ({ sql }, month, held) => reviewMonth(sql, month, held),
  closeMonth: ({ run }, month, held, reason, actor) =>
    run.edit(actor, "month.closed", (change) => closeMonth(change, month, held, reason)),
  reopenMonth: ({ run }, month, reason, actor) =>
    run.edit(actor, "month.reopened", (change) => reopenMonth(change, month, reason)),

  importRows: ({ run }, rows, options, actor) =>
    run
      .edit(actor, "expenses.imported", (change) => importRows(change, rows, options))
      .catch((error) => ({ ...rehearsed(error), change_id: null })),
  addReferences: edit("references.added", (change, references) => ({ items: addReferences(change, references) })),
  repairSharedReceipt: edit("receipt.repaired", repairSharedReceipt),
  exported: ({ sql }, range) => exported(sql, range),
  exportedIncome: ({ sql }, range) => readIncomeEntries(sql, range),
  exportedJournal(books, range, { archive }) {
    const { getActivities, getCash, getFunctionalExpenses, getGiverTotals } = reportOperations;
    const reports = archive ? [getActivities, getCash, getFunctionalExpenses, getGiverTotals] : [];
    return {
      ...exported(books.sql, range, archive),
      rows: archive ? reportRows(books.sql, range) : [],
      unsorted: unsortedIn(books.sql, range),
      journal: readJournal(books.sql, range),
      reports: reports.map((report) => report(books, range)),
    };
  },
  report: ({ sql }, range) => ({ rows: reportRows(sql, range), unsorted: unsortedIn(sql, range) }),
  exportCategories: ({ sql }) => readTree(sql),
  reportRows: ({ sql }, range) => reportRows(sql, range),
  unsorted: ({ sql }, range) => unsortedIn(sql, range),
  auditPage: ({ sql, clock }) => auditPage(sql, clock.now()),
  recordAuditPage: ({ storage, sql, clock }, page, dead) =>
    storage.transactionSync(() => recordAuditPage(sql, clock.now(), page, dead)),
  latestAudit: ({ sql }) => latestAudit(sql),

  snapshot({ sql, clock, entity }, held_documents, options) {
    if (options?.renew) outdateSnapshot(sql);
    return currentSnapshot(sql, clock, entity, held_documents);
  },
  storedSnapshot: ({ sql }, id) => storedSnapshot(sql, id),
  dropSnapshots: ({ sql }, lapse) => dropSnapshots(sql, lapse),
  readTable({ sql, directory }, table, query, held_documents) {
    // Taking a snapshot only to cite it would read the whole of the books several times over.
    const snapshot_id = standingSnapshot(sql, held_documents)?.snapshot_id;
    return { snapshot_id, ...readTable(sql, directory.get(), table, query) };
  },

  async erase({ storage, directory, outbox }, document_ids) {
    await outbox.flush();
    const takingBack = allTakenBack(storage.sql);
    erase(storage, document_ids);
    directory.forget();
    seedIncome({ sql: storage.sql, directory });
    for (const owed of takingBack) outbox.add(owed);
    await outbox.flush();
  },
};

/** One entity's books. */
export class Books extends DurableObject<Env> implements Owing {
  readonly #books: OpenBooks;
  readonly #trouble: Trouble;

  static {
    // RPC offers only what is on the prototype.
    for (const [name, method] of Object.entries(METHODS)) {
      Object.defineProperty(Books.prototype, name, {
        writable: true,
        async value(this: Books, ...args: unknown[]): Promise<unknown> {
          return Reflect.apply(method, undefined, [this.#books, ...args]);
        },
      });
    }
  }

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const { storage } = ctx;
    const { sql } = storage;
    const stores = createEvidence(env);
    migrate(storage, SCHEMA);
    installJournal(sql);
    storage.transactionSync(() => seedCategories(sql));
    storage.transactionSync(() => placeOldStatements(sql));
    this.#trouble = troubleOf(ctx, "books", () => stores.jobs);
    const directory = cacheDirectory(sql);
    storage.transactionSync(() => seedIncome({ sql, directory }));
    const outbox = createOutbox(storage, (owed: Owed) => deliver(stores, owed), this.#trouble, topicOf);
    const run = createTransactions(ctx, stores, directory, outbox);
    const findOutdated = outdatedFinder(sql, directory);
    const activeRevision = (): Promise<Revision> => env.AGENT.getByName(MAZDA).activeRevision(FIRST_WRAPPER);
    this.#books = {
      entity: ctx.id.name ?? "",
      storage,
      sql,
      clock: stores,
      directory,
      outbox,
      run,
      findOutdated,
      activeRevision,
    };
    this.#upgrade();
  }

  /** Small books are done as they open. Large ones go on from the alarm, and answer in between. */
  #upgrade(): void {
    if (!isUpgrading(this.#books.sql)) return;
    const failed = this.#books.run.post("books.upgraded", upgradeBatch);
    void this.ctx.storage.setAlarm(Date.now() + (failed ? UPGRADE_RETRY_MS : UPGRADE_PAUSE_MS));
  }

  async deliverOwed(): Promise<void> {
    await this.alarm();
    this.#trouble.check();
  }

  archive(call: ArchiveCall): Promise<unknown> {
    return serveArchive(this.ctx, SCHEMA, call);
  }

  override async alarm(): Promise<void> {
    await this.#books.outbox.flush();
    this.#upgrade();
  }
}
