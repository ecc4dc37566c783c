import { oncePer } from "../memo.ts";
import { file, only, type VendorIndex, type VendorMatch } from "../vendors.ts";
import { nameWords, squash } from "../words.ts";
import { type Descriptor, parseDescriptor } from "./reduce.ts";
import {
  COMMON_WORDS,
  isFiller,
  isTelling,
  isTrade,
  PROCESSORS,
  STATES,
  spelledOut,
  TOWN_ENDS,
  TOWN_STARTS,
} from "./vocabulary.ts";

type Name = { vendor_key: string; alias: boolean; words: string[]; form: string };

const MOST_WORDS = 5;
/** A shorter word, alone, is as likely a surname or the start of another name. */
const MIN_LONE_WORD = 6;
const MIN_PHRASE = 9;
/** A terminal's or a network's code, which a bank may put before the name. */
const MAX_CODE = 3;
/** What a merchant's own billing name runs on with. */
const COUNTRY = /^(.{7,}?)(?:usa|us|uk|inc|com).?$/;

const isDistinctive = ({ words, form }: Name): boolean =>
  !PROCESSORS.has(form) && words.some(isTelling) && form.length >= (words.length === 1 ? MIN_LONE_WORD : MIN_PHRASE);

/** Whether the words around a name make it part of another name, or of a town's. */
function belongsElsewhere(name: Name, before: string[], after: string[]): boolean {
  const [previous = "", next = ""] = [before.at(-1), after[0]];
  if (TOWN_STARTS.has(previous) || TOWN_ENDS.has(next)) return true;
  if (before.length > 0 && STATES.has(next)) return true;
  if (before.some((word) => word.length > MAX_CODE && !isFiller(word))) return true;
  if (before.some((word) => !isTelling(word) && !isFiller(word))) return true;
  return name.words.filter(isTelling).length < 2 && after.slice(0, 2).some(isTrade);
}

/**
 * The last resort: a distinctive known name that stands whole in the text, with nothing before it but the bank's
 * words and codes. The longest at the earliest place wins.
 */
function namesWithin(byForm: ReadonlyMap<string, Name[]>, words: string[]): Name[] {
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(words.length, start + MOST_WORDS); end > start; end--) {
      const form = words.slice(start, end).join("");
      const named = byForm.get(form) ?? byForm.get(COUNTRY.exec(form)?.[1] ?? "") ?? [];
      const fits = named.filter(
        (name) => isDistinctive(name) && !belongsElsewhere(name, words.slice(0, start), words.slice(end)),
      );
      if (fits.length > 0) return fits;
    }
  }
  return [];
}

/** Whether the words are a name of two words with its trade cut short, as in ORCHID FIT for Orchid Fitness. */
function cutsTrade({ words: [first, trade = "", ...more] }: Name, [word, cut = ""]: string[]): boolean {
  return (
    more.length === 0 && word === first && isTrade(trade) && cut.length >= 2 && !isTrade(cut) && trade.startsWith(cut)
  );
}

type Names = {
  byForm: Map<string, Name[]>;
  /** By every start of the name, from `MIN_START` letters. */
  byStart: Map<string, Name[]>;
  /** By the first consonants, which an abbreviation keeps. */
  byConsonants: Map<string, Name[]>;
  /** A statement repeats its merchants, so each is worked out once. */
  seen: Map<string, VendorMatch | null>;
  /** How many of the index's spellings are filed here. */
  filed: number;
};

const MIN_START = 3;
/** Fewer letters than this are not a name that the bank cut short, since its field is wider. */
const MIN_CUT = 10;
/** A full field runs into the town with no space, after about this many letters. */
const FULL_FIELD = 16;
/** A single word this long is rarely the first word of another business's name. */
const MIN_COINED = 7;
const MAX_SEEN = 20_000;
const SIDELINES = /^(?:gas|fuel|pharmacy|prime|trip|ride|cable|comm)$/;
/** The word after a star, which with the word before it may be a vendor of its own. */
const SERVICE = /^ ?\* ?(\p{L}+)(?![\p{L}\d])/u;
const TICKET = /^\D{0,6}\d{10}/;

const consonants = (form: string): string => form.slice(0, 1) + form.slice(1).replace(/[aeiouy]/g, "");
const wordsIn = (name: string): string[] => spelledOut(nameWords(name.replace(/\b(\w) ?& ?(\w)\b/g, "$1$2")));

const keptFor = oncePer(
  (_: VendorIndex): Names => ({
    byForm: new Map(),
    byStart: new Map(),
    byConsonants: new Map(),
    seen: new Map(),
    filed: 0,
  }),
);

function namesOf(index: VendorIndex): Names {
  const names = keptFor(index);
  if (names.filed === index.all.length) return names;
  for (const { vendor_key, written, alias } of index.all.slice(names.filed)) {
    // An alias may be a bank's whole text, whose date and card number will not come again.
    const reduced = alias && /[\d*]/.test(written) ? (parseDescriptor(written)?.merchant ?? []) : [];
    for (const text of [written, reduced].flat()) {
      const words = wordsIn(text.slice(0, 200).replace(/\.(?:com|org|net)$/i, ""));
      const entry = { vendor_key, alias, words, form: words.join("") };
      if (entry.form === "") continue;
      file(names.byForm, entry.form, entry);
      file(names.byConsonants, consonants(entry.form).slice(0, 3), entry);
      for (let cut = MIN_START; cut <= Math.min(entry.form.length, FULL_FIELD); cut++) {
        file(names.byStart, entry.form.slice(0, cut), entry);
      }
    }
  }
  names.filed = index.all.length;
  names.seen.clear();
  return names;
}

/** Whether `rest`, after a whole name, is only the bank's words or a branch, and not more of another name. */
function mayFollow({ words, form }: Name, rest: string[]): boolean {
  const more = rest.filter((word) => !isFiller(word));
  if (more.length === 0) return !words.every((word) => isTrade(word) || isFiller(word));
  // A chain's pumps and its other services are the chain, unless its name is an everyday word.
  if (words.some(isTelling) && more.every((word) => SIDELINES.test(word))) return true;
  if (words.length === 1 && (form.length < MIN_COINED || !isTelling(form))) return false;
  if (words.every(isTrade) || more.some((word) => isTrade(word) && !SIDELINES.test(word))) {
    return false;
  }
  if (words.length > 1) return words.some(isTelling) || (more.length === 1 && form.length >= 9);
  return !TOWN_ENDS.has(more[0] ?? "") && more.length <= (TOWN_STARTS.has(more[0] ?? "") ? 2 : 1);
}

/** The longest known name that the words begin with. */
function wholeNames(names: Names, words: string[]): Name[] {
  for (let count = words.length - 1; count > 0; count--) {
    const rest = words.slice(count);
    const fits = names.byForm.get(words.slice(0, count).join(""))?.filter((name) => mayFollow(name, rest));
    if (fits?.length) return fits;
  }
  return [];
}

/** The words of `name` after its first `letters`; null when that falls inside a word. */
function wordsAfter(name: Name, letters: number): string[] | null {
  let length = 0;
  const last = name.words.findIndex((word) => {
    length += word.length;
    return length >= letters;
  });
  return length === letters ? name.words.slice(last + 1) : null;
}

/** Known names that the bank cut short, or gave without their trade. */
function shortenedNames(names: Names, words: string[], tail: string): Name[] {
  const form = words.join("");
  const begun = names.byStart.get(form.slice(0, FULL_FIELD)) ?? [];
  const fits = begun.filter((name) => {
    if (!name.form.startsWith(form)) return isRunIntoTown(name, words);
    const rest = wordsAfter(name, form.length);
    if (rest === null) return form.length >= MIN_CUT && form.length > (name.words[0]?.length ?? 0) + 1;
    if (COMMON_WORDS.has(form)) return /^air(?:lines|ways)?$/.test(rest.join("")) && TICKET.test(tail);
    if (!words.some(isTelling))
      return words.length > 2 || (words.length === 2 && isTrade(words[1] ?? "") && rest.every(isTrade));
    return rest.every((word) => isTrade(word) || isFiller(word)) || (words.length > 1 && form.length >= MIN_CUT);
  });
  // Where the same words begin a second vendor's name, they settle nothing.
  const rivals = begun.filter((name) => name.form.startsWith(form) && wordsAfter(name, form.length) !== null);
  return fits.length > 0 && !COMMON_WORDS.has(form) ? [...fits, ...rivals] : fits;
}

function isRunIntoTown(name: Name, words: string[]): boolean {
  const form = words.join("");
  let shared = 0;
  while (shared < form.length && form[shared] === name.form[shared]) shared++;
  const last = words.at(-1) ?? "";
  const intoLast = shared - (form.length - last.length);
  return shared >= FULL_FIELD && intoLast >= 3 && last.length - intoLast >= 4;
}

/** Whether `short` is `word` with no vowels after its first few letters, as in PRNTNG and WHOLEFDS. */
export function isContraction(short: string, word: string): boolean {
  if (short.length >= word.length || short.length < 3) return false;
  let kept = 0;
  while (kept < short.length && short[kept] === word[kept]) kept++;
  const single = (letters: string): string => letters.replace(/(.)\1/g, "$1");
  const rest = short.slice(kept);
  return kept > 0 && rest.length >= 2 && single(rest) === single(word.slice(kept).replace(/[aeiouy]/g, ""));
}

/** Whether the words are the name's own, in order, some abbreviated or left out. */
function abbreviates(words: string[], name: Name): boolean {
  const form = words.join("");
  if (form.length >= 5 && isContraction(form, name.form)) return true;
  if (words.length < 2 || form.length < 7 || !name.words.some(isTelling)) return false;
  const skipped: string[] = [];
  let next = 0;
  let whole = 0;
  for (let place = 0; place < name.words.length; place++) {
    const [word = "", following = ""] = name.words.slice(place);
    const short = words[next] ?? "";
    const isCut = next > 0 && short.length >= 3 && word.startsWith(short) && !isTrade(short);
    if (short === word) whole++;
    if (short === word || isCut || isContraction(short, word)) next++;
    else if (isContraction(short, word + following) && short.length > word.length)
      [next, place] = [next + 1, place + 1];
    else if (place === 0) return false;
    else skipped.push(word);
  }
  if (!words.slice(next).every(isFiller) || next < 2) return false;
  return whole >= 3 || skipped.every((word) => /^(?:of|the|for)$/.test(word) || isFiller(word));
}

function exactly(same: readonly { vendor_key: string; alias: boolean }[]): VendorMatch | null {
  const own = same.filter(({ alias }) => !alias);
  const [first, ...others] = own.length > 0 ? own : same;
  if (!first || others.some(({ vendor_key }) => vendor_key !== first.vendor_key)) return null;
  return { vendor_key: first.vendor_key, matched_by: first.alias ? "alias" : "name" };
}

function resolve(names: Names, { merchant, with_town, tail, carrier }: Descriptor): VendorMatch | null {
  const words = wordsIn(merchant);
  const longer = with_town === merchant ? words : wordsIn(with_town);
  for (let count = longer.length; count >= words.length; count--) {
    const same = names.byForm.get((count === words.length ? words : longer.slice(0, count)).join(""));
    if (same) return exactly(same);
  }
  const shortened = shortenedNames(names, words, tail);
  const whole = shortened.length > 0 ? shortened : wholeNames(names, words);
  if (whole.length > 0) return only(whole, "prefix");
  const bare = words.slice(0, words.findLastIndex((word) => !isFiller(word)) + 1);
  const others = [bare.length < words.length ? bare : [], longer === words ? [] : longer.slice(0, -1)];
  const begun = others.flatMap((other) => shortenedNames(names, other, tail));
  if (begun.length > 0) return only(begun, "prefix");
  const near = names.byConsonants.get(consonants(words.join("")).slice(0, 3)) ?? [];
  const abbreviated = near.filter((name) => abbreviates(words, name));
  if (abbreviated.length > 0) return only(abbreviated, "fuzzy");
  const cut = (names.byStart.get(words.slice(0, 2).join("")) ?? []).filter((name) => cutsTrade(name, words));
  const within = cut.length > 0 ? cut : namesWithin(names.byForm, words);
  if (within.length > 0) return only(within, "fuzzy");
  return carrier === null ? null : exactly(names.byForm.get(squash(carrier)) ?? []);
}

/** The one known vendor that a bank's text names. Null when none does, or when two fit equally well. */
export function matchDescriptor(index: VendorIndex, description: string): VendorMatch | null {
  const literal = squash(description.slice(0, 300));
  const taught = index.byForm.get(literal)?.filter((spelling) => spelling.literal === literal);
  if (taught?.length) return exactly(taught);
  const descriptor = parseDescriptor(description);
  if (!descriptor) return null;
  const names = namesOf(index);
  const service = SERVICE.exec(descriptor.tail)?.[1];
  const joined = service && names.byForm.get(squash(descriptor.merchant + service));
  if (joined) return exactly(joined);
  const key = [descriptor.merchant, descriptor.with_town, descriptor.carrier, TICKET.test(descriptor.tail)].join("\n");
  const match = names.seen.has(key) ? names.seen.get(key) : resolve(names, descriptor);
  if (names.seen.size < MAX_SEEN) names.seen.set(key, match ?? null);
  // A platform that is not a known vendor itself may name one after its star.
  return (
    match ??
    (service ? only(namesWithin(names.byForm, wordsIn(service.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"))), "fuzzy") : null)
  );
}
