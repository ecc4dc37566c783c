import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import type { Directory, Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import type { Guess } from "../../../src/shared/finance/contracts/guess.ts";
import { type Lesson, lessonsOfKind } from "../../../src/shared/finance/contracts/lessons.ts";
import type { KnownOrders } from "../../../src/shared/finance/contracts/readings.ts";
import { matchDescriptor } from "../../../src/shared/finance/descriptor/match.ts";
import { oncePer } from "../../../src/shared/finance/memo.ts";
import {
  indexVendors,
  matchVendor,
  vendorIndexOf,
  vendorKeyOf,
  vendorsOf,
} from "../../../src/shared/finance/vendors.ts";
import { readLessons, subjectOf } from "../lessons/store.ts";
import { readKnownOrders } from "../posting/readings.ts";
import { columnsOf, select } from "../query.ts";
import { modelGuesses } from "../tables.ts";
import { readLeaves, readSuccessors } from "./categories.ts";
import { readSettings } from "./settings.ts";
import { readRules } from "./wrapper.ts";

export function readDirectory(sql: SqlStorage, which: { holdout: boolean }): Directory {
  const lessons = readLessons(sql, which);
  return {
    settings: readSettings(sql),
    vendors: vendorsOf(lessons),
    categories: readLeaves(sql),
    successors: readSuccessors(sql),
    lessons,
  };
}

/** The directory in memory, since every batch asks for it. */
export interface DirectoryCache {
  get(): Directory;
  /** The key of a vendor that was merged away gives the one that it became. */
  vendor(vendor_key: string | null): Vendor | null;
  /** The vendor that a printed name stands for. */
  match(printed: string | null): Vendor | null;
  /** The vendor that a bank's text names. */
  matchDescriptor(description: string): Vendor | null;
  /** The vendor, or else the payee with a lesson, that a clean name or the bank's text behind it stands for. */
  payee(name: string, description: string | null): Vendor | null;
  isCategory(key: string | null): boolean;
  categoryLessons(vendor_key: string | null): Lesson<"category">[];
  /** By their subjects. */
  flowLessons(): Map<string, Lesson<"flow">>;
  modelGuess(payee: string | null): Omit<Guess, "payee"> | undefined;
  /** The active wrapper's. */
  rules(): ContextRule[];
  /** Call after a write to anything that the directory holds, and after a rollback. */
  forget(): void;
  /** Kept apart, since any batch may add to it and the vendors' index is slow to build. */
  orders(): KnownOrders;
  forgetOrders(): void;
}

const vendorsByKey = oncePer(({ vendors, lessons }: Directory) => ({
  own: new Map(vendors.map((vendor) => [vendor.vendor_key, vendor])),
  successors: new Map(lessonsOfKind(lessons, "merged_key").map(({ old_key, vendor_key }) => [old_key, vendor_key])),
}));

/** The payees that have a lesson and are no vendors. */
const taughtPayees = oncePer((directory: Directory) => {
  const named = (directory.lessons ?? []).flatMap((lesson): [string, Vendor][] => {
    if (!("payee" in lesson) || !lesson.payee || vendorsByKey(directory).own.has(lesson.vendor_key)) return [];
    return [[lesson.vendor_key, { vendor_key: lesson.vendor_key, name: lesson.payee, aliases: [], category: null }]];
  });
  return indexVendors([...new Map(named).values()]);
});

const byScope = oncePer(({ lessons, categories }: Directory) => ({
  leaves: new Set<string | null>(categories.map(({ key }) => key)),
  categories: Map.groupBy(lessonsOfKind(lessons, "category"), ({ vendor_key }): string | null => vendor_key),
  flows: new Map(lessonsOfKind(lessons, "flow").map((lesson) => [subjectOf(lesson), lesson])),
}));

export function cacheDirectory(sql: SqlStorage): DirectoryCache {
  let cached: Directory | undefined;

  let known: KnownOrders | undefined;

  function orders(): KnownOrders {
    known ??= readKnownOrders(sql);
    return known;
  }

  function forgetOrders(): void {
    known = undefined;
  }

  function get(): Directory {
    cached ??= readDirectory(sql, { holdout: true });
    return cached;
  }

  function vendor(vendor_key: string | null): Vendor | null {
    if (vendor_key === null) return null;
    const { own, successors } = vendorsByKey(get());
    return own.get(vendor_key) ?? vendor(successors.get(vendor_key) ?? null);
  }

  const match = (printed: string | null): Vendor | null =>
    printed === null ? null : vendor(matchVendor(vendorIndexOf(get()), printed)?.vendor_key ?? null);

  const byDescriptor = (description: string): Vendor | null =>
    vendor(matchDescriptor(vendorIndexOf(get()), description)?.vendor_key ?? null);

  function payee(name: string, description: string | null): Vendor | null {
    const declared = vendor(vendorKeyOf(name)) ?? (get().vendors.length > 0 ? match(name) : null);
    const taught = taughtPayees(get());
    if (declared || taught.byKey.size === 0) return declared;
    const found = matchVendor(taught, name) ?? (description ? matchDescriptor(taught, description) : null);
    return taught.byKey.get(found?.vendor_key ?? "") ?? null;
  }

  let held: ContextRule[] | undefined;

  function rules(): ContextRule[] {
    held ??= readRules(sql);
    return held;
  }

  let answers: Map<string | null, Omit<Guess, "payee">> | undefined;

  function modelGuess(key: string | null): Omit<Guess, "payee"> | undefined {
    answers ??= new Map(
      select(sql, columnsOf(modelGuesses), "from _model_guesses where category is not null").map(
        ({ id, category, model }) => [id, { category, reason: { code: "model", evidence: model } }],
      ),
    );
    return answers.get(key);
  }

  function forget(): void {
    answers = undefined;
    cached = undefined;
    held = undefined;
    forgetOrders();
  }

  return {
    isCategory: (key) => byScope(get()).leaves.has(key),
    categoryLessons: (vendor_key) => byScope(get()).categories.get(vendor_key) ?? [],
    flowLessons: () => byScope(get()).flows,
    get,
    rules,
    modelGuess,
    vendor,
    payee,
    match,
    matchDescriptor: byDescriptor,
    forget,
    orders,
    forgetOrders,
  };
}
