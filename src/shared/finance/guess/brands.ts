import { brandTable } from "#brand-table";
import { COMMON_WORDS, isFiller, isTelling, spelledOut } from "../descriptor/vocabulary.ts";
import { LEGAL_WORDS, wordsOf } from "../words.ts";
import { COMPANIES } from "./companies.ts";
import { skeleton, tradeInName } from "./trade-words.ts";
import { TRADES, type Trade } from "./trades.ts";

/** One that is not `sure` is a chain's word with others after it, which may be its town or make it another name. */
export type Brand = { name: string; trade: Trade; sure: boolean };
/** A name is `open` if it is still the brand's with a town or a product after it. */
type Spelling = Omit<Brand, "sure"> & { form: string; open: boolean };
type Index = Record<"byForm" | "bySkeleton", Map<string, Spelling>> & { byStart: Map<string, Spelling | null> };

/** One word of this length, in the list that was chosen for it, begins no other business's name. */
const MIN_COINED = 7;
const MIN_PHRASE = 8;
/** A map's brand of fewer letters is as likely somebody's initials. */
const MIN_MAPPED = 4;
/** From this many letters, the start of one brand's name is that name cut short. */
const MIN_CUT = 12;
const MIN_LONE = 6;
const MOST_WORDS = 6;

function wordsIn(name: string): string[] {
  const words = spelledOut(wordsOf(name)).filter((word) => word !== "and");
  return words[0] === "the" ? words.slice(1) : words;
}

function indexBrands(): Index {
  const byForm = new Map<string, Spelling>();
  for (const [trade, list] of Object.entries(COMPANIES) as [Trade, string][]) {
    for (const spellings of list.split(",").map((company) => company.trim().split("="))) {
      const name = spellings[0]?.replace("!", "") ?? "";
      for (const spelling of spellings) {
        const form = wordsIn(spelling).join("");
        byForm.set(form, {
          name,
          trade,
          form,
          open: spelling.endsWith("!") || (form.length >= MIN_COINED && !COMMON_WORDS.has(form)),
        });
      }
    }
  }
  const bySkeleton = new Map(byForm.values().map((spelling) => [skeleton(spelling.form), spelling]));
  for (const line of brandTable().split("\n")) {
    const [trade, ...names] = line.split("\t") as [Trade, ...string[]];
    const all = names.map(wordsIn);
    // One payee has one name, whichever list knew the spelling.
    const { name } = byForm.get(all[0]?.join("") ?? "") ?? { name: names[0] ?? "" };
    for (const words of all) {
      const form = words.join("");
      if (byForm.has(form) || form.length < MIN_MAPPED || (words.length === 1 && !isTelling(form))) continue;
      // A map's brand of one word is often a surname.
      byForm.set(form, {
        name,
        trade,
        form,
        open: words.length > 1 && form.length >= MIN_PHRASE && words.some(isTelling),
      });
    }
  }
  const byStart = new Map<string, Spelling | null>();
  for (const [form, spelling] of byForm) {
    for (let cut = MIN_CUT; cut < form.length; cut++) {
      const start = form.slice(0, cut);
      byStart.set(start, byStart.has(start) && byStart.get(start)?.name !== spelling.name ? null : spelling);
    }
  }
  return { byForm, byStart, bySkeleton };
}

/** Made at the first guess, and not as a Worker starts. */
let index: Index | undefined;

/** Whether the words after a brand's name leave it that brand: Shell Oil is Shell, and Shell Point Roofing is not. */
function mayFollow({ trade, open }: Spelling, rest: string[]): boolean {
  const more = rest.filter((word) => !isFiller(word) && !/\d|^fees?$/.test(word));
  if (more.length === 0) return open || !rest.some((word) => word === "llc" || word === "pllc");
  const shown = tradeInName(more.join(" "), { byBank: false });
  if (shown && TRADES[shown.trade].category === TRADES[trade].category) return open || more.length === 1;
  return open && (!shown?.sure || shown.trade === "bank" || Boolean(TRADES[trade].general));
}

const lacksVowels = (short: string, form: string): boolean =>
  short.length >= MIN_LONE && new RegExp(`^${form.replace(/(?<=.)[aeiou](?=.)/g, "$&?")}$`).test(short);

/** The longest brand that a name begins with. `sequel` is what a bank put after it, which may name a service: Uber *Eats. */
export function brandOf(name: string, sequel = ""): Brand | null {
  index ??= indexBrands();
  const own = wordsIn(name);
  const words = [...own, ...wordsIn(sequel.replace(/\d+|\bdes:/gi, " "))].slice(0, MOST_WORDS);
  for (let count = words.length; count > 0; count--) {
    const brand = index.byForm.get(words.slice(0, count).join(""));
    if (brand && mayFollow(brand, own.slice(count))) return { ...brand, sure: true };
  }
  const form = own.filter((word) => !LEGAL_WORDS.has(word)).join("");
  const like = index.bySkeleton.get(skeleton(form));
  const shortened = index.byStart.get(form) ?? (like && lacksVowels(form, like.form) ? like : null);
  if (shortened) return { ...shortened, sure: true };
  const [word = ""] = own;
  for (let length = word.length; length >= MIN_LONE; length--) {
    const first = index.byForm.get(word.slice(0, length));
    // A billing name often has no spaces. Filling stations are too often named after a place.
    if (
      first &&
      (length === word.length ? first.trade !== "fuel" && isTelling(word) : first.open && length > MIN_COINED)
    )
      return { ...first, sure: false };
  }
  return null;
}
