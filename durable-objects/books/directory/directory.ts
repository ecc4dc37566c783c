import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import type { Directory, Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import type { Guess } from "../../../src/shared/finance/contracts/guess.ts";
import { type Lesson, lessonsOfKind } from "../../../src/shared/finance/contracts/lessons.ts";
import type { KnownOrders } from "../../../src/shared/finance/contracts/readings.ts";
import { matchDescriptor } from "../../../src/shared/finance/descriptor/match.ts";
import {
  addToIndex,
  indexVendors,
  matchVendor,
  normalizeVendor,
  type VendorIndex,
  vendorKeyOf,
  vendorsOf,
  withLesson,
} from "../../../src/shared/finance/vendors.ts";
import { aliasOwner, lessonsWith, readLessons, subjectOf } from "../lessons/store.ts";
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
  /** The vendor whose own name this is. */
  named(name: string): Vendor | null;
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
  /** Call instead after storing a lesson on a new subject, or each new vendor would have all the others read again. */
  learn(lesson: Lesson): void;
  /** Kept apart, since any batch may add to it and the vendors' index is slow to build. */
  orders(): KnownOrders;
  forgetOrders(): void;
}

/** The directory with its indexes. They grow with it, but each `directory` stays as it was given out. */
interface Indexed {
  directory: Directory;
  /** The lessons that `directory` does not have yet. It is copied once for all of them, when it is next asked for. */
  learned: Lesson[];
  own: Map<string, Vendor>;
  /** The vendors' keys, by the form of their own names. */
  named: Map<string, string>;
  successors: Map<string, string>;
  leaves: Set<string | null>;
  categories: Map<string | null, Lesson<"category">[]>;
  flows: Map<string, Lesson<"flow">>;
  /** Slow to build, so only once it is asked for. */
  index?: VendorIndex;
  /** The same, of the payees that have a lesson and are no vendors. */
  taught?: VendorIndex;
}

function indexed(directory: Directory): Indexed {
  const { vendors, lessons, categories } = directory;
  return {
    directory,
    learned: [],
    own: new Map(vendors.map((vendor) => [vendor.vendor_key, vendor])),
    named: new Map(vendors.map(({ name, vendor_key }) => [normalizeVendor(name), vendor_key])),
    successors: new Map(lessonsOfKind(lessons, "merged_key").map(({ old_key, vendor_key }) => [old_key, vendor_key])),
    leaves: new Set(categories.map(({ key }) => key)),
    categories: Map.groupBy(lessonsOfKind(lessons, "category"), ({ vendor_key }) => vendor_key),
    flows: new Map(lessonsOfKind(lessons, "flow").map((lesson) => [subjectOf(lesson), lesson])),
  };
}

function taughtPayees(directory: Directory, own: Indexed["own"]): VendorIndex {
  const named = (directory.lessons ?? []).flatMap((lesson): [string, Vendor][] => {
    if (!("payee" in lesson) || !lesson.payee || own.has(lesson.vendor_key)) return [];
    return [[lesson.vendor_key, { vendor_key: lesson.vendor_key, name: lesson.payee, aliases: [], category: null }]];
  });
  return indexVendors([...new Map(named).values()]);
}

/** Adds a lesson on a new subject. False, with nothing done, for one that bears on others. */
function extend(sql: SqlStorage, known: Indexed, lesson: Lesson): boolean {
  if (lesson.kind !== "name" && lesson.kind !== "alias" && lesson.kind !== "category") return false;
  const { own, named, categories, index } = known;
  const { vendor_key } = lesson;
  const before = own.get(vendor_key);
  let after = before && withLesson(before, lesson, named);
  if (lesson.kind === "name") {
    if (lessonsWith(sql, { vendor_key }).length > 1 || aliasOwner(sql, lesson.name)) return false;
    after = { vendor_key, name: lesson.name, aliases: [], category: null };
    named.set(normalizeVendor(lesson.name), vendor_key);
  }
  if (lesson.kind === "category") categories.set(vendor_key, [...(categories.get(vendor_key) ?? []), lesson]);
  if (!after) known.taught = undefined;
  else own.set(vendor_key, after);
  if (after && index) addToIndex(index, after);
  known.learned.push(lesson);
  return true;
}

export function cacheDirectory(sql: SqlStorage): DirectoryCache {
  let cached: Indexed | undefined;

  let known: KnownOrders | undefined;

  function orders(): KnownOrders {
    known ??= readKnownOrders(sql);
    return known;
  }

  function forgetOrders(): void {
    known = undefined;
  }

  function current(): Indexed {
    cached ??= indexed(readDirectory(sql, { holdout: true }));
    return cached;
  }

  function get(): Directory {
    const known = current();
    const { directory, learned, own } = known;
    if (learned.length === 0) return directory;
    const lessons = [...(directory.lessons ?? []), ...learned.splice(0)];
    known.directory = { ...directory, vendors: [...own.values()], lessons };
    return known.directory;
  }

  function index(): VendorIndex {
    const known = current();
    known.index ??= indexVendors(get().vendors);
    return known.index;
  }

  function vendor(vendor_key: string | null): Vendor | null {
    if (vendor_key === null) return null;
    const { own, successors } = current();
    return own.get(vendor_key) ?? vendor(successors.get(vendor_key) ?? null);
  }

  const match = (printed: string | null): Vendor | null =>
    printed === null ? null : vendor(matchVendor(index(), printed)?.vendor_key ?? null);

  const byDescriptor = (description: string): Vendor | null =>
    vendor(matchDescriptor(index(), description)?.vendor_key ?? null);

  function payee(name: string, description: string | null): Vendor | null {
    const declared = vendor(vendorKeyOf(name)) ?? (get().vendors.length > 0 ? match(name) : null);
    if (declared) return declared;
    const known = current();
    known.taught ??= taughtPayees(get(), known.own);
    const { taught } = known;
    if (taught.byKey.size === 0) return null;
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
    isCategory: (key) => current().leaves.has(key),
    categoryLessons: (vendor_key) => current().categories.get(vendor_key) ?? [],
    flowLessons: () => current().flows,
    get,
    rules,
    modelGuess,
    vendor,
    payee,
    match,
    matchDescriptor: byDescriptor,
    forget,
    named: (name) => vendor(current().named.get(normalizeVendor(name)) ?? null),
    learn(lesson) {
      if (cached && !extend(sql, cached, lesson)) forget();
    },
    orders,
    forgetOrders,
  };
}
