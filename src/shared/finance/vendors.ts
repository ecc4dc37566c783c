import { distance } from "fastest-levenshtein";
import { formatCents } from "../core/money.ts";
import type { Directory, Vendor } from "./contracts/directory.ts";
import type { Lesson } from "./contracts/lessons.ts";
import { isGeneric, nameWords, OUTLET_WORDS, SIDELINE_WORDS, shapeOf, squash, TRADE_WORDS, wordsOf } from "./words.ts";

/** A lower-case snake slug. */
export function vendorKeyOf(name: string): string {
  const words = wordsOf(name);
  const slug = words.flatMap((word) => word.match(/[a-z0-9]+/g) ?? []).join("_");
  if (slug !== "" && words.every((word) => /^[a-z0-9]+$/.test(word))) return slug;
  // Without the digest, every name in another script would share one key.
  let digest = 0x811c9dc5;
  for (const letter of words.join("") || name.trim()) {
    digest = Math.imul(digest ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  }
  return `${slug || "vendor"}_${(digest >>> 0).toString(36)}`;
}

/** A handle for people, not a unique key. It has no place for a sign, so a refund looks like its purchase. */
export function idLight(vendor_key: string, date: string, cents: number): string {
  const [year = "", month, day] = date.split("-");
  return [vendor_key, month, day, year.slice(2), formatCents(Math.abs(cents)).replace(".", "_")].join("_");
}

export type VendorMatch = { vendor_key: string; matched_by: "key" | "name" | "alias" | "prefix" | "fuzzy" };

/** One way to write a vendor: its name or an alias. */
type Spelling = { vendor_key: string; alias: boolean; literal: string; words: string[]; form: string };

export type Written = { vendor_key: string; written: string; alias: boolean };

export type VendorIndex = {
  byKey: Map<string, Vendor>;
  /** Every name and alias, in the order of filing. It only grows. */
  all: Written[];
  byForm: Map<string, Spelling[]>;
  /** By the name less its outlet words. */
  byStem: Map<string, Spelling[]>;
  /** By the name as a scan may confuse it. */
  byShape: Map<string, Spelling[]>;
  /** By each half of the name. One of them survives a single slip, so no search reads every name. */
  byHalf: Map<string, Spelling[]>;
};

/** Anything longer is a sentence, and only its start is compared. */
const MAX_NAME_LENGTH = 200;
/** In a shorter word, one letter's difference is as likely another name as a slip. */
const MIN_SLIP_WORD = 8;
/** A shorter name is initials, where "B5" and "BS" are two vendors. */
const MIN_SHAPE = 5;
/** A complete name this long is not the start of another vendor's name by chance. */
const MIN_OPEN_PREFIX = 9;
const BRANCH_MARK = / [-–—|] |[(@#]/;
const PLACE = /mall|plaza|square|street|road|avenue|tower|building|arena|stadium|shopping/;

/** The form in which names are compared: case, spaces, punctuation, store numbers and legal forms are ignored. */
export function normalizeVendor(name: string): string {
  return nameWords(name.slice(0, MAX_NAME_LENGTH)).join("");
}

/** The halves that `form` would have if its length were `length`. */
function halvesOf(form: string, length: number): string[] {
  const half = Math.floor(length / 2);
  return [`${length}>${form.slice(0, half)}`, `${length}<${form.slice(half - length)}`];
}

function spell(vendor_key: string, name: string, alias: boolean): Spelling {
  const start = name.slice(0, MAX_NAME_LENGTH);
  const words = nameWords(start);
  return { vendor_key, alias, literal: squash(start), words, form: words.join("") };
}

export function file<Item>(map: Map<string, Item[]>, key: string, item: Item): void {
  if (!map.get(key)?.push(item)) map.set(key, [item]);
}

/** Files a vendor, or the aliases that it has gained since it was last filed. */
export function addToIndex({ byKey, all, byForm, byStem, byShape, byHalf }: VendorIndex, vendor: Vendor): void {
  const { vendor_key, name, aliases } = vendor;
  const earlier = byKey.get(vendor_key);
  byKey.set(vendor_key, vendor);
  for (const [place, written] of [name, ...aliases].entries()) {
    if (earlier && written === (place === 0 ? earlier.name : earlier.aliases[place - 1])) continue;
    all.push({ vendor_key, written, alias: place > 0 });
    const spelling = spell(vendor_key, written, place > 0);
    if (spelling.form === "") continue;
    // Where a scan lost the spaces, "and", "the" and "Co" cannot be told from the name, so those forms are filed too.
    const forms = [spelling.form, spelling.literal, squash(written.replaceAll("&", "and"))];
    for (const form of new Set(forms)) file(byForm, form, spelling);
    if (spelling.form.length >= MIN_SHAPE) file(byShape, shapeOf(spelling.form), spelling);
    for (const half of halvesOf(spelling.form, spelling.form.length)) file(byHalf, half, spelling);
    for (let kept = 1; kept < spelling.words.length; kept++) {
      const stem = spelling.words.slice(0, kept);
      if (isOutlet(stem, spelling.words.slice(kept).join(""))) file(byStem, stem.join(""), spelling);
    }
  }
}

export function indexVendors(vendors: readonly Vendor[]): VendorIndex {
  const index: VendorIndex = {
    byKey: new Map(),
    all: [],
    byForm: new Map(),
    byStem: new Map(),
    byShape: new Map(),
    byHalf: new Map(),
  };
  for (const vendor of vendors) addToIndex(index, vendor);
  return index;
}

/** The one vendor that `printed` names. Null when none does, or when two fit equally well. */
export function matchVendor(index: VendorIndex, printed: string): VendorMatch | null {
  if (index.byKey.has(printed)) return { vendor_key: printed, matched_by: "key" };
  const query = spell("", printed, false);
  if (query.form === "") return null;
  const same = [query.form, query.literal, query.form.replace(/^the(?=.{8})/, "")].flatMap(
    (form) => index.byForm.get(form) ?? [],
  );
  // The letter-for-letter spelling comes first, so that two branches kept as two vendors stay apart.
  const literal = same.filter((spelling) => spelling.literal === query.literal);
  const closest = literal.length > 0 ? literal : same;
  const names = closest.filter((spelling) => !spelling.alias);
  if (names.length > 0) return only(names, "name");
  if (closest.length > 0) return only(closest, "alias");
  const begun = byPrefix(index, query, printed.slice(0, MAX_NAME_LENGTH));
  if (begun.length > 0) return only(begun, "prefix");
  return only(bySlip(index, query.form), "fuzzy");
}

/** The match, if all of these are one vendor's. */
export function only(spellings: { vendor_key: string }[], matched_by: VendorMatch["matched_by"]): VendorMatch | null {
  const vendor_key = spellings[0]?.vendor_key;
  if (vendor_key === undefined || spellings.some((other) => other.vendor_key !== vendor_key)) return null;
  return { vendor_key, matched_by };
}

/** The longest known name that `query` begins with, where the rest is only a branch or a kind of outlet. */
function byPrefix(index: VendorIndex, query: Spelling, printed: string): Spelling[] {
  const beforeBranch = normalizeVendor(printed.split(BRANCH_MARK, 1)[0] ?? "");
  const boundaries = new Set<number>();
  let length = 0;
  for (const word of query.words) {
    length += word.length;
    boundaries.add(length);
  }
  for (let cut = query.form.length - 1; cut >= 2; cut--) {
    const start = query.form.slice(0, cut);
    const rest = query.form.slice(cut);
    const fits = (index.byForm.get(start) ?? []).filter(({ words }) => {
      if (isGeneric(words)) return false;
      if (start === beforeBranch) return true;
      if (!boundaries.has(cut)) return cut >= 3 && rest.length >= 5 && isOutlet(words, rest);
      return isOutlet(words, rest) || (cut >= MIN_OPEN_PREFIX && isBranch(words, query.words.slice(words.length)));
    });
    if (fits.length > 0) return fits;
  }
  return index.byStem.get(query.form) ?? [];
}

const runOf = (words: string[]): RegExp => new RegExp(`^(?:${words.join("|")}){0,3}(?:\\d{3,}|(?<=[a-z])\\d+)?$`);
const OUTLET_RUN = runOf([...OUTLET_WORDS]);
const SIDELINE_RUN = runOf([...OUTLET_WORDS, ...SIDELINE_WORDS]);

/** Whether `rest`, after the name, says only what kind of outlet it is, or gives its number. */
function isOutlet(name: string[], rest: string): boolean {
  const form = name.join("");
  const isCoined = name.length > 1 || form.length >= 7 || !/[aeiouy]/.test(form);
  return (isCoined ? SIDELINE_RUN : OUTLET_RUN).test(rest) && !isGeneric(name);
}

/** A name that has said its trade is complete, so what follows is a town, unless it is another trade or a mall. */
function isBranch(name: string[], rest: string[]): boolean {
  const isComplete = name.length > 1 && TRADE_WORDS.has(name.at(-1) ?? "");
  return isComplete && !PLACE.test(rest.join("")) && !rest.some((word) => TRADE_WORDS.has(word));
}

function bySlip(index: VendorIndex, form: string): Spelling[] {
  const near = [-1, 0, 1]
    .flatMap((change) => (form.length < MIN_SLIP_WORD ? [] : halvesOf(form, form.length + change)))
    .flatMap((half) => index.byHalf.get(half)?.filter((known) => isSlip(known, form)) ?? []);
  return [...(index.byShape.get(shapeOf(form)) ?? []), ...near];
}

function isSlip(known: Spelling, form: string): boolean {
  if (distance(known.form, form) !== 1) return false;
  let at = 0;
  while (known.form[at] === form[at]) at++;
  const changed = `${known.form[at] ?? ""}${form[at] ?? ""}`;
  // Surnames differ by a vowel, and lodges, troops and districts by a digit.
  if (/\d/.test(changed) || (known.form.length === form.length && /^[aeiouy]{2}$/.test(changed))) return false;
  let end = 0;
  const word = known.words.find((each) => {
    end += each.length;
    return at < end;
  });
  if (word === undefined) return false;
  const shorter = word.length - Math.max(0, known.form.length - form.length);
  return shorter >= MIN_SLIP_WORD || (TRADE_WORDS.has(word) && word.length >= 5);
}

/**
 * Whether two printed names may be one vendor. Looser than `matchVendor`, because it only ever backs up an equal amount
 * on a near date.
 */
export function likeVendor(a: string, b: string): boolean {
  const [first, second] = [spell("", a, false), spell("", b, false)];
  if (first.form === "" || second.form === "") return false;
  return shapeOf(first.form) === shapeOf(second.form) || resembles(first, second) || resembles(second, first);
}

function resembles(part: Spelling, whole: Spelling): boolean {
  if (isGeneric(part.words)) return false;
  if (part.form.length >= 3 && whole.words[0] === part.form) return true;
  if (part.form.length >= 5 && (whole.form.startsWith(part.form) || whole.form.endsWith(part.form))) return true;
  // Shared trade words would make every "... Hardware Supplies" alike, so they earn no allowance.
  const telling = part.words.filter((word) => !isGeneric([word])).join("").length;
  return distance(shapeOf(part.form), shapeOf(whole.form)) <= Math.floor(telling / 6);
}

const indexes = new WeakMap<Directory, VendorIndex>();

/** Built once for a whole batch or search, not once for each receipt. */
export function vendorIndexOf(directory: Directory): VendorIndex {
  const index = indexes.get(directory) ?? indexVendors(directory.vendors);
  indexes.set(directory, index);
  return index;
}

/** The vendor with what this lesson says of it. An alias gives way to a vendor that has that very name. */
export function withLesson(vendor: Vendor, lesson: Lesson, names: { has(form: string): boolean }): Vendor {
  if (lesson.kind === "alias" && !names.has(normalizeVendor(lesson.alias)))
    return { ...vendor, aliases: [...vendor.aliases, lesson.alias] };
  if (lesson.kind === "category" && !lesson.wording && lesson.amount_cents === undefined)
    return { ...vendor, category: lesson.category };
  return vendor;
}

/** The vendors that the lessons add up to, oldest first. */
export function vendorsOf(known: Lesson[]): Vendor[] {
  const vendors = new Map<string, Vendor>();
  for (const lesson of known) {
    if (lesson.kind !== "name") continue;
    vendors.set(lesson.vendor_key, { vendor_key: lesson.vendor_key, name: lesson.name, aliases: [], category: null });
  }
  const names = new Set(vendors.values().map(({ name }) => normalizeVendor(name)));
  for (const lesson of known) {
    const vendor = "vendor_key" in lesson && vendors.get(lesson.vendor_key);
    if (vendor) vendors.set(vendor.vendor_key, withLesson(vendor, lesson, names));
  }
  return [...vendors.values()];
}
