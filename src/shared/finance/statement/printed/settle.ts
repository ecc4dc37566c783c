import { formatCents, sum } from "../../../core/money.ts";
import { describeDifference } from "../outcome.ts";
import type { Draft, Part, Total } from "./gather.ts";
import { asBalance } from "./lines.ts";
import { type Convention, type Signing, signings } from "./signs.ts";

/** Whether each part opens with the balance that the one before closed with, as the months of one account do. */
export const areConsecutive = (parts: Settled[], card: boolean): boolean =>
  parts.slice(1).every(({ part: { opening, share } }, at) => {
    const closing = parts[at]?.closing ?? null;
    if (share !== parts[at]?.part.share) return false;
    return !opening || closing === null || asBalance(opening, card) === closing;
  });

/** A loan's table repeats the payments that left the checking account, and its balance is owed, not held. */
const isLoan = ({ drafts }: Part): boolean =>
  drafts.length > 0 && drafts.every(({ columns }) => /\bprincipal\b/i.test(columns?.text ?? ""));

/** Sets apart the loans that a statement prints beside the accounts that pay them. */
export function splitLoans(parts: Part[]): { accounts: Part[]; loans: Part[] } {
  const accounts = parts.filter((part) => !isLoan(part));
  return accounts.length > 0 ? { accounts, loans: parts.filter(isLoan) } : { accounts: parts, loans: [] };
}

/** `bold`: it adds or leaves out dated money, so only the opening and closing balances can vouch for it. */
type Reading = { part: Part; bold: boolean };

const MAX_CHARGES = 3;
const CHARGE = /^(?:total )?(?:interest|dividends?|(?:service|finance|monthly) (?:charges?|fees?)|fees)\b/;

const without = (part: Part, drop: (draft: Draft) => boolean): Part => ({
  ...part,
  drafts: part.drafts.filter((draft) => !drop(draft)),
});

/** A check listed among the rows and again in the table of checks is one payment. */
function withoutRepeats(part: Part, key: (draft: Draft) => string | null): Part {
  const firsts = new Map<string | null, Draft[]>();
  const repeats = new Set<Draft>();
  for (const draft of part.drafts.toSorted((a, b) => Number(a.listed) - Number(b.listed))) {
    // A check that comes back unpaid has the number and the amount of the one that went out.
    if ((draft.side ?? draft.section?.direction) === 1) continue;
    const others = firsts.get(key(draft)) ?? [];
    const first = others.at(-1);
    if (draft.listed && first && (!first.listed || first.section?.name !== draft.section?.name)) {
      repeats.add(draft);
      others.pop();
    } else if (key(draft) !== null) {
      others.push(draft);
      firsts.set(key(draft), others);
    }
  }
  return without(part, (draft) => repeats.has(draft));
}

/** Some banks print interest and a service charge in the summary alone. They fall on the closing day. */
function chargesOf({ totals, closingDay }: Part): Draft[] {
  const charges = totals.filter(({ label, cents, direction }) => CHARGE.test(label) && cents > 0 && direction);
  const distinct = [...Map.groupBy(charges, ({ cents }) => cents).values()].flatMap((same) => same.slice(0, 1));
  return distinct.slice(0, closingDay ? MAX_CHARGES : 0).map(({ line, label, cents, direction }) => ({
    line,
    page: 0,
    days: closingDay ? [closingDay] : [],
    description: label.replace(/^total /, "").replace(/^./, (letter) => letter.toUpperCase()),
    amount: { cents, mark: null, start: 0, end: 0, span: null },
    side: direction,
    balance: null,
    check_number: null,
    section: null,
    columns: null,
    listed: false,
    undated: false,
  }));
}

/** The sets of lines that may be a part's rows, the plainest first. Its printed figures choose among them. */
function* readingsOf(scanned: Part): Generator<Reading> {
  const whole = withoutRepeats(
    scanned,
    ({ check_number, amount }) => check_number && `${check_number} ${amount.cents}`,
  );
  const plain = without(whole, ({ subtotal }) => subtotal === true);
  const dated = without(plain, ({ undated }) => undated);
  const bases = [plain, whole, dated].filter((part) => part === plain || part.drafts.length !== plain.drafts.length);
  for (const part of bases) yield { part, bold: part === whole };
  for (const base of bases) {
    // Rewards and other accounts have opening balances too.
    for (const summary of scanned.earlier.slice(-3)) yield { part: { ...base, ...summary }, bold: true };
    const once = withoutRepeats(base, ({ days, amount }) => `${days.at(-1)?.readings.MDY} ${amount.cents}`);
    if (once.drafts.length < base.drafts.length) yield { part: once, bold: true };
    for (const summary of [base, ...scanned.earlier.slice(-1)]) {
      const charges = chargesOf({ ...base, ...summary });
      for (let bits = 1; bits < 2 ** charges.length; bits++) {
        const drafts = [...base.drafts, ...charges.filter((_, at) => (bits >> at) & 1)];
        yield { part: { ...base, ...summary, drafts }, bold: true };
      }
    }
  }
}

type Proof = {
  /** The first printed figure that the rows do not meet. */
  miss: string | null;
  /** Every row is in a sum that is met. */
  confirmed: boolean;
  /** Every row is in a sum that also says which way its money went, as a bare "Total" does not. */
  signed: boolean;
  /** The rows lead from the opening balance to the closing one. */
  balanced: boolean;
  closing: number | null;
};
type Covered = { amounts: Set<Row>; signs: Set<Row> };
type Row = Draft & { cents: number };
type Groups = { sections: Map<string | undefined, Row[]>; sides: Map<number, Row[]>; parts: Map<number, Row[][]> };

const PLAIN_TOTAL = /^total (?:withdrawals|deposits|debits|credits|money (?:in|out))(?: and (?:other )?\w+)?$/;
/** Each total is compared with all of the rows, so a file of nothing but totals would take quadratic time. */
const MAX_TOTALS = 300;

function differs(what: string, printed: number, found: number): string {
  return `${what} is ${formatCents(printed)}, but the rows give ${formatCents(found)}: a difference of ${describeDifference(printed - found)}.`;
}

function cover(covered: Covered, rows: Row[], signed: boolean): void {
  for (const row of rows) {
    covered.amounts.add(row);
    if (signed) covered.signs.add(row);
  }
}

function runningMiss(rows: Row[], opening: number | null, card: boolean, covered: Covered): string | null {
  let balance = opening;
  let since: Row[] = [];
  for (const row of rows) {
    since.push(row);
    if (!row.balance) continue;
    const printed = asBalance(row.balance, card);
    if (balance !== null) {
      if (balance + sum(since) !== printed)
        return differs(`The balance on line ${row.line + 1}`, printed, balance + sum(since));
      cover(covered, since, true);
    }
    [balance, since] = [printed, []];
  }
  return null;
}

const isFee = (row: Row): boolean => /\b(?:fees?|charge|interest)\b/i.test(`${row.description} ${row.section?.name}`);
const isCheck = (row: Row): boolean => row.listed || /^check\b/i.test(row.description);

/** The groups of rows that are the same for every total. A year's statement has hundreds of totals, so they are made once. */
function groupsOf(rows: Row[]): Groups {
  const sides = Map.groupBy(rows, ({ cents }) => Math.sign(cents));
  const kinds = [isFee, isCheck, (row: Row) => isFee(row) || isCheck(row)];
  const partsOf = (side: Row[]): Row[][] =>
    kinds.flatMap((test) => [side.filter(test), side.filter((row) => !test(row))]).filter((part) => part.length > 0);
  const parts = new Map([...sides].map(([direction, side]) => [direction, partsOf(side)]));
  return { sections: Map.groupBy(rows, ({ section }) => section?.name), sides, parts };
}

/** The sets of rows that a total may stand for, the likeliest first. */
function scopes(total: Total, rows: Row[], { sections, sides, parts }: Groups, after: number): Row[][] {
  const last = rows.findLast(({ line }) => line < total.line);
  const recent = rows.filter(({ line }) => line < total.line && line > after);
  const going = (direction: number): Row[] => sides.get(direction) ?? [];
  const own = sections.get(last?.section?.name) ?? [];
  if (total.direction === null) return [recent, own, going(-1), going(1), rows, ...sections.values()];
  const sectioned = total.foot && last?.section?.direction === total.direction;
  const side = going(total.direction);
  return [...(sectioned ? [own] : []), side, recent, ...sections.values(), ...(parts.get(total.direction) ?? [])];
}

function totalsMiss(totals: Total[], rows: Row[], balanced: boolean, covered: Covered): string | null {
  let miss: string | null = null;
  let after = -1;
  const groups = groupsOf(rows);
  for (const total of totals) {
    const sets = scopes(total, rows, groups, after);
    if (total.foot) after = total.line;
    const met = sets.find(
      (set) => Math.abs(sum(set)) === total.cents && (!total.direction || sum(set) * total.direction >= 0),
    );
    // A summary splits one direction over several lines, in ways that the rows do not show.
    const kin = totals.filter(({ foot, direction }) => !foot && direction === total.direction);
    const side = (total.direction !== null && groups.sides.get(total.direction)) || [];
    const together = !total.foot && Math.abs(sum(side)) === sum(kin) ? side : undefined;
    cover(covered, met ?? together ?? [], total.direction !== null);
    if (met || together || total.cents === 0) continue;
    const binding =
      PLAIN_TOTAL.test(total.label) || (total.foot && total.direction !== null && !/fees|interest/.test(total.label));
    if (binding || (!balanced && (total.foot || total.direction !== null))) {
      miss ??= differs(`"${total.label}" on line ${total.line + 1}`, total.cents, Math.abs(sum(sets[0] ?? [])));
    }
  }
  return miss;
}

/** Holds signed rows against every balance and total that their part prints. */
function prove(part: Part, amounts: number[], card: boolean, reversed: boolean): Proof {
  const rows = part.drafts.map((draft, at) => ({ ...draft, cents: amounts[at] ?? 0 }));
  const covered: Covered = { amounts: new Set(), signs: new Set() };
  const opening = part.opening && asBalance(part.opening, card);
  const closings = part.closings.map((figure) => asBalance(figure, card));
  const ordered = reversed ? rows.toReversed() : rows;
  const stepped = ordered.findIndex(({ balance }) => balance !== null);
  const first = ordered[stepped]?.balance;
  const start = opening ?? (first ? asBalance(first, card) - sum(ordered.slice(0, stepped + 1)) : null);
  const reached = start === null ? null : start + sum(rows);
  const daily = part.daily.at(-1);
  const standings = [...part.standings, ...(daily ? [daily.balance] : [])].map((figure) => asBalance(figure, card));
  const met = reached !== null && (closings.length > 0 ? closings : standings).includes(reached);
  const closing = met ? reached : (closings[0] ?? null);
  const balanced = met && opening !== null;
  const shown = card ? -1 : 1;
  const ending =
    !met && closing !== null && reached !== null
      ? differs("The closing balance", closing * shown, reached * shown)
      : null;
  const running = runningMiss(ordered, opening, card, covered);
  const totals = totalsMiss(part.totals.slice(0, MAX_TOTALS), rows, balanced, covered);
  const miss = running ?? ending ?? totals;
  const all = ({ size }: Set<Row>): boolean => miss === null && (balanced || size === rows.length);
  return {
    miss,
    closing,
    balanced: balanced && miss === null,
    confirmed: all(covered.amounts),
    signed: all(covered.signs),
  };
}

/** Here `guess` means that nothing printed bears the signs out. */
export type Settled = Signing & Proof & { part: Part };

/** Each reading is checked against every row, so a very long statement gets only the likeliest. */
const MAX_ROWS_TRIED = 20_000;

/** The reading of a part that its printed figures confirm; failing that, the plainest one, with what it misses. */
function settleAsPrinted(scanned: Part, convention: Convention): Settled {
  const running = scanned.drafts.some(({ balance }) => balance !== null);
  const tried: Settled[] = [];
  let rows = 0;
  for (const { part, bold } of readingsOf(scanned)) {
    if (rows > MAX_ROWS_TRIED) break;
    const plainest = tried.length === 0;
    rows += part.drafts.length;
    for (const reversed of running ? [false, true] : [false]) {
      for (const [rank, signing] of signings(part, convention, reversed).entries()) {
        const proof = prove(part, signing.amounts, convention.card, reversed);
        const settled = { ...signing, ...proof, guess: signing.guess && !proof.signed, part };
        if (settled.confirmed && !settled.guess && (settled.balanced || !bold)) return settled;
        if (plainest && rank < 2) tried.push(settled);
      }
    }
  }
  return tried.reduce((best, each) => (best.miss !== null && each.miss === null ? each : best));
}

/** Rows keep their section's sign past a line that may be another heading only where the printed figures bear it out. */
export function settle(part: Part, convention: Convention): Settled {
  const kept = settleAsPrinted(part, convention);
  if (kept.signed || !part.drafts.some(({ section }) => section?.rival)) return kept;
  const drafts = part.drafts.map((draft) => {
    const { section } = draft;
    if (!section?.rival) return draft;
    return { ...draft, section: { ...section, name: section.rival.text, direction: section.rival.direction } };
  });
  const parted = settleAsPrinted({ ...part, drafts }, convention);
  // Accepting a difference must not also accept a sign that nothing shows.
  if (kept.miss === null || parted.miss === null || convention.money_out) return parted;
  return { ...kept, guess: parted.guess || parted.amounts.join() !== kept.amounts.join() };
}
