// Each category's line of Form 990, and how it is shared. What a person says holds from a month on.

import { and, eq, gte } from "drizzle-orm";
import { shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Allocation, AllocationChange } from "../../../src/shared/books/contracts/reports.ts";
import { FORM_990_LINES, ONLY_CLASS, usualLine } from "../../../src/shared/books/form-990.ts";
import { daysOf } from "../../../src/shared/books/reconcile.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { type Category, FunctionalClass } from "../../../src/shared/finance/contracts/directory.ts";
import { announce, type Change, record } from "../change.ts";
import { leafKey, readLeaves } from "../directory/categories.ts";
import { guardDate, lastClosedWith } from "../editing/locks.ts";
import { dbOf } from "../query.ts";
import { allocations } from "../tables.ts";
import { WHOLE } from "./sums.ts";

type Stored = typeof allocations.$inferSelect;

/** The shares are in hundredths of a percent, and fundraising has the rest. */
export type Placed = Pick<Stored, "category" | "since"> & { line: string; program: number; management: number };

const LATEST = "9999-12";

function placedBy({ key, functional_class }: Category, said?: Stored): Placed {
  const usual = (of: FunctionalClass): number => (functional_class === of ? WHOLE : 0);
  const [program, management] = [
    said?.program ?? usual("program"),
    said?.management ?? usual("management_and_general"),
  ];
  return { category: key, since: said?.since ?? "", line: said?.line ?? usualLine(key), program, management };
}

const stored = (sql: SqlStorage): Stored[] => dbOf(sql).select().from(allocations).orderBy(allocations.since).all();

/** It gives the same object for all the months that are placed alike, and null for no category. */
export function allocator(sql: SqlStorage): (category: string | null, month: string) => Placed | null {
  const said = Map.groupBy(stored(sql), ({ category }) => category);
  const periods = new Map<string | null, Placed[]>(
    readLeaves(sql).map((leaf) => [
      leaf.key,
      [undefined, ...(said.get(leaf.key) ?? [])].map((each) => placedBy(leaf, each)),
    ]),
  );
  return (category, month) => periods.get(category)?.findLast(({ since }) => since <= month) ?? null;
}

function toAllocation(name: string, { category, since, line, program, management }: Placed): Allocation {
  const shares = {
    program: program / 100,
    management_and_general: management / 100,
    fundraising: (WHOLE - program - management) / 100,
  };
  return { category, name, line, line_name: FORM_990_LINES.get(line) ?? "", shares, from: since || null };
}

export function listAllocations(sql: SqlStorage): Allocation[] {
  const place = allocator(sql);
  return readLeaves(sql).map((leaf) => toAllocation(leaf.name, place(leaf.key, LATEST) ?? placedBy(leaf)));
}

function pointsOf(shares: AllocationChange["shares"]): Pick<Stored, "program" | "management"> {
  if (!shares) return { program: null, management: null };
  const points = FunctionalClass.options.map((key) => Math.round((shares[key] ?? 0) * 100));
  if (addUp(points) !== WHOLE)
    throw new Refusal(422, `The shares come to ${addUp(points) / 100}%, and must come to 100%.`);
  return { program: points[0] ?? 0, management: points[1] ?? 0 };
}

export function editAllocation(change: Change, label: string, { line, shares, from }: AllocationChange): Allocation {
  const { sql } = change;
  const leaves = readLeaves(sql);
  const category = leafKey(leaves, label);
  const leaf = leaves.find(({ key }) => key === category) as Category;
  if (line && !FORM_990_LINES.has(line))
    throw new Refusal(422, `Part IX has no line ${line}. Its lines are ${[...FORM_990_LINES.keys()].join(", ")}.`);
  const closed = lastClosedWith(sql, category);
  if (closed && from && from <= closed) guardDate(sql, closed);
  const since = from ?? (closed ? shift(daysOf(closed).to, 1).slice(0, 7) : "");

  const before = stored(sql).filter((each) => each.category === category);
  const said: Stored = {
    ...{ line: null, ...pointsOf(null), ...before.at(-1), category, since },
    ...(line !== undefined && { line }),
    ...(shares !== undefined && pointsOf(shares)),
  };
  const allocation = toAllocation(leaf.name, placedBy(leaf, said));
  const only = ONLY_CLASS[allocation.line];
  if (only && allocation.shares[only] !== 100)
    throw new Refusal(
      422,
      `Form 990 takes all of line ${allocation.line} as ${only}. Give it 100%, or choose another line.`,
    );

  if (record(change, "allocations", category, before, [...before.filter((each) => each.since < since), said])) {
    dbOf(sql)
      .delete(allocations)
      .where(and(eq(allocations.category, category), gte(allocations.since, since)))
      .run();
    dbOf(sql).insert(allocations).values(said).run();
  }
  const { program, management_and_general, fundraising } = allocation.shares;
  const summary = `Put ${leaf.name} on line ${allocation.line}, as ${program}% program, ${management_and_general}% management and ${fundraising}% fundraising${since && `, from ${since}`}.`;
  announce(change, category, summary, { allocation });
  return allocation;
}
