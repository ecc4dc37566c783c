import { isFiller, isTelling, isTrade, PROCESSORS, STATES, TOWN_ENDS, TOWN_STARTS } from "./vocabulary.ts";

export type Name = { vendor_key: string; alias: boolean; words: string[]; form: string };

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
export function namesWithin(byForm: ReadonlyMap<string, Name[]>, words: string[]): Name[] {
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
export function cutsTrade({ words: [first, trade = "", ...more] }: Name, [word, cut = ""]: string[]): boolean {
  return (
    more.length === 0 && word === first && isTrade(trade) && cut.length >= 2 && !isTrade(cut) && trade.startsWith(cut)
  );
}
