import { distance } from "fastest-levenshtein";
import type { Vendor } from "../contracts/directory.ts";
import { isGeneric, nameWords, OUTLET_WORDS, TRADE_WORDS } from "./vendor-words.ts";
import { shapeOf, squash, wordsOf } from "./words.ts";

export type VendorMatch = { vendor_key: string; matched_by: "key" | "name" | "alias" | "prefix" | "fuzzy" };

/** One way to write a vendor: its name or an alias. */
type Spelling = { vendor_key: string; alias: boolean; literal: string; words: string[]; form: string };

export type VendorIndex = {
  byKey: ReadonlyMap<string, Vendor>;
  byForm: ReadonlyMap<string, Spelling[]>;
  /** By the name less its outlet words. */
  byStem: ReadonlyMap<string, Spelling[]>;
  /** By the first and by the last letters, one of which survives a single slip, so that no search reads every name. */
  byEnds: ReadonlyMap<string, Spelling[]>;
};

/** Anything longer is a sentence, and only its start is compared. */
const MAX_NAME_LENGTH = 200;
/** In a shorter word, one letter's difference is as likely another name as a slip. */
const MIN_SLIP_WORD = 8;
/** A name of two words or more, and this long, is not the start of another vendor's name by chance. */
const MIN_OPEN_PREFIX = 9;
const BRANCH_MARK = / [-–—|] |[(@#,]/;
const PLACE = /mall|plaza|square|street|road|avenue|tower|building|arena|stadium|shopping/;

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

/** The form in which names are compared: case, spaces, punctuation, store numbers and legal forms are ignored. */
export function normalizeVendor(name: string): string {
  return nameWords(name.slice(0, MAX_NAME_LENGTH)).join("");
}

/** A handle for people, not a unique key. It has no place for a sign, so a refund looks like its purchase. */
export function idLight(vendor_key: string, date: string, cents: number): string {
  const [year = "", month, day] = date.split("-");
  const amount = Math.abs(cents);
  return [vendor_key, month, day, year.slice(2), Math.floor(amount / 100), `${amount % 100}`.padStart(2, "0")].join(
    "_",
  );
}

function endsOf(form: string): string[] {
  const shape = shapeOf(form);
  return [`${shape.slice(0, 4)}>`, `<${shape.slice(-4)}`];
}

function spell(vendor_key: string, name: string, alias: boolean): Spelling {
  const start = name.slice(0, MAX_NAME_LENGTH);
  const words = nameWords(start);
  return { vendor_key, alias, literal: squash(start), words, form: words.join("") };
}

export function indexVendors(vendors: readonly Vendor[]): VendorIndex {
  const byForm = new Map<string, Spelling[]>();
  const byStem = new Map<string, Spelling[]>();
  const byEnds = new Map<string, Spelling[]>();
  const file = (map: Map<string, Spelling[]>, key: string, spelling: Spelling): void => {
    if (!map.get(key)?.push(spelling)) map.set(key, [spelling]);
  };
  for (const { vendor_key, name, aliases } of vendors) {
    for (const [place, written] of [name, ...aliases].entries()) {
      const spelling = spell(vendor_key, written, place > 0);
      if (spelling.form === "") continue;
      file(byForm, spelling.form, spelling);
      for (const end of endsOf(spelling.form)) file(byEnds, end, spelling);
      const stem = spelling.words.slice(0, spelling.words.findLastIndex((word) => !OUTLET_WORDS.has(word)) + 1);
      if (stem.length < spelling.words.length && !isGeneric(stem)) file(byStem, stem.join(""), spelling);
    }
  }
  return { byKey: new Map(vendors.map((vendor) => [vendor.vendor_key, vendor])), byForm, byStem, byEnds };
}

/** The one vendor that `printed` names. Null when none does, or when two fit equally well. */
export function matchVendor(index: VendorIndex, printed: string): VendorMatch | null {
  if (index.byKey.has(printed)) return { vendor_key: printed, matched_by: "key" };
  const query = spell("", printed, false);
  if (query.form === "") return null;
  const same = index.byForm.get(query.form) ?? [];
  // The letter-for-letter spelling comes first, so that two branches kept as two vendors stay apart.
  const literal = same.filter((spelling) => spelling.literal === query.literal);
  const closest = literal.length > 0 ? literal : same;
  const names = closest.filter((spelling) => !spelling.alias);
  if (names.length > 0) return only(names, "name");
  if (closest.length > 0) return only(closest, "alias");
  const begun = byPrefix(index, query, printed.slice(0, MAX_NAME_LENGTH));
  if (begun.length > 0) return only(begun, "prefix");
  const near = endsOf(query.form).flatMap((end) => index.byEnds.get(end) ?? []);
  return only(
    near.filter((known) => isSlip(known, query.form)),
    "fuzzy",
  );
}

function only(spellings: Spelling[], matched_by: VendorMatch["matched_by"]): VendorMatch | null {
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
      if (!boundaries.has(cut)) return cut >= 3 && rest.length >= 5 && isOutlet(rest);
      return isOutlet(rest) || (words.length > 1 && cut >= MIN_OPEN_PREFIX && !namesAnother(query.words, words, rest));
    });
    if (fits.length > 0) return fits;
  }
  return index.byStem.get(query.form) ?? [];
}

const OUTLET_RUN = new RegExp(`^(?:${[...OUTLET_WORDS].join("|")}){0,3}(?:\\d{3,}|(?<=[a-z])\\d+)?$`);

function isOutlet(rest: string): boolean {
  return OUTLET_RUN.test(rest);
}

/** "Green Valley Plumbing" and "Green Valley Mall" are not branches of "Green Valley". */
function namesAnother(printed: string[], known: string[], rest: string): boolean {
  const hasTrade = known.some((word) => TRADE_WORDS.has(word) && word !== "and");
  return !hasTrade || PLACE.test(rest) || printed.slice(known.length).some((word) => TRADE_WORDS.has(word));
}

function isSlip(known: Spelling, form: string): boolean {
  if (form.length < 5 || Math.abs(known.form.length - form.length) > 2) return false;
  if (shapeOf(known.form) === shapeOf(form)) return true;
  if (form.length < MIN_SLIP_WORD || distance(known.form, form) !== 1) return false;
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
