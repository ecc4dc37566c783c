import { createContext, useContext } from "hono/jsx";
import type { App } from "../../../src/shared/app.ts";
import type { Account } from "../../../src/shared/books/contracts/accounts.ts";
import type { Books } from "../../../src/shared/books/contracts/books.ts";
import { DEFAULT_ENTITY } from "../../../src/shared/books/contracts/entities.ts";
import { allows, type Operation, type Target } from "../../../src/shared/core/operation.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import { declared } from "../router.ts";

export type Query = Record<string, string | number | null | undefined>;

/** One request for a page. */
export interface Visit {
  services: App;
  caller: Caller;
  entity: string;
  books: Books;
  /** A path that stays in this entity's books. */
  href(path: string, query?: Query): string;
  /** Whether the caller's role allows it. */
  may(to: Operation | Target): boolean;
  mayOpen(page: string): boolean;
}

export const visitOf = (services: App, caller: Caller, entity: string): Visit => ({
  services,
  caller,
  entity,
  books: services.books(entity),
  href(path, query = {}) {
    const given = Object.entries<Query[string]>({ entity: entity === DEFAULT_ENTITY ? null : entity, ...query });
    const search = new URLSearchParams(
      given.flatMap(([name, value]) => (value || value === 0 ? [[name, String(value)]] : [])),
    );
    return search.size > 0 ? `${path}${path.includes("?") ? "&" : "?"}${search}` : path;
  },
  may: (to) => allows("url" in to ? to.operation : to, caller.role),
  mayOpen(page) {
    const operation = declared.get(`GET ${page}`);
    return operation !== undefined && allows(operation, caller.role);
  },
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

export const accountsOf = async ({ books }: Visit): Promise<Account[]> => (await books.accounts({ limit: 500 })).items;
