import type { TextLine } from "../../../contracts/text.ts";
import { type Columns, readCells } from "./columns.ts";
import type { Figure } from "./figures.ts";
import type { GridCell } from "./grids.ts";
import { type Draft, emptyPart, type Part } from "./part.ts";
import { cleanDescription, endsLikeAmount, type Opening } from "./row-text.ts";
import type { Label } from "./summary.ts";
import { directionOf, type Heading } from "./wording.ts";

export type Line = TextLine & {
  index: number;
  /** A blank line stands above it. */
  apart: boolean;
  /** In characters, or in hundredths of the page. */
  indent: number;
};

export type Scan = {
  card: boolean;
  /** Most rows end in two figures, so the second is a balance even where no heading says so. */
  running: boolean;
  /** The first lines, which later pages repeat. */
  letterhead: string[];
  parts: Part[];
  part: Part;
  account: string | null;
  section: Heading | null;
  columns: Columns | null;
  /** Inside a table, where a line with an amount and no date may be a row. */
  open: boolean;
  /** A row whose amount is still to come, on a later line of its description. */
  pending: (Opening & { line: Line; wraps: number }) | null;
  /** The row that a line of words would continue. */
  above: { draft: Draft; page: number; wraps: number } | null;
};

export function dropPending(scan: Scan): void {
  const line = scan.pending?.line;
  if (line && (scan.open || endsLikeAmount(line.text))) {
    scan.part.unread.push({ line: line.index, priced: scan.open && endsLikeAmount(line.text) });
  }
  scan.pending = null;
}

export function addDraft(scan: Scan, line: Line, row: Omit<Draft, "line" | "section">): void {
  const draft = { ...row, line: line.index, section: scan.section };
  if (scan.part.drafts.length === 0) scan.part.account = scan.account;
  scan.part.drafts.push(draft);
  scan.open = true;
  scan.above = { draft, page: line.page, wraps: 0 };
}

export function addRow(scan: Scan, line: Line, opening: Opening, figures: Figure[]): void {
  const start = scan.pending?.line ?? line;
  const place = { dated: opening.days.length > 0 && !scan.pending, box: line.box, running: scan.running };
  scan.pending = null;
  const cells = readCells(figures, scan.columns, place);
  const days = opening.days.length > 0 ? opening.days : scan.part.drafts.at(-1)?.days;
  if (!cells || !days) {
    scan.part.unread.push({ line: start.index, priced: opening.days.length > 0 });
    return;
  }
  const numbered = scan.section?.kind === "checks" || /\b(?:check|chk|cheque)\b/.test(scan.columns?.name ?? "");
  const number = numbered ? (opening.check_number ?? /^(\d{3,8})[*^]?(?: |$)/.exec(opening.rest)?.[1] ?? null) : null;
  const description = cleanDescription(opening.rest);
  addDraft(scan, start, { ...cells, days, description, check_number: number, undated: opening.days.length === 0 });
}

export function addGrid(scan: Scan, line: Line, cells: GridCell[]): void {
  for (const { day, figure, number } of cells) {
    const row = { days: [day], amount: figure, balance: null, side: -1 as const, undated: false };
    if (number === null) scan.part.daily.push({ line: line.index, day, balance: figure });
    else addDraft(scan, line, { ...row, description: `Check ${number}`, check_number: number });
  }
  scan.above = null;
}

export function addLabel(scan: Scan, line: Line, { kind, words, figure }: Label): void {
  const started = scan.part.drafts.length > 0;
  const moved = started && scan.account !== scan.part.account;
  if (kind === "opening" && (moved || scan.part.opening?.cents !== figure.cents)) {
    // A second opening balance starts another account or month, unless the rows run newest first and end with it.
    if (moved || (started && scan.part.opening)) {
      scan.part = emptyPart();
      scan.parts.push(scan.part);
      scan.section = null;
    } else if (scan.part.opening) Object.assign(scan.part, { closings: [], totals: [] });
    scan.part.opening = figure;
  }
  if (kind === "forward" && !started) scan.part.opening ??= figure;
  if (kind === "closing") scan.part.closings.push(figure);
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
  if (kind === "closing" || (kind === "total" && started)) scan.open = false;
}
