import { createContext, useContext } from "hono/jsx";
import type { App } from "../../../src/shared/app.ts";
import type { Account } from "../../../src/shared/books/contracts/accounts.ts";
import type { Books } from "../../../src/shared/books/contracts/books.ts";
import { DEFAULT_ENTITY } from "../../../src/shared/books/contracts/entities.ts";
import { listAccounts } from "../../../src/shared/books/operations/accounts.ts";
import {
  type Addressed,
  allows,
  type Operation,
  type Output,
  type Target,
} from "../../../src/shared/core/operation.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import { answerOf } from "../serve.ts";

export type Query = Record<string, string | number | null | undefined>;

/** One request for a page. */
export interface Visit {
  services: App;
  caller: Caller;
  entity: string;
  books: Books;
  /** What an operation gives this caller, for this entity's books. */
  read<Op extends Operation>(op: Op, ...address: Addressed<Op>): Promise<Output<Op>>;
  /** A path that stays in this entity's books. */
  href(path: string, query?: Query): string;
  /** Whether the caller's role allows it. */
  may(to: Operation | Target): boolean;
}

export const visitOf = (services: App, caller: Caller, entity: string): Visit => ({
  services,
  caller,
  entity,
  books: services.books(entity),
  read: (op, ...[address]) => answerOf(services, caller, op, { entity, ...address }),
  href(path, query = {}) {
    const given = Object.entries<Query[string]>({ entity: entity === DEFAULT_ENTITY ? null : entity, ...query });
    const search = new URLSearchParams(
      given.flatMap(([name, value]) => (value || value === 0 ? [[name, String(value)]] : [])),
    );
    return search.size > 0 ? `${path}${path.includes("?") ? "&" : "?"}${search}` : path;
  },
  may: (to) => allows("url" in to ? to.operation : to, caller.role),
});

export const VisitContext = createContext<Visit | null>(null);

export function useVisit(): Visit {
  const visit = useContext(VisitContext);
  if (!visit) throw new Error("This part of a page was rendered outside a visit.");
  return visit;
}

/** A path whose variable parts stay one segment each. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

export const accountsOf = async ({ read }: Visit): Promise<Account[]> =>
  (await read(listAccounts, { limit: 500 })).items;
