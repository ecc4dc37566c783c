import { COMMON_WORDS, isFiller } from "../descriptor/vocabulary.ts";
import { file } from "../vendors.ts";
import { wordSet, wordsOf } from "../words.ts";
import { phrasesIn } from "./keywords.ts";
import { signsOf, TRADES, type Trade } from "./trades.ts";

/** `word` is spelt out. `end` is the place after it among the name's words. A sign that is not `sure` is a hint. */
export type TradeSign = { trade: Trade; word: string; sure: boolean; end: number };
type Entry = Omit<TradeSign, "end">;

/** Banks' short forms that neither a cut nor dropped vowels explain safely. */
const SHORT_FORMS = new Map(
  `hdw:hardware hdwe:hardware hdwr:hardware hrdwr:hardware mkt:market mrkt:market ins:insurance insur:insurance mut:mutual
  elec:electric elect:electric pwr:power wtr:water swr:sewer util:utility utils:utilities enrgy:energy plbg:plumbing
  plmb:plumbing htg:heating const:construction constr:construction maint:maintenance lbr:lumber bldg:building sply:supply
  sup:supply svc:service svcs:services srvc:service chg:charge chrg:charge mgmt:management mgt:management prop:property
  ctr:center cntr:center assn:association assoc:association comm:communications pharm:pharmacy phcy:pharmacy groc:grocery
  fds:foods rstrnt:restaurant restaur:restaurant prtg:printing ofc:office acctg:accounting atty:attorney pkg:parking
  conf:conference equip:equipment furn:furniture auth:authority dist:district rev:revenue
  merch:merchant bnkcd:bankcard muni:municipal paymnt:payment pymt:payment pmt:payment`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

export const spellOut = (word: string): string => SHORT_FORMS.get(word) ?? word;

/** Before one of these, a trade word is part of an address: Market Street. */
const PLACES = wordSet("street st road rd avenue ave square lane hill creek");

const MIN_CUT = 4;
/** A shorter word is inside too many others by chance. */
const MIN_JOINED = 5;
/** The narrowest field, an ACH entry's, keeps 16 characters, and the last may be a space. */
const FULL_FIELD = 15;

export const skeleton = (word: string): string =>
  word[0] +
  word
    .slice(1)
    .replace(/[aeiou]/g, "")
    .replace(/(.)\1/g, "$1");

function indexWords(): { byForm: Map<string, Entry>; byStart: Map<string, Entry[]>; bySkeleton: Map<string, Entry[]> } {
  const index = { byForm: new Map(), byStart: new Map(), bySkeleton: new Map() };
  for (const column of ["hints", "words"] as const) {
    for (const [sign, trade] of signsOf(column)) {
      const entry = { trade, word: sign.replaceAll("-", " "), sure: column === "words" };
      const form = sign.replaceAll("-", "");
      index.byForm.set(form, entry);
      if (sign !== form) continue;
      for (let cut = MIN_CUT; cut < form.length && entry.sure; cut++) file(index.byStart, form.slice(0, cut), entry);
      file(index.bySkeleton, skeleton(form), entry);
    }
  }
  return index;
}

let index: ReturnType<typeof indexWords> | undefined;

const agreed = (entries: Entry[] = []): Entry | undefined =>
  entries.every(({ trade }) => TRADES[trade].category === TRADES[entries[0]?.trade ?? trade].category)
    ? entries[0]
    : undefined;

/** A trade word that a bank has cut short, stripped of its vowels, or run into the name. */
function mangled(word: string, mayBeCut: boolean): Entry | undefined {
  index ??= indexWords();
  const cut = mayBeCut ? agreed(index.byStart.get(word)) : undefined;
  if (cut) return cut;
  if (word.length >= MIN_CUT && !/.[aeiou]/.test(word)) return agreed(index.bySkeleton.get(skeleton(word)));
  for (let start = MIN_CUT; start <= word.length - MIN_JOINED; start++) {
    const joined = index.byForm.get(word.slice(start));
    if (joined && (joined.sure || word.length - start > MIN_JOINED)) return joined;
  }
  return undefined;
}

/**
 * The trade that a name shows. A sure word beats a hint, and then the last wins, since English puts the trade last:
 * Bakery Square Insurance. Only in a bank's text may a word be mangled.
 */
export function tradeInName(name: string, { byBank }: { byBank: boolean }): TradeSign | null {
  index ??= indexWords();
  const words = wordsOf(name).map(spellOut);
  let best: TradeSign | null = null;
  for (const { form, end } of phrasesIn(words)) {
    const entry =
      index.byForm.get(form) ?? (form.length > 3 ? index.byForm.get(form.replace(/(?<=ch)es$|s$/, "")) : undefined);
    if (!entry || PLACES.has(words[end] ?? "")) continue;
    const isEqual = entry.sure === best?.sure || best?.trade === "other";
    if (!best || (isEqual ? end > best.end : entry.sure)) best = { ...entry, end };
  }
  if (best?.sure || !byBank) return best;
  for (let end = words.length; end > (best?.end ?? 0); end--) {
    const word = words[end - 1] ?? "";
    const mayBeCut = end === words.length && end > 1 && name.length >= FULL_FIELD && !COMMON_WORDS.has(word);
    const entry = isFiller(word) ? undefined : mangled(word, mayBeCut);
    if (entry) return { ...entry, sure: false, end };
  }
  return best;
}
