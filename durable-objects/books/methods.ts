// What the object's methods are made of. Each is a plain function of the open books and the caller's arguments.
import type { BookOperations } from "../../src/shared/books/contracts/books.ts";
import type { Edited } from "../../src/shared/books/contracts/editing.ts";
import type { Keyed } from "../../src/shared/core/idempotency.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import type { Revision } from "../../src/shared/loop/contracts/wrapper.ts";
import type { Outbox } from "../outbox.ts";
import type { Change } from "./change.ts";
import type { DirectoryCache } from "./directory/directory.ts";
import type { Owed } from "./owed.ts";
import type { outdatedFinder } from "./posting/readings.ts";
import type { Transactions } from "./transactions.ts";

export interface OpenBooks {
  entity: string;
  storage: DurableObjectStorage;
  sql: SqlStorage;
  clock: Clock;
  directory: DirectoryCache;
  outbox: Outbox<Owed>;
  run: Transactions;
  activeRevision(): Promise<Revision>;
  findOutdated: ReturnType<typeof outdatedFinder>;
}

export type Methods<Port> = {
  [Name in keyof Port]: Port[Name] extends (...args: infer Args) => Promise<infer Result>
    ? (books: OpenBooks, ...args: Args) => Result | Promise<Result>
    : never;
};

/** The operations that one file serves. `books.ts` does not compile while any is left out. */
export type Serving = Partial<Methods<BookOperations>>;

/** A person's change: one transaction, under this action in the history, which she can undo. */
export const edit =
  <Asked, Result extends object>(action: string, work: (change: Change, asked: Asked) => Result) =>
  ({ run }: OpenBooks, asked: Asked, actor: string, keyed?: Keyed | null): Edited<Result> =>
    run.edit(actor, action, (change) => work(change, asked), keyed);
