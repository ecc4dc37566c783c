import type { Vendor } from "../contracts/directory.ts";
import { isFiller, isTelling, isTrade } from "../descriptor/vocabulary.ts";
import { oncePer } from "../memo.ts";
import { nameWords } from "../words.ts";
import { type Payee, readPayee } from "./payee.ts";

/** For each likeness, and each category, how many vendors are there and the first of them. */
type Votes = Map<string, Map<string, { count: number; name: string }>>;

/** `trusted` says that one vendor is enough to go by. */
function likenessOf({ payee, sign }: Payee): { key: string; trusted: boolean } | null {
  if (sign) return { key: sign.trade === "other" ? sign.evidence : `trade ${sign.trade}`, trusted: true };
  // Of a trade that no list knows, the last word is the sign: Hill Apiary. The first is a town's name or a family's.
  const [, ...words] = nameWords(payee ?? "").filter((word) => !isFiller(word));
  const last = words.at(-1) ?? "";
  return last.length > 2 && (isTrade(last) || isTelling(last)) ? { key: last, trusted: false } : null;
}

/** The directory is read again after each change, and most of its names are then the same. */
const likenesses = new Map<string, string | null>();
const MAX_KEPT = 20_000;

const votesOf = oncePer((vendors: readonly Vendor[]): Votes => {
  const votes: Votes = new Map();
  if (likenesses.size > MAX_KEPT) likenesses.clear();
  for (const { name, category } of vendors) {
    if (!category) continue;
    if (!likenesses.has(name)) likenesses.set(name, likenessOf(readPayee({ source: "check", name }))?.key ?? null);
    const key = likenesses.get(name);
    if (!key) continue;
    const tally = votes.get(key) ?? new Map();
    tally.set(category, { name, ...tally.get(category), count: (tally.get(category)?.count ?? 0) + 1 });
    votes.set(key, tally);
  }
  return votes;
});

/**
 * Where the books put most payees like this one, and one of them. The `usual` category of the trade has a vote of its
 * own, so that one dinner for a gala does not move every restaurant.
 */
export function likePayee(
  payee: Payee,
  vendors: readonly Vendor[],
  usual: string | null,
): { category: string; name: string } | null {
  const votes = votesOf(vendors);
  const likeness = votes.size > 0 ? likenessOf(payee) : null;
  const tally = [...(votes.get(likeness?.key ?? "") ?? [])];
  const all = tally.reduce((sum, [, { count }]) => sum + count, usual || !likeness?.trusted ? 1 : 0);
  const most = tally.find(([category, { count }]) => category !== usual && count * 2 > all);
  return most ? { category: most[0], name: most[1].name } : null;
}
