import type { LeftOut } from "../../contracts/statement.ts";
import type { Columns } from "./columns.ts";
import type { Day } from "./days.ts";
import { accountIn } from "./head.ts";
import { CHARACTER, type Figure, type Line, spanOf } from "./lines.ts";
import {
  type Cells,
  cleanDescription,
  endsLikeAmount,
  type GridCell,
  isUnderMoney,
  type Opening,
  type Parts,
  readCells,
} from "./rows.ts";
import { type Direction, directionOf, type Heading, type Label, wordsOf } from "./wording.ts";

/** A row as printed, before its year and its sign are settled. */
export type Draft = Cells & {
  line: number;
  page: number;
  days: Day[];
  description: string;
  check_number: string | null;
  section: Heading | null;
  columns: Columns | null;
  /** Which of two columns its amount stands in, whether or not they have headings. */
  lane?: number;
  /** It is in a table of checks, which may only repeat rows. */
  listed: boolean;
  /** It has no date, and is the sum of the rows above it. */
  subtotal?: boolean;
  /** It has no date of its own: another row of the same day, or only a detail of the row above. */
  undated: boolean;
};

export type Total = {
  line: number;
  label: string;
  cents: number;
  direction: Direction | null;
  /** It stands right under rows, rather than in a summary. */
  foot: boolean;
};

/** One account's share of a statement. */
export type Part = {
  account: string | null;
  /** A credit union's sub-account. It is no part of the name, or the rows would not pair with a download's. */
  share: string | null;
  opening: Figure | null;
  /** A summary, a table and a payment slip may each print it. */
  closings: Figure[];
  /** A "current balance" or a "total due", which may or may not be the closing balance. */
  standings: Figure[];
  totals: Total[];
  /** Summaries that another took the place of before the first row. */
  earlier: Pick<Part, "opening" | "closings" | "totals">[];
  closingDay: Day | null;
  daily: { line: number; day: Day; balance: Figure }[];
  drafts: Draft[];
  /** Lines that look like rows and were not read. One with no trace of an amount may be only a notice. */
  unread: {
    line: number;
    priced: boolean;
    /** It may be the start of the row under it, whose date no sum would show to be wrong. */
    leads?: boolean;
  }[];
  /** Rows under a heading such as "Pending transactions". */
  aside: LeftOut[];
};

export const emptyPart = (closingDay: Day | null): Part => ({
  account: null,
  share: null,
  opening: null,
  closings: [],
  standings: [],
  totals: [],
  earlier: [],
  closingDay,
  daily: [],
  drafts: [],
  unread: [],
  aside: [],
});

/** `margin` is where a row's description starts, if that is to the right of its date. */
type Wrapping = { page: number; wraps: number; margin: number | null };

export type Scan = {
  card: boolean;
  /** Most rows end in two figures, so the second is a balance even where no heading says so. */
  running: boolean;
  /** A card's summary stands above its first table, and the balances will show if a row was taken for part of it. */
  summary: boolean;
  /** The lines above the first row, which later pages repeat. */
  letterhead: Set<string>;
  closingDay: Day | null;
  parts: Part[];
  part: Part;
  account: string | null;
  share: string | null;
  section: Heading | null;
  columns: Columns | null;
  /** Inside a table, where a line with an amount and no date may be a row. */
  open: boolean;
  /** The table has printed its closing balance, so a balance brought forward starts another. */
  closed: boolean;
  /** The last row's amount stood under its heading, so positions can be trusted. */
  lined: boolean;
  /** The rows since the last heading or total, and their sums with and without signs. */
  run: { rows: number; sizes: number; net: number };
  /** Since the last row: a line that may have been a heading, and whether the page has turned. */
  between: { stranger?: string; turned?: boolean };
  /** A row whose amount is still to come, on a later line of its description. */
  pending: (Opening & Wrapping & { line: Line }) | null;
  /** The row that a line of words would continue. */
  above: (Wrapping & { draft: Draft }) | null;
  /** The last indented line that continued a description, and that description before it. */
  lastWrap?: { line: number; text: string; margin: number; draft: Draft; before: string };
};

const SHARE = /\b(?:checking|savings|share|market)\b.{0,30}\b(?:ID|suffix)[ :#]{1,3}0*(\d{1,4})\b/i;

export function wrappingOf(line: Line, description: string): Wrapping {
  const start = description === "" ? -1 : line.text.indexOf(description.split("  ")[0] ?? "");
  const margin = start > 0 ? spanOf(line, { start, end: start + 1 })?.left : undefined;
  return { page: line.page, wraps: 0, margin: line.left === null ? null : (margin ?? null) };
}

/** The rows from here on may be under a heading that is not known, and so may go the other way. */
export function doubtSection(scan: Scan, text: string): void {
  if (!scan.section?.direction) return;
  scan.section = { ...scan.section, rival: { text, direction: directionOf(wordsOf(text), scan.card) } };
}

export function endRun(scan: Scan): void {
  scan.run = { rows: 0, sizes: 0, net: 0 };
}

/** A card account lists each holder's card, and a bank account its debit cards. Neither is another account. */
export function noteAccount(scan: Scan, { text }: Line): void {
  const share = SHARE.exec(text)?.[1];
  const named = accountIn(text);
  // A credit union keeps a member's accounts under one number.
  if (share) scan.share = share;
  else if (!named) return;
  else if (scan.account === null || !(scan.card || /\bcard\b/i.test(text))) scan.account = named;
}

export function dropPending(scan: Scan): void {
  const line = scan.pending?.line;
  if (line && (scan.open || endsLikeAmount(line.text))) {
    scan.part.unread.push({ line: line.index, priced: scan.open && endsLikeAmount(line.text) });
  }
  scan.pending = null;
}

function addDraft(scan: Scan, line: Line, row: Omit<Draft, "line" | "page" | "section" | "columns">): Draft {
  const { stranger } = scan.between;
  if (stranger && scan.section === scan.part.drafts.at(-1)?.section) doubtSection(scan, stranger);
  scan.between = {};
  const draft = { ...row, line: line.index, page: line.page, section: scan.section, columns: scan.columns };
  if (scan.part.drafts.length === 0) Object.assign(scan.part, { account: scan.account, share: scan.share });
  scan.part.drafts.push(draft);
  scan.open = true;
  const { rows, sizes, net } = scan.run;
  const { cents, mark } = row.amount;
  if (row.subtotal) endRun(scan);
  else scan.run = { rows: rows + 1, sizes: sizes + cents, net: net + (mark === "-" || mark === "CR" ? -cents : cents) };
  return draft;
}

/**
 * Some banks centre a row's date and amount between the lines of its description. The row then has no words of its
 * own in that column, and the line that was taken for the end of the row above is its beginning.
 */
function reclaim(scan: Scan, line: Line, start: number | null, words: string): { text: string; margin: number } | null {
  const { lastWrap } = scan;
  if (lastWrap?.line !== line.index - 1) return null;
  const { draft, before, text, margin } = lastWrap;
  if (words !== "" && (start ?? 0) < margin + 12 * CHARACTER) return null;
  draft.description = before;
  return { text, margin };
}

export function addRow(scan: Scan, line: Line, row: Parts): void {
  const start = scan.pending?.line ?? line;
  const lost = scan.part.unread.at(-1);
  if (scan.pending && lost?.line === start.index - 1) lost.leads = true;
  scan.pending = null;
  const { columns, run } = scan;
  const cells = readCells(row.figures, columns, scan.running);
  const listed = scan.section?.kind === "checks";
  const undated = row.days.length === 0;
  const accrued =
    scan.card && scan.closingDay && /\b(?:interest|finance) charge/i.test(row.rest) ? [scan.closingDay] : null;
  const days = undated
    ? (accrued ?? scan.part.drafts.at(-1)?.days)
    : row.days.slice(row.check_number && listed ? -1 : 0);
  if (!cells || !days) {
    scan.part.unread.push({ line: start.index, priced: !undated });
    return;
  }
  const numbered = /\b(?:check|chk|cheque)\b/i.test(columns?.text ?? "");
  const number = listed || numbered ? (row.check_number ?? /^(\d{3,8})[*^]?(?: |$)/.exec(row.rest)?.[1] ?? null) : null;
  const wrapping = wrappingOf(start, row.rest);
  const lent = undated ? null : reclaim(scan, line, wrapping.margin, row.rest);
  const description = cleanDescription(lent ? `${lent.text}  ${row.rest}` : row.rest);
  const sums = [run.sizes, Math.abs(run.net)].includes(cells.amount.cents);
  const subtotal = undated && !cells.balance && sums && (run.rows > 1 || !/[a-z]/i.test(description));
  const draft = addDraft(scan, start, { ...cells, days, description, check_number: number, listed, undated, subtotal });
  scan.lined = columns !== null && isUnderMoney(cells.amount, columns);
  scan.above = subtotal ? null : { ...wrapping, ...(lent && { margin: lent.margin }), page: line.page, draft };
}

/** Whether dates and amounts with no number are the section's own rows, and not the balance of each day. */
export function listsRows({ section, columns, part }: Scan): boolean {
  const last = part.drafts.at(-1);
  if (!section?.direction || columns?.balance) return false;
  return last?.section?.name !== section.name || (last.columns === columns && !/[a-z]/i.test(last.description));
}

export function addGrid(scan: Scan, line: Line, cells: GridCell[]): void {
  const { section, columns } = scan;
  const deposits =
    section?.direction === 1 &&
    (listsRows(scan) || scan.part.drafts.at(-1)?.columns === columns) &&
    !/check/.test(columns?.name ?? "");
  const headed = section?.kind === "checks" && /check|number|serial/.test(columns?.name ?? "") && !columns?.balance;
  const rows = section?.kind !== "balances" && (headed || listsRows(scan) || cells.some(({ number }) => number));
  for (const { day, figure, number } of cells) {
    const row = { days: [day], amount: { ...figure, span: null }, balance: null, undated: false, listed: !deposits };
    if (!rows) scan.part.daily.push({ line: line.index, day, balance: figure });
    else if (deposits && !columns?.balance)
      addDraft(scan, line, { ...row, side: 1, description: "", check_number: null });
    else addDraft(scan, line, { ...row, side: -1, description: "", check_number: number });
  }
  scan.above = null;
}

export function addLabel(scan: Scan, line: Line, label: Label): void {
  const { words, figure } = label;
  const kind = label.kind === "forward" && scan.closed ? "opening" : label.kind;
  const started = scan.part.drafts.length > 0;
  const moved = started && (scan.account !== scan.part.account || scan.share !== scan.part.share);
  if (kind === "opening" && (moved || scan.closed || scan.part.opening?.cents !== figure.cents)) {
    const { opening, closings, totals } = scan.part;
    // A second opening balance starts another account or month, unless the rows run newest first and end with it.
    if (moved || (started && opening)) {
      if (opening?.cents === figure.cents && !moved && !closings.some(({ cents }) => cents === figure.cents)) return;
      scan.part = emptyPart(scan.closingDay);
      scan.parts.push(scan.part);
      scan.section = null;
    } else if (opening && opening.cents !== figure.cents) {
      scan.part.earlier.push({ opening, closings, totals });
      Object.assign(scan.part, { closings: [], totals: [] });
    }
    scan.part.opening = figure;
    scan.closed = false;
  }
  if (kind === "forward" && !started) scan.part.opening ??= figure;
  if (kind === "closing") scan.part.closings.push(figure);
  if (kind === "closing" && scan.open) scan.closed = true;
  if (kind === "standing" || (kind === "total" && words === "total" && scan.card)) scan.part.standings.push(figure);
  if (kind === "total" || kind === "subject") {
    const foot = kind === "total" && scan.open && started;
    scan.part.totals.push({
      line: line.index,
      label: words,
      cents: figure.cents,
      direction: directionOf(words, scan.card),
      foot,
    });
  }
  if (kind === "closing" || (kind === "total" && started)) {
    scan.open = false;
    endRun(scan);
  }
}
