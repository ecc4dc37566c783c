import type { Draft } from "./gather.ts";
import { CHARACTER, type Line, overlap, type Span, spanOf } from "./lines.ts";
import { type Direction, isBankTalk, wordsOf } from "./wording.ts";

type Lane = Span & { drafts: Draft[] };

/** Amounts that overlap from row to row stand in one column, however its heading is set. */
function lanesOf(drafts: Draft[]): Lane[] {
  const placed = drafts.flatMap((draft) => (draft.amount.span ? [{ ...draft.amount.span, draft }] : []));
  const lanes: Lane[] = [];
  for (const { left, right, draft } of placed.sort((a, b) => a.left - b.left)) {
    const lane = lanes.at(-1);
    if (lane && left < lane.right) {
      lane.right = Math.max(lane.right, right);
      lane.drafts.push(draft);
    } else lanes.push({ left, right, drafts: [draft] });
  }
  return lanes;
}

/** Which of two headings a lane stands under, if under just one. */
function headingOver(lane: Span, [left, right]: (Span | null)[]): number | undefined {
  const [first, second] = [overlap(lane, left ?? null), overlap(lane, right ?? null)];
  if (first !== second) return first ? 0 : 1;
  // Of a text that keeps only the edges of its lines, just the last heading has a place.
  return !left && right && lane.right < right.left ? 0 : undefined;
}

/** Two lanes are the two columns even where the headings are set flush left and the amounts flush right. */
const arePaired = (lanes: Lane[], headings: (Span | null)[]): boolean =>
  lanes.length === 2 &&
  lanes.every((lane, at) => {
    const under = headingOver(lane, headings);
    return under === undefined ? lane.right > (headings[at]?.left ?? 1) : under === at;
  });

/** Tells debits from credits by where their amounts stand. */
export function placeSides(drafts: Draft[]): void {
  for (const page of Map.groupBy(drafts, (draft) => draft.page).values()) {
    for (const [columns, rows] of Map.groupBy(page, (draft) => draft.columns)) {
      const lanes = lanesOf(rows);
      const sides = columns?.sides ?? [];
      const headings = sides.map(({ span }) => span);
      const paired = arePaired(lanes, headings);
      for (const [at, lane] of lanes.entries()) {
        const side = sides[paired ? at : (headingOver(lane, headings) ?? -1)];
        for (const draft of lane.drafts) {
          draft.side ??= side?.direction ?? null;
          if (lanes.length === 2) draft.lane = at;
        }
      }
    }
  }
}

type Side = { direction: Direction; span: Span | null };

/** The headings over a table. `sides` has the debit and the credit column in their printed order, or nothing. */
export type Columns = {
  name: string;
  /** As printed, with a currency if they name one. */
  text: string;
  sides: Side[];
  /** Set when the only column of amounts is headed "Withdrawals" or "Deposits". */
  direction: Direction | null;
  balance: boolean;
  /** Where each heading over money stands, so far as that is known. */
  money: Span[];
  balanceAt: Span | null;
  amountFirst: boolean;
  dateAfterAmount: boolean;
  /** Words that start to the right of this are in a box beside the table. */
  edge: number | null;
  /** The headings go on in the line below. */
  tall: boolean;
};

const OUT = "withdrawals?|withdrawn|debits?|(?:paid|money|payments|funds) out|subtractions|deductions|charges|checks";
const IN = "deposits?|credits?|(?:paid|money|payments|funds) in|additions|receipts";
const DEBIT = {
  bank: new RegExp(`\\b(?:${OUT}|payments?(?! type| in))\\b`, "i"),
  card: new RegExp(`\\b(?:${OUT}|purchases)\\b`, "i"),
};
const CREDIT = { bank: new RegExp(`\\b(?:${IN})\\b`, "i"), card: new RegExp(`\\b(?:${IN}|payments)\\b`, "i") };
const DATE = /\b(?:date|posted|trans +post)\b/i;
const DESCRIPTION = /\b(?:description|details?|particulars|payee|merchant|narrative|memo|activity)\b/i;
const NAMED = /\b(?:amount|balance|transactions?|withdrawals?|debits?)\b/i;
const MONEY = new RegExp(`\\b(?:amount|balance|${OUT}|${IN})\\b`, "i");
const COLUMN_WORD =
  /^(?:date|post(?:ed|ing)?|trans(?:action)?|eff(?:ective)?|value|description|details?|particulars|narrative|memo|payee|ref(?:erence)?|number|no|check|serial|type|amount|balance|ending|daily|running|ledger|withdrawals?|deposits?|debits?|credits?|additions|subtractions|charges|payments?|money|paid|in|out|of|and|other)$/;

const isColumnTalk = (text: string): boolean =>
  !/\d/.test(text) &&
  wordsOf(text)
    .split(" ")
    .every((word) => COLUMN_WORD.test(word));

/** The line with the words that stand over and under each of its headings. */
function stacked(line: Line, above: Line | undefined, below: Line | undefined): Line {
  const over = (other: Line | undefined, span: Span | null): string[] =>
    other?.pieces.filter((piece) => overlap(piece.span, span)).map(({ text }) => text) ?? [];
  let text = "";
  const pieces = line.pieces.map(({ text: own, span }) => {
    const piece = [...over(above, span), own, ...over(below, span)].join(" ");
    text += text === "" ? piece : `  ${piece}`;
    return { text: piece, start: text.length - piece.length, end: text.length, span };
  });
  return { ...line, text, pieces };
}

/** The line up to its last heading, where something else is printed beside the table. */
function ownPart(line: Line): Line {
  const last = line.pieces.findLastIndex(({ text }) => isColumnTalk(text));
  const pieces = line.pieces.slice(0, last + 1);
  const beside = last >= 2 && !line.pieces.slice(last + 1).some(({ text }) => MONEY.test(text) && text.length < 18);
  return beside ? { ...line, pieces, text: line.text.slice(0, pieces.at(-1)?.end) } : line;
}

export function isColumns(line: Line | undefined): boolean {
  if (!line || !DATE.test(line.text)) return false;
  const { text } = ownPart(line);
  const name = wordsOf(text);
  if (/\d\d/.test(text) || name.split(" ").length > 18 || /\b(?:the|your|you|is|by|year|due)\b/.test(name))
    return false;
  return NAMED.test(name) || DESCRIPTION.test(name);
}

export function readColumns(line: Line, [above, below]: (Line | undefined)[], card: boolean): Columns | null {
  if (!isColumns(line)) return null;
  const own = ownPart(line);
  const joins = (other: Line | undefined): boolean => !!other && other.pieces.length > 1 && isColumnTalk(other.text);
  const tall = joins(below) && !isColumns(below);
  const head = stacked(own, joins(above) ? above : undefined, tall ? below : undefined);
  const { text, pieces } = head;
  const at = (pattern: RegExp): number => text.search(pattern);
  const spanAt = (start: number): Span | null => {
    const piece = pieces.find(({ end }) => end > start);
    // OCR joins headings that stand close.
    const word = /^\S+/.exec(text.slice(start))?.[0] ?? "";
    const shared =
      (piece?.text.match(new RegExp(MONEY, "gi"))?.length ?? 0) > 1 && !/[/&]| and /.test(piece?.text ?? "");
    return start < 0 ? null : shared ? spanOf(head, { start, end: start + word.length }) : (piece?.span ?? null);
  };
  const kind = card ? "card" : "bank";
  const found = [
    { direction: -1 as const, start: at(DEBIT[kind]) },
    { direction: 1 as const, start: at(CREDIT[kind]) },
  ]
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start);
  const [first, second] = found;
  // "Debit/Credit" heads one column.
  const joint = second && /^\w+ ?(?:\/|&|and|or) ?$/i.test(text.slice(first?.start, second.start));
  const sides = second && !joint ? found.map(({ direction, start }) => ({ direction, span: spanAt(start) })) : [];
  const [amount, description, balance] = [at(/\bamount\b/i), at(DESCRIPTION), at(/\bbalance\b/i)];
  const firstMoney = sides.length > 0 || amount < 0 ? (first?.start ?? -1) : amount;
  // In "Date  Purchases  Amount" the descriptions are headed by what the rows are.
  const titled =
    description < 0 &&
    pieces.some(
      (piece) => piece.end > (first?.start ?? 0) && /s$/i.test(piece.text) && isBankTalk(wordsOf(piece.text)),
    );
  const alone = !second && (titled || !/amount|payment|checks/i.test(text));
  const last = pieces.at(-1);
  const beside = line.pieces[pieces.length]?.span;
  const closed = pieces.length > 2 && last?.span && MONEY.test(last.text) ? last.span.right : null;
  return {
    name: wordsOf(own.text),
    text,
    sides,
    direction: alone ? (first?.direction ?? null) : null,
    balance: balance >= 0,
    money: [...(sides.length > 0 ? sides.map(({ span }) => span) : [spanAt(firstMoney)]), spanAt(balance)].filter(
      (span) => span !== null,
    ),
    balanceAt: spanAt(balance),
    amountFirst: firstMoney >= 0 && description > firstMoney && (amount >= 0 || sides.length > 0),
    dateAfterAmount: firstMoney >= 0 && at(DATE) > firstMoney,
    edge: closed ?? (beside ? beside.left - 2 * CHARACTER : null),
    tall,
  };
}
