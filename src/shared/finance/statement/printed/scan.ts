import type { TextLine } from "../../../contracts/text.ts";
import { type Columns, readCells, readColumns } from "./columns.ts";
import { type Figure, splitFigures } from "./figures.ts";
import { type GridCell, readGrid } from "./grids.ts";
import { accountIn, rangeIn } from "./head.ts";
import { type Draft, emptyPart, type Part } from "./part.ts";
import { cleanDescription, endsLikeAmount, type Opening, readOpening, startsLikeDate } from "./row-text.ts";
import { type Label, readAcross, readLabels } from "./summary.ts";
import { directionOf, type Heading, isBankTalk, PAGE_FURNITURE, readHeading, wordsOf } from "./wording.ts";

type Line = TextLine & { index: number };

type Scan = {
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

const MAX_WRAPS = 3;
const isProse = (text: string): boolean => (text.match(/\b[a-z]{2,}\b/g)?.length ?? 0) >= 7;

function dropPending(scan: Scan): void {
  const line = scan.pending?.line;
  if (line && (scan.open || endsLikeAmount(line.text))) {
    scan.part.unread.push({ line: line.index, priced: scan.open && endsLikeAmount(line.text) });
  }
  scan.pending = null;
}

function addDraft(scan: Scan, line: Line, row: Omit<Draft, "line" | "section">): void {
  const draft = { ...row, line: line.index, section: scan.section };
  if (scan.part.drafts.length === 0) scan.part.account = scan.account;
  scan.part.drafts.push(draft);
  scan.open = true;
  scan.above = { draft, page: line.page, wraps: 0 };
}

function addRow(scan: Scan, line: Line, opening: Opening, figures: Figure[]): void {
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

function addGrid(scan: Scan, line: Line, cells: GridCell[]): void {
  for (const { day, figure, number } of cells) {
    const row = { days: [day], amount: figure, balance: null, side: -1 as const, undated: false };
    if (number === null) scan.part.daily.push({ line: line.index, day, balance: figure });
    else addDraft(scan, line, { ...row, description: `Check ${number}`, check_number: number });
  }
  scan.above = null;
}

function addLabel(scan: Scan, line: Line, { kind, words, figure }: Label): void {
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

/** The line's balances and totals, unless it is a row that only sounds like one. */
function labelsOf(scan: Scan, line: Line, opening: Opening, above: string): Label[] {
  const dated = opening.days.length > 0;
  const inRows = scan.open && scan.part.drafts.length > 0;
  const labels = readLabels(opening.rest, scan.card).filter(({ kind, words }) => {
    if (kind === "total") return !dated || (isBankTalk(words) && words !== "total");
    if (kind === "subject") return !dated && !scan.pending && !(inRows && !/s\b/.test(words));
    return (
      !dated ||
      (kind !== "aside" && /^(?:\w+ )?(?:\w+ )?balance|^(?:brought|carried)/.test(words) && !/pay|transfer/.test(words))
    );
  });
  return labels.length > 0 ? labels : readAcross(above, line.text);
}

function startTable(scan: Scan, columns: Columns, above: string): void {
  scan.columns = columns;
  scan.open = true;
  const { name, direction } = columns;
  const kind = scan.section?.kind;
  const over =
    kind === "balances" ? /description|details/.test(name) : kind === "aside" && !readHeading(above, scan.card);
  if (over) scan.section = null;
  if (direction && scan.section?.direction !== direction) scan.section = { name, direction, kind: "rows" };
}

function readWords(scan: Scan, line: Line, before: string, next: string): void {
  const columns = readColumns(line.text, line.box);
  const heading = readHeading(line.text, scan.card);
  // "Card purchase" under a row is the rest of its description; a heading is in the plural.
  const wraps = (scan.above ?? scan.pending) && heading?.direction && !/s\b|interest|money|paid/.test(heading.name);
  if (columns || (heading && !wraps)) {
    dropPending(scan);
    scan.above = null;
    if (columns) startTable(scan, columns, before);
    else {
      scan.section = heading;
      scan.open = heading?.kind === "rows" && (scan.open || readOpening(next).days.length > 0);
    }
    return;
  }
  const { above, pending } = scan;
  const titled = readColumns(next, undefined) !== null;
  const stray = PAGE_FURNITURE.test(line.text) || isProse(line.text) || titled || scan.letterhead.includes(line.text);
  // An unknown heading must not leave its rows with the sign of the section before.
  if (titled && !PAGE_FURNITURE.test(line.text) && scan.section && (above || !scan.open)) {
    const name = wordsOf(line.text);
    const direction = directionOf(name, scan.card);
    if (direction !== null || !scan.open) scan.section = { name, direction, kind: "rows" };
  }
  if (pending && !stray && pending.wraps++ < MAX_WRAPS) pending.rest += `  ${line.text}`;
  else if (above && !stray && above.page === line.page && above.wraps++ < MAX_WRAPS) {
    above.draft.description = `${above.draft.description} ${cleanDescription(line.text)}`.trim();
  } else {
    dropPending(scan);
    scan.above = null;
    scan.account = accountIn(line.text) ?? scan.account;
  }
}

function readLine(scan: Scan, line: Line, above: string, next: string): void {
  const { words, figures } = splitFigures(line.text);
  const opening = readOpening(line.text);
  const dated =
    opening.days.length > 0 &&
    !(figures.length === 0 && (rangeIn(line.text) || PAGE_FURNITURE.test(opening.rest || "a")));
  const labels = labelsOf(scan, line, opening, above);
  const grid = figures.length > 0 && !scan.pending ? readGrid(line.text) : null;
  const balances = scan.section?.kind === "balances";
  if (labels.length > 0) {
    dropPending(scan);
    scan.above = null;
    scan.account = accountIn(line.text) ?? scan.account;
    for (const label of labels) addLabel(scan, line, label);
    // A heading may carry its section's total.
    const heading = labels[0]?.kind === "subject" ? readHeading(words, scan.card) : null;
    if (heading && (scan.open || readColumns(next, undefined))) scan.section = heading;
  } else if (scan.section?.kind === "aside" && (dated || figures.length > 0)) {
    scan.open = false;
  } else if (grid && (balances || grid.length > 1 || (scan.section?.kind === "checks" && grid[0]?.number))) {
    addGrid(scan, line, grid);
    if (balances) scan.open = false;
  } else if (dated) {
    // A date alone on its line heads the rows under it.
    if (scan.pending?.rest !== "") dropPending(scan);
    scan.pending = null;
    scan.above = null;
    if (figures.length > 0) addRow(scan, line, readOpening(words), figures);
    else if (scan.open || !isProse(line.text)) scan.pending = { ...opening, line, wraps: 0 };
  } else if (figures.length === 0) readWords(scan, line, above, next);
  else if (startsLikeDate(line.text)) scan.part.unread.push({ line: line.index, priced: true });
  else if (scan.pending) addRow(scan, line, { ...scan.pending, rest: `${scan.pending.rest}  ${words}` }, figures);
  else if (scan.open && !balances && !isProse(words) && !accountIn(words) && !/x{4}/i.test(words)) {
    if (words !== "" || scan.part.drafts.length > 0) addRow(scan, line, { ...opening, rest: words }, figures);
  }
}

/** Walks down the page, and sorts its lines into the rows, totals and balances of each account. */
export function scanLines(lines: Line[], card: boolean): { parts: Part[]; columns: Columns | null } {
  const counts = lines
    .filter(({ text }) => readOpening(text).days.length > 0)
    .map(({ text }) => splitFigures(text).figures.length);
  const running = counts.filter((count) => count > 1).length * 2 > counts.filter((count) => count > 0).length;
  const part = emptyPart();
  const scan: Scan = {
    card,
    running: false,
    letterhead: lines.slice(0, 3).map(({ text }) => text),
    parts: [part],
    part,
    account: null,
    section: null,
    columns: null,
    open: false,
    pending: null,
    above: null,
  };
  for (const [at, line] of lines.entries()) {
    scan.running = running && !scan.columns?.sides.length;
    readLine(scan, line, lines[at - 1]?.text ?? "", lines[at + 1]?.text ?? "");
  }
  dropPending(scan);
  scan.part.account ??= scan.account;
  return { parts: scan.parts, columns: scan.columns };
}
