import { CURRENCY_CODES } from "../../core/money.ts";
import { HEADINGS } from "./heading-words.ts";

export type Role = keyof typeof HEADINGS;

const CODES = CURRENCY_CODES.join("|").toLowerCase();
const UNIT = new RegExp(` (?:${CODES}|euros?|kr|kc|z[lł]|ft|руб|utc|gmt|[mdy]{2,4} [mdy]{2,4} [mdy]{2,4})$`);
const CODE = new RegExp(`\\b(?:${CODES})\\b`);
/** Spaces are optional, since some banks write RunningBalance and others running_balance. */
const PATTERNS = Object.entries(HEADINGS).map(
  ([role, ranks]) =>
    [role as Role, ranks.map((rank) => new RegExp(`^(?:${rank.replaceAll(" ", "(?: ?)")})$`))] as const,
);

/** Lower case, without accents or punctuation. */
export const plain = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

/** The columns that could fill each role, the best first. */
export function rolesOf(headings: string[]): Record<Role, number[]> {
  const names = headings.map((heading) => {
    const name = heading.length > 80 ? "" : plain(heading);
    // "CAD$" alone heads an amount. The "in" of "Amount in EUR" belongs to its unit, and that of "Paid in EUR" does not.
    if (name.length === 3 && CODE.test(name)) return "amount";
    const bare = name.replace(UNIT, "");
    return bare !== name && !/^(?:paid|money|funds) in$/.test(bare) ? bare.replace(/ (?:in|en)$/, "") : bare;
  });
  const found = PATTERNS.map(([role, ranks]) => {
    const columns = ranks.flatMap((rank) => names.flatMap((name, column) => (rank.test(name) ? [column] : [])));
    return [role, [...new Set(columns)]];
  });
  return Object.fromEntries(found);
}
