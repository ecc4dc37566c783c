import { type Columns, readColumns } from "./columns.ts";
import { findFigures, splitFigures } from "./figures.ts";
import { addGrid, addLabel, addRow, dropPending, type Line, type Scan } from "./gather.ts";
import { readGrid } from "./grids.ts";
import { accountIn, isRowLike, rangeIn } from "./head.ts";
import { emptyPart, type Part } from "./part.ts";
import { cleanDescription, type Opening, readLateDate, readOpening, startsLikeDate } from "./row-text.ts";
import { type Label, readAcross, readLabels } from "./summary.ts";
import { directionOf, isBankTalk, PAGE_FURNITURE, readHeading, wordsOf } from "./wording.ts";

const MAX_WRAPS = 3;
const isProse = (text: string): boolean => (text.match(/\b[a-z]{2,}\b/g)?.length ?? 0) >= 7;

/** The line's balances and totals, unless it is a row that only sounds like one. */
function labelsOf(scan: Scan, line: Line, opening: Opening, above: string): Label[] {
  const dated = opening.days.length > 0;
  const inRows = scan.open && scan.part.drafts.length > 0;
  const labels = readLabels(opening.rest, scan.card).filter(({ kind, words }) => {
    // New Balance sells shoes. A statement that closes with a balance opens with one too.
    if (dated && words === "new balance" && !scan.part.opening) return false;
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

/** Whether a line of unknown words, with a row under it, is set out or worded more like a heading than a wrapped line. */
function mayHead({ above }: Scan, line: Line, next: Line | undefined): boolean {
  if (!next || !isRowLike(next.text) || /\d/.test(line.text) || line.text.split(/\s+/).length > 6) return false;
  if (!above || line.apart || line.text.endsWith(":")) return true;
  if (line.indent > next.indent + 1) return false;
  const recased = /[a-z]/.test(line.text) && !/[a-z]/.test(above.draft.description);
  return recased || /(?:[^s']s|ing|ed|income|revenue|other|in|out)$/i.test(line.text.replace(/ IN$/, ""));
}

function readWords(scan: Scan, line: Line, before: string, below: Line | undefined): void {
  const next = below?.text ?? "";
  const columns = readColumns(line.text, line.box);
  const heading = readHeading(line.text, scan.card);
  // "Card purchase" under a row is the rest of its description; a heading is in the plural.
  const wraps =
    (scan.above ?? scan.pending) && heading?.direction && !scan.card && !/s\b|interest|money|paid/.test(heading.name);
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
  const notice = /\b(?:[Ww]e|our|[Yy]our)\b/.test(line.text);
  const stray =
    notice || PAGE_FURNITURE.test(line.text) || isProse(line.text) || titled || scan.letterhead.includes(line.text);
  // An unknown heading must not leave its rows with the sign of the section before.
  if (titled && !PAGE_FURNITURE.test(line.text) && scan.section && (above || !scan.open)) {
    const name = wordsOf(line.text);
    const direction = directionOf(name, scan.card);
    if (direction !== null || !scan.open) scan.section = { name, direction, kind: "rows" };
  }
  if (
    scan.section?.direction &&
    scan.part.drafts.length > 0 &&
    !pending &&
    !stray &&
    !heading &&
    mayHead(scan, line, below)
  ) {
    const rival = { text: line.text, direction: directionOf(wordsOf(line.text), scan.card) };
    scan.section = { ...scan.section, rival };
    if (line.apart) return;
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

function readLine(scan: Scan, line: Line, above: string, below: Line | undefined): void {
  const next = below?.text ?? "";
  const { words, figures } = splitFigures(line.text);
  const opening = readOpening(line.text);
  const dated =
    opening.days.length > 0 &&
    !(figures.length === 0 && (rangeIn(line.text) || PAGE_FURNITURE.test(opening.rest || "a")));
  const labels = labelsOf(scan, line, opening, above);
  const grid = figures.length > 0 && !scan.pending ? readGrid(line.text) : null;
  const balances = scan.section?.kind === "balances";
  const late = dated || figures.length === 0 || scan.columns?.name.startsWith("date") ? null : readLateDate(words);
  // A line of a grid with a misread cell must not pass for one row that has figures for a description.
  const brokenGrid =
    !grid && figures.length > 0 && !/[a-z]{4}/i.test(words) && (balances || findFigures(words).length > 0);
  if (brokenGrid || (!dated && figures.length > 0 && startsLikeDate(line.text))) {
    if (!balances) scan.part.unread.push({ line: line.index, priced: true });
  } else if (labels.length > 0) {
    dropPending(scan);
    scan.above = null;
    scan.account = accountIn(line.text) ?? scan.account;
    for (const label of labels) addLabel(scan, line, label);
    // A heading may carry its section's total.
    const heading = labels[0]?.kind === "subject" ? readHeading(words, scan.card) : null;
    if (heading && (scan.open || readColumns(next, undefined))) scan.section = heading;
  } else if (scan.section?.kind === "aside" && (dated || figures.length > 0)) {
    if (dated && figures.length > 0) scan.part.aside.push({ line: line.index, why: `under "${scan.section.name}"` });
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
  } else if (figures.length === 0) readWords(scan, line, above, below);
  else if (scan.pending) addRow(scan, line, { ...scan.pending, rest: `${scan.pending.rest}  ${words}` }, figures);
  else if (late && (scan.open || scan.section?.direction) && !balances) addRow(scan, line, late, figures);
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
    readLine(scan, line, lines[at - 1]?.text ?? "", lines[at + 1]);
  }
  dropPending(scan);
  scan.part.account ??= scan.account;
  return { parts: scan.parts, columns: scan.columns };
}
