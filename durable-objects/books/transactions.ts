// How work on the books becomes one recorded transaction, and what a caller is told of it.
import type { Edited } from "../../src/shared/books/contracts/editing.ts";
import type { Refused, RowsPosted } from "../../src/shared/books/contracts/postings.ts";
import type { Keyed } from "../../src/shared/core/idempotency.ts";
import { isRefusal } from "../../src/shared/core/refusal.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import type { Outbox } from "../outbox.ts";
import { type Change, hasChanged, INTAKE } from "./change.ts";
import type { DirectoryCache } from "./directory/directory.ts";
import { wakeActions } from "./editing/actions.ts";
import { recorded } from "./history/history.ts";
import { once } from "./idempotency.ts";
import { oweCases } from "./learning/cases.ts";
import { decidePostponed, postponing } from "./matching/postponing.ts";
import type { Owed } from "./owed.ts";
import { displacedBy, watchReferences } from "./posting/displacements.ts";
import { outdateSnapshot } from "./reports/snapshots.ts";

type Work<Result> = (change: Change) => Result;

export interface Transactions {
  /** Posts a document. If that fails, the document is held and nothing of it stays, so that its batch goes on. */
  post<Result>(action: string, work: Work<Result>): Result | Refused;
  /** The same for each of a batch, in one transaction. */
  postEach<Item, Result>(
    action: string,
    items: Item[],
    work: (change: Change, item: Item) => Result,
  ): (Result | Refused)[];
  /** The same for a document of rows, with the references that it displaced. */
  postRows(action: string, document_id: string, work: Work<void>): RowsPosted;
  /** Commits, then delivers what the change owes to the other stores. */
  commit<Result>(actor: string, action: string, work: Work<Result>): Promise<Result>;
  /** The same, with the `change_id` by which a person can undo it. */
  edit<Result extends object>(actor: string, action: string, work: Work<Result>, keyed?: Keyed | null): Edited<Result>;
}

function heldFor(error: unknown): Refused {
  if (isRefusal(error)) return { result: "held", reason: error.message };
  console.error(error);
  return {
    result: "held",
    reason: "The books could not take this document. The server's log has the cause.",
    crashed: true,
  };
}

export function createTransactions(
  { id, storage }: DurableObjectState,
  clock: Clock,
  directory: DirectoryCache,
  outbox: Outbox<Owed>,
): Transactions {
  function atomically<Result>(step: () => Result): Result {
    try {
      return storage.transactionSync(step);
    } catch (error) {
      // The cache may hold what the rollback has just undone.
      directory.forget();
      throw error;
    }
  }

  function transact<Result>(actor: string, action: string, work: Work<Result>): Result {
    const change: Change = {
      id: clock.newId("chg"),
      at: clock.now().toISOString(),
      actor,
      action,
      entity: id.name ?? null,
      sql: storage.sql,
      directory,
      newId: clock.newId,
      owe: outbox.add,
      savepoint: atomically,
    };
    return atomically(() => {
      outdateSnapshot(storage.sql);
      const result = recorded(change, work);
      wakeActions(change);
      if (actor !== INTAKE) oweCases(change);
      return result;
    });
  }

  async function commit<Result>(actor: string, action: string, work: Work<Result>): Promise<Result> {
    const result = transact(actor, action, work);
    await outbox.flush();
    return result;
  }

  function post<Result>(action: string, work: Work<Result>): Result | Refused {
    try {
      return transact(INTAKE, action, work);
    } catch (error) {
      return heldFor(error);
    }
  }

  function postEach<Item, Result>(
    action: string,
    items: Item[],
    work: (change: Change, item: Item) => Result,
  ): (Result | Refused)[] {
    const oneByOne = (): (Result | Refused)[] => items.map((item) => post(action, (change) => work(change, item)));
    function together(): (Result | Refused)[] {
      const postponed = new Set<string>();
      const results = items.map((item) =>
        post(action, (change) => postponing(change, postponed, () => work(change, item))),
      );
      if (postponed.size > 0) transact(INTAKE, "repayments.matched", (change) => decidePostponed(change, postponed));
      return results;
    }
    try {
      return atomically(items.length > 1 ? together : oneByOne);
    } catch {
      // As when a repayment would change a closed month. Only the document at fault is to be held.
      return atomically(oneByOne);
    }
  }

  return {
    commit,
    post,
    postEach,
    postRows: (action, document_id, work) =>
      post(action, (change): RowsPosted => {
        const earlier = watchReferences(change);
        work(change);
        return { result: "posted", displaced: displacedBy(change.sql, document_id, earlier) };
      }),
    edit: (actor, action, work, keyed) =>
      commit(actor, action, (change) =>
        once(change.sql, keyed, () => ({ ...work(change), change_id: hasChanged(change) ? change.id : null })),
      ),
  };
}
