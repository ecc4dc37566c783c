const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const LARGE: Record<string, number> = { thousand: 1e3, million: 1e6, billion: 1e9 };

/** What the books count. */
export const COUNTED =
  "(?:[a-z]{3,16} )?(?:expense|receipt|transaction|purchase|payment|charge|deposit|invoice|vendor|document|row|item|refund|exception|donation)s?\\b";

const WORD = `(?:${[...SMALL, ...TENS, "hundred", ...Object.keys(LARGE)].join("|")})\\b`;
const SPELLED = new RegExp(
  `(?<!\\d ?)\\b(?:a (?=hundred|thousand|million))?${WORD}(?:(?:(?<=hundred|thousand) and |[ -])${WORD}){0,12}`,
  "gi",
);
const UNIT = /^ (?:dollar|euro|pound|buck|cent|per ?cent)s?\b/i;
const WITH_CENTS = /(?<=\d) (dollars?|euros?|bucks?)(?:,| and)? (\d\d?) cents?\b/gi;
const COUNT = new RegExp(`^ ${COUNTED}`, "i");

function numberOf(words: string[]): number {
  let [total, group] = [0, 0];
  for (const word of words) {
    const large = LARGE[word];
    if (large) [total, group] = [total + (group || 1) * large, 0];
    else if (word === "hundred") group = (group || 1) * 100;
    else group += TENS.includes(word) ? (TENS.indexOf(word) + 2) * 10 : Math.max(SMALL.indexOf(word), 0);
  }
  return total + group;
}

/** A small number that counts nothing of the books, as in "two ways", is only a word. */
const wordsToDigits = (text: string): string =>
  text.replace(SPELLED, (words: string, at: number) => {
    const value = numberOf(words.toLowerCase().split(/[ -]/));
    const after = text.slice(at + words.length, at + words.length + 40);
    return value >= 20 || UNIT.test(after) || (value > 1 && COUNT.test(after)) ? String(value) : words;
  });

/** Spelled-out figures as digits. "Five dollars and two cents" is one figure. */
export const inDigits = (text: string): string =>
  wordsToDigits(text).replace(WITH_CENTS, (_, unit: string, cents: string) => `.${cents.padStart(2, "0")} ${unit}`);
