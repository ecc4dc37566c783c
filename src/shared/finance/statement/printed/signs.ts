import type { StatementAnswer } from "../../contracts/statement.ts";
import type { Draft, Part } from "./gather.ts";
import { asBalance } from "./lines.ts";
import { CARD_PAYMENT, type Direction, suggestedDirection } from "./wording.ts";

/** One way to sign the rows. A `guess` stands only if printed totals bear it out. */
export type Signing = { amounts: number[]; guess: boolean };
export type Convention = { card: boolean; bank: boolean; money_out: StatementAnswer["money_out"] };
type Sign = Direction | null;

/** More unsigned rows than this between two balances could add up by chance. */
const MAX_UNSIGNED = 10;
const opposite = (direction: Direction): Direction => (direction === 1 ? -1 : 1);

/** What each row's marks, column and heading say. */
function printedSigns(drafts: Draft[], card: boolean): Sign[] {
  const sections = Map.groupBy(drafts, ({ section }) => section?.name);
  const mixed = new Set(
    [...sections]
      .filter(([, rows]) => new Set(rows.map(({ amount }) => amount.mark === "-")).size > 1)
      .map(([name]) => name),
  );
  const minusOut = !card && drafts.some(({ amount, section }) => amount.mark === "-" && section?.direction === -1);
  return drafts.map(({ amount: { mark }, side, section }) => {
    if (mark === "CR" || mark === "DR") return mark === "CR" ? 1 : -1;
    if (side) return side;
    if (!section?.direction) return null;
    if (card && mark === "-" && section.direction === -1)
      return mixed.has(section.name) || drafts.some((row) => !row.amount.mark && row.section?.direction === -1)
        ? 1
        : -1;
    if (!mixed.has(section.name)) return section.direction;
    // A row signed unlike its neighbours reverses one of them; only a card's convention is sure enough to say which.
    if (card) return mark === "-" ? 1 : -1;
    return minusOut && section.direction === -1 ? null : mark === "-" ? -1 : 1;
  });
}

/** The one choice of signs under which `sizes` add up to `target`, if there is just one. */
function onlySigns(sizes: number[], target: number): Direction[] | null {
  let found: Direction[] | null = null;
  for (let bits = 0; bits < 2 ** sizes.length; bits++) {
    const signs = sizes.map((_, at): Direction => ((bits >> at) & 1 ? 1 : -1));
    if (sizes.reduce((sum, size, at) => sum + size * (signs[at] ?? 0), 0) !== target) continue;
    if (found) return null;
    found = signs;
  }
  return found;
}

/** Fills in the signs that the step from one running balance to the next leaves no choice about. */
function withBalances(part: Part, known: Sign[], card: boolean, reversed: boolean): Sign[] {
  const signs = [...known];
  const order = [...part.drafts.entries()];
  let balance = part.opening && asBalance(part.opening, card);
  let unsigned: [number, number][] = [];
  for (const [at, draft] of reversed ? order.reverse() : order) {
    const sign = signs[at];
    if (!sign) unsigned.push([at, draft.amount.cents]);
    else if (balance !== null) balance += sign * draft.amount.cents;
    if (!draft.balance) continue;
    const next = asBalance(draft.balance, card);
    const sizes = unsigned.map(([, cents]) => cents);
    const solved = balance !== null && sizes.length <= MAX_UNSIGNED ? onlySigns(sizes, next - balance) : null;
    for (const [place, [row]] of unsigned.entries()) signs[row] = solved?.[place] ?? null;
    [balance, unsigned] = [next, []];
  }
  return signs;
}

/** The one way for each unsigned section or column to go that leads from the opening balance to the closing one. */
function byGroups({ drafts, opening, closings: [closing] }: Part, known: Sign[], card: boolean): Sign[] {
  const keyOf = ({ section, lane }: Draft): string => `${section?.name} ${lane}`;
  const turn = ({ amount }: Draft): Direction => (amount.mark === "-" ? -1 : 1);
  const groups = Map.groupBy(
    drafts.filter((_, at) => !known[at]),
    keyOf,
  );
  if (!opening || !closing || groups.size > MAX_UNSIGNED) return known;
  const settled = drafts.reduce((sum, { amount }, at) => sum + amount.cents * (known[at] ?? 0), 0);
  const sizes = [...groups.values()].map((rows) => rows.reduce((sum, row) => sum + turn(row) * row.amount.cents, 0));
  const signs = onlySigns(sizes, asBalance(closing, card) - asBalance(opening, card) - settled);
  const ways = new Map([...groups.keys()].map((key, at) => [key, signs?.[at]]));
  return drafts.map((draft, at) => {
    const way = ways.get(keyOf(draft));
    return known[at] ?? (way ? (way === turn(draft) ? 1 : -1) : null);
  });
}

/** The way that money went in a row with no minus, where the other rows or a person say. */
function plainDirection(rows: Draft[], all: Draft[], { card, bank, money_out }: Convention): Sign {
  if (money_out) return money_out === "positive" ? -1 : 1;
  const marks = new Set(all.map(({ amount }) => amount.mark));
  if (rows.every(({ amount }) => amount.mark === "-"))
    return card && rows.every((row) => suggestedDirection(row.description, card) === 1) ? -1 : 1;
  if (marks.has("CR") !== marks.has("DR") && !marks.has("-")) return marks.has("CR") ? -1 : 1;
  if (card) {
    const payment = rows.find(({ description }) => CARD_PAYMENT.test(description));
    if (payment && marks.has("-")) return payment.amount.mark === "-" ? -1 : 1;
    // A card's printed statement shows credits with a minus and its website often the reverse, so counting cannot tell.
    const credits = rows.filter(({ description }) => suggestedDirection(description, card) === 1);
    const minus = new Set(credits.map(({ amount }) => amount.mark === "-"));
    if (!rows.some(({ amount }) => amount.mark === "-")) return -1;
    return minus.size === 1 ? (minus.has(true) ? -1 : 1) : null;
  }
  const against = (row: Draft): boolean =>
    suggestedDirection(row.description, card) === (row.amount.mark === "-" ? 1 : -1);
  if (rows.some(({ amount }) => amount.mark === "-")) {
    const told = rows.some((row) => suggestedDirection(row.description, card) !== null && !against(row));
    return rows.some(against) && !told ? null : told || bank ? 1 : null;
  }
  return marks.has("+") && !marks.has("-") ? -1 : null;
}

/** The ways to sign a part's rows, the likeliest first. */
export function signings(part: Part, convention: Convention, reversed: boolean): Signing[] {
  const { drafts } = part;
  const { card, money_out } = convention;
  const printed = printedSigns(drafts, card);
  const open = drafts.filter((_, at) => printed[at] === null);
  const plain = plainDirection(open, drafts, convention);
  const signed = open.some(({ amount }) => amount.mark === "-");
  const byMark = (draft: Draft, direction: Direction): Direction => {
    if (draft.amount.mark === "-") return opposite(direction);
    if (signed) return direction;
    if (draft.amount.mark === "+" && !card) return 1;
    return (card ? CARD_PAYMENT.test(draft.description) : money_out && /^(?:\w+ )?deposit\b/i.test(draft.description))
      ? 1
      : direction;
  };
  const byWords = (draft: Draft): Sign => suggestedDirection(draft.description, card);
  const sign = (known: Sign[], fill: (draft: Draft) => Sign, guess: boolean): Signing => {
    const signs = drafts.map((draft, at) => known[at] ?? fill(draft));
    const amounts = drafts.map(({ amount }, at) => (signs[at] ?? -1) * amount.cents);
    return { amounts, guess: guess || signs.includes(null) };
  };
  const usual = (draft: Draft): Sign => (plain ? byMark(draft, plain) : byWords(draft));
  const unplaced = printed.map((known, at) => (drafts[at]?.side ? null : known));
  const last = drafts.at(reversed ? 0 : -1);
  const closed = drafts.map((draft) =>
    draft === last ? { ...draft, balance: draft.balance ?? part.closings[0] ?? null } : draft,
  );
  const balanced = withBalances(part, printed, card, reversed);
  return [
    sign(signed || money_out ? printed : balanced, usual, false),
    sign(balanced, usual, false),
    sign(withBalances(part, unplaced, card, reversed), usual, true),
    sign(printed, (draft) => byMark(draft, -1), true),
    sign(printed, (draft) => byMark(draft, 1), true),
    sign(byGroups(part, printed, card), byWords, true),
    sign(printed, byWords, true),
    // With nothing but the two balances to go by, only a few rows can be signed without risking a coincidence.
    ...(plain === null
      ? [sign(withBalances({ ...part, drafts: closed }, printed, card, reversed), byWords, true)]
      : []),
  ];
}
