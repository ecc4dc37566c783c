import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import type { Directory, Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import type { KnownOrders } from "../../../src/shared/finance/contracts/readings.ts";
import { matchDescriptor } from "../../../src/shared/finance/descriptor/match.ts";
import { indexVendors, matchVendor, vendorsOf } from "../../../src/shared/finance/vendors.ts";
import { inForce, readLessons } from "../lessons/store.ts";
import { readKnownOrders } from "../posting/readings.ts";
import { readLeaves } from "./categories.ts";
import { readSettings } from "./settings.ts";
import { readRules } from "./wrapper.ts";

export function readDirectory(sql: SqlStorage, which: { holdout: boolean }): Directory {
  const lessons = readLessons(sql, which);
  return { settings: readSettings(sql), vendors: vendorsOf(lessons), categories: readLeaves(sql), lessons };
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
  /** The active wrapper's. */
  rules(): ContextRule[];
  /** Call after a write to anything that the directory holds, and after a rollback. */
  forget(): void;
  /** Kept apart, since any batch may add to it and the vendors' index is slow to build. */
  orders(): KnownOrders;
  forgetOrders(): void;
}

export function cacheDirectory(sql: SqlStorage): DirectoryCache {
  let cached: { directory?: Directory; byKey?: Map<string, Vendor>; index?: ReturnType<typeof indexVendors> } = {};

  let known: KnownOrders | undefined;

  function orders(): KnownOrders {
    known ??= readKnownOrders(sql);
    return known;
  }

  function forgetOrders(): void {
    known = undefined;
  }

  function get(): Directory {
    cached.directory ??= readDirectory(sql, { holdout: true });
    return cached.directory;
  }

  function vendor(vendor_key: string | null): Vendor | null {
    if (vendor_key === null) return null;
    cached.byKey ??= new Map(get().vendors.map((known) => [known.vendor_key, known]));
    return cached.byKey.get(vendor_key) ?? vendor(inForce(sql, "merged_key", vendor_key)?.vendor_key ?? null);
  }

  function match(printed: string | null): Vendor | null {
    if (printed === null) return null;
    cached.index ??= indexVendors(get().vendors);
    return vendor(matchVendor(cached.index, printed)?.vendor_key ?? null);
  }

  function byDescriptor(description: string): Vendor | null {
    cached.index ??= indexVendors(get().vendors);
    return vendor(matchDescriptor(cached.index, description)?.vendor_key ?? null);
  }

  let held: ContextRule[] | undefined;

  function rules(): ContextRule[] {
    held ??= readRules(sql);
    return held;
  }

  function forget(): void {
    cached = {};
    held = undefined;
    forgetOrders();
  }

  return { get, rules, vendor, match, matchDescriptor: byDescriptor, forget, orders, forgetOrders };
}
