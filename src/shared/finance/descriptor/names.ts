import { nameWords, shapeOf, wordsOf } from "../words.ts";
import { isContraction } from "./match.ts";
import { parseDescriptor } from "./reduce.ts";
import { isFiller, isTelling, isTrade, PROCESSORS, spelledOut } from "./vocabulary.ts";

/** Letters in common, at the start of a word or a name, that chance does not explain. */
const MIN_SHARED = 5;
const MIN_ABBREVIATED = 8;

/** The first letters of a name's first three words, by which a bank may know it. Null for a shorter name. */
export function initialsOf(name: string | null): string | null {
  const words = wordsOf((name ?? "").slice(0, 200)).filter((word) => !["of", "the", "and"].includes(word));
  return words.length < 3
    ? null
    : words
        .slice(0, 3)
        .map((word) => word[0])
        .join("");
}

function agree(bank: string[], printed: string[]): boolean {
  const [ours, theirs] = [bank.join(""), printed.join("")];
  if (ours === "" || theirs === "") return false;
  if (shapeOf(ours) === shapeOf(theirs) || isContraction(ours, theirs)) return true;
  const begins = (words: string[], other: string[]): boolean => {
    const form = words.join("");
    const isWhole = other.some((_, place) => other.slice(0, place + 1).join("") === form);
    return isWhole || (form.length > MIN_SHARED && other.join("").startsWith(form));
  };
  if (begins(bank, printed) || begins(printed, bank)) return true;
  if (bank.length > 1 && printed.length > 1 && ours.slice(0, 9) === theirs.slice(0, 9)) {
    if (bank[0] !== printed[0] || bank[1]?.slice(0, 3) === printed[1]?.slice(0, 3)) return true;
  }
  const initials = printed.filter((word) => word !== "of").map((word) => word[0]);
  if (initials.length >= 3 && bank[0] === initials.join("")) return true;
  const isIn = (words: string[], other: string[], form: string): boolean =>
    words.some((word, place) => {
      if (!isTelling(word) || /^\d+$/.test(word)) return false;
      if (word.length < 4) return word.length === 3 && place === 0 && other[0] === word;
      if (other.some((each) => each === word || (word.length >= MIN_SHARED && isContraction(word, each)))) return true;
      return word.length >= MIN_SHARED && (form.startsWith(word) || (word.length > 6 && form.includes(word)));
    });
  return isIn(bank, printed, theirs) || isIn(printed, bank, ours);
}

/** Whether `short` is the word, or its first letter and some of the others in their order. */
function shortens(short: string, word: string): boolean {
  if (short === word || short.length < 2 || short[0] !== word[0]) return short === word;
  let next = 0;
  for (const letter of word) if (letter === short[next]) next++;
  return next === short.length;
}

/** The name, or its first few words, anywhere in the text: the bank's own words before it need not be known. */
function standsIn(text: string[], printed: string[], most: number): boolean {
  const name = printed.filter((word) => word !== "of").slice(0, most);
  const words = text.filter((word) => word !== "of");
  const form = name.join("");
  if (form.length < MIN_SHARED - 1 || name.every((word) => PROCESSORS.has(word) || isFiller(word))) return false;
  if (words.includes(form)) return name.length > 1 || isTelling(form);
  return words.some((_, start) => {
    const run = words.slice(start, start + name.length);
    const isShortened = name.length > 1 && name.every((word, at) => shortens(run[at] ?? "", word));
    return isShortened && run.join("").length >= MIN_ABBREVIATED;
  });
}

/**
 * Whether a bank's text names the vendor printed on a receipt. Looser than `matchDescriptor`, because it only ever backs
 * up an equal amount on a near date. A check, cash and a bare processor name nobody.
 */
export function descriptorNames(description: string, printedVendor: string): "yes" | "no" | "unknown" {
  const descriptor = parseDescriptor(description);
  const printed = spelledOut(nameWords(printedVendor.slice(0, 200)));
  const text = spelledOut(nameWords(description.slice(0, 300)));
  // Two words are enough where the second is a trade: after a town's name, a bank prints the state.
  if (
    standsIn(text, printed, 3) ||
    (isTrade(printed[1] ?? "") && isTelling(printed[0] ?? "") && standsIn(text, printed, 2))
  )
    return "yes";
  if (descriptor && wordsOf(descriptor.merchant)[0] === initialsOf(printedVendor)) return "yes";
  if (!descriptor || printed.length === 0) return "unknown";
  const { merchant, with_town, tail, carrier } = descriptor;
  // A platform names its seller after a star, and the receipt may be the seller's.
  const seller = /^ ?\*/.test(tail) ? parseDescriptor(tail)?.merchant : null;
  const readings = [merchant, seller, carrier].map((text) => (text ? spelledOut(nameWords(text)) : []));
  if (readings.some((words) => agree(words, printed))) return "yes";
  if (nameWords(with_town).join("").startsWith(printed.join("")) && printed.length > 1) return "yes";
  const isBare = readings.flat().every((word) => PROCESSORS.has(word) || isFiller(word) || word === "app");
  return isBare ? "unknown" : "no";
}
