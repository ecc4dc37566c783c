// A figure is a set of sums of lines. Its amount adds those sums, and its rows are those lines, so the two cannot differ.

import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import { byText } from "../../../src/shared/finance/matching/claims.ts";
import { jsonBatches } from "../query.ts";
import type { Line, Lines } from "./lines.ts";

/** What lines can be summed by, beside their currency. */
type Facets = Line & { month: string; inward: number };
const WITH_ZEROS = [..."123456789"].reduce((text, digit) => `replace(${text}, '${digit}', '0')`, "wording");
const COMPUTED: Partial<Record<keyof Facets, string>> = {
  month: "substr(date, 1, 7)",
  inward: "amount_cents > 0",
  // A bank numbers its rows, and each would be a sum of its own.
  wording: `iif(wording glob '*[1-9]*', ${WITH_ZEROS}, wording)`,
};

interface Grouping {
  lines: Lines;
  /** SQL that tells which sum a line is in. */
  key: string;
}

export interface Sum {
  grouping: Grouping;
  key: string;
  currency: string;
  count: number;
  cents: number;
}
export type SumBy<By extends keyof Facets> = Sum & Pick<Facets, By>;

/** A share of 100%, from one point to another, in hundredths of a percent. */
export type Share = [from: number, to: number];
export const WHOLE = 10_000;

/** Some sums, added or taken away. With a share, only that share of their total. */
export interface Term {
  sums: Sum[];
  sign: number;
  share?: Share;
}

export const plus = (sums: Sum[]): Term[] => [{ sums, sign: 1 }];
export const minus = (terms: Term[]): Term[] => terms.map((term) => ({ ...term, sign: -term.sign }));

const cut = (cents: number, point: number): number =>
  Math.sign(cents) * Number((BigInt(Math.abs(cents)) * BigInt(point) + BigInt(WHOLE / 2)) / BigInt(WHOLE));

/** The points are rounded, and not the shares, so shares that meet end to end leave no cent out. */
const shareOf = (cents: number, share?: Share): number => (share ? cut(cents, share[1]) - cut(cents, share[0]) : cents);

export const amountOf = (terms: Term[]): number =>
  addUp(terms.map(({ sums, sign, share }) => sign * shareOf(addUp(sums.map(({ cents }) => cents)), share)));

const MAX_KEPT_SUMS = 50_000;
const kept = new WeakMap<SqlStorage, { writes: unknown; size: number; sums: Map<string, Sum[]> }>();

/**
 * Reports share their sums, and a figure's rows need its report's again. So they are kept until SQLite has written
 * anything at all.
 */
export function sumsBy<By extends keyof Facets>(sql: SqlStorage, lines: Lines, ...by: By[]): SumBy<By>[] {
  const { writes } = sql.exec("select total_changes() as writes").one();
  const earlier = kept.get(sql);
  const memory =
    earlier && earlier.writes === writes && earlier.size < MAX_KEPT_SUMS
      ? earlier
      : { writes, size: 0, sums: new Map<string, Sum[]>() };
  kept.set(sql, memory);

  const asked = JSON.stringify([lines, by]);
  const known = memory.sums.get(asked);
  if (known) return known as SumBy<By>[];
  const facets = ["currency" as const, ...by].map((name) => [COMPUTED[name] ?? name, name]);
  const groups = facets.map(([expression]) => expression).join();
  const grouping = { lines, key: `json_array(${groups})` };
  const query = `select ${facets.map((facet) => facet.join(" as "))}, ${grouping.key} as key, count(*) as count,
    sum(amount_cents) as cents from (${lines.query}) group by ${groups}`;
  const sums = Array.from(sql.exec(query, ...lines.bindings), (row) => ({ ...row, grouping }) as unknown as SumBy<By>);
  memory.sums.set(asked, sums);
  memory.size += sums.length + 1;
  return sums;
}

const inOrder = (a: Line, b: Line): number => byText(a.date, b.date) || byText(a.id, b.id);

function firstLines(sql: SqlStorage, sums: Sum[], most: number): Line[] {
  const found = [...Map.groupBy(sums, ({ grouping }) => grouping)].flatMap(([{ lines, key }, own]) =>
    [...jsonBatches(own.map((sum) => sum.key))].flatMap((batch) => {
      const query = `select * from (${lines.query})
        where ${key} in (select value from json_each(?${lines.bindings.length + 1})) order by date, id limit ${most}`;
      return sql.exec<Line>(query, ...lines.bindings, batch).toArray();
    }),
  );
  return found.sort(inOrder).slice(0, most);
}

/** The oldest lines of a figure, each with what it adds. A share is cut from the running total, so rounding never builds up. */
export function linesOf(sql: SqlStorage, terms: Term[], most: number): Line[] {
  const lines = terms.flatMap(({ sums, sign, share }) => {
    let total = 0;
    return firstLines(sql, sums, most).map((line) => {
      const before = total;
      total += line.amount_cents;
      return { ...line, amount_cents: 0 + sign * (shareOf(total, share) - shareOf(before, share)) };
    });
  });
  return lines.sort(inOrder).slice(0, most);
}

export const ALL_DAYS: Days = { from: "0200-01-01", to: "9998-12-31" };
