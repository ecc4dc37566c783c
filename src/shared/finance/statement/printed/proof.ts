import { formatCents } from "../../../core/money.ts";
import { describeDifference } from "../outcome.ts";
import { asBalance } from "./figures.ts";
import type { Draft, Part, Total } from "./part.ts";

export type Proof = {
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

const sum = (rows: { cents: number }[]): number => rows.reduce((total, { cents }) => total + cents, 0);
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
export function prove(part: Part, amounts: number[], card: boolean, reversed: boolean): Proof {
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
