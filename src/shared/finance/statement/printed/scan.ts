import { type Columns, isColumns, placeSides, readColumns } from "./columns.ts";
import type { Day } from "./days.ts";
import {
  addGrid,
  addLabel,
  addRow,
  doubtSection,
  dropPending,
  emptyPart,
  endRun,
  listsRows,
  noteAccount,
  type Part,
  type Scan,
  wrappingOf,
} from "./gather.ts";
import { accountIn, isRowLike, rangeIn } from "./head.ts";
import { CHARACTER, findFigures, type Line, overlap } from "./lines.ts";
import {
  cleanDescription,
  isUnderMoney,
  type Parts,
  readGrid,
  readLateDate,
  readOpening,
  splitRow,
  startsLikeDate,
  withinTable,
} from "./rows.ts";
import {
  type Heading,
  isBankTalk,
  type Label,
  OPENING,
  PAGE_FURNITURE,
  readAcross,
  readHeading,
  readLabels,
  SECTION_SUM,
} from "./wording.ts";

type Around = { above: Line | undefined; below: Line | undefined };

const MAX_WRAPS = 3;
const isShort = ({ text }: Line): boolean => text.split(/\s+/).length <= 6;
const isProse = (text: string): boolean => (text.match(/\b[a-z]{2,}\b/g)?.length ?? 0) >= 7;

/** Whether the line starts under the description of the row above it, or further right. */
function isIndented({ above, pending }: Scan, line: Line): boolean {
  const row = pending ?? above;
  if (!row || row.margin === null || line.left === null || row.page !== line.page || line.apart) return false;
  return line.left > row.margin - 1.5 * CHARACTER;
}

function startSection(scan: Scan, heading: Heading | null, below: Line | undefined): void {
  dropPending(scan);
  scan.above = null;
  if (heading?.name !== scan.section?.name) endRun(scan);
  scan.section = heading;
  scan.open = heading?.kind === "rows" && (scan.open || readOpening(below?.text ?? "").days.length > 0);
}

function startTable(scan: Scan, columns: Columns, above: string): void {
  dropPending(scan);
  Object.assign(scan, { columns, open: true, above: null, lined: false });
  const { name, direction } = columns;
  const kind = scan.section?.kind;
  const over =
    kind === "balances" ? /description|details/.test(name) : kind === "aside" && !readHeading(above, scan.card);
  if (over) scan.section = null;
  if (direction && scan.section?.direction !== direction) scan.section = { name, direction, kind: "rows" };
  // "Date  Payments and credits  Amount" may follow any section.
  else if (!direction && columns.sides.length > 0 && kind === "rows") scan.section = null;
}

/** Starts a table if the line holds its headings, and tells how many lines they take. */
function readTableHead(scan: Scan, line: Line, { above, below }: Around): number {
  const columns = readColumns(line, [above, below], scan.card);
  if (!columns) return 0;
  // Headings that are printed again on the same page start another table.
  const again = scan.part.drafts.at(-1)?.page === line.page && !scan.between.turned;
  if (again) scan.between.stranger ??= above?.text;
  startTable(scan, columns, above?.text ?? "");
  return columns.tall ? 2 : 1;
}

/** Whether a line of unknown words, with rows under it, may be a heading rather than a wrapped line. */
function mayHead(scan: Scan, line: Line, next: Line | undefined): boolean {
  const { above } = scan;
  const titled = isColumns(next);
  if (!next || !(titled || isRowLike(next.text)) || !isShort(line) || accountIn(line.text)) return false;
  if (!above || titled || line.apart || line.text.endsWith(":")) return true;
  if (line.left !== null && next.left !== null) return line.left < next.left + 1.5 * CHARACTER;
  // With no margins to go by, only a number or a town and its state mark the rest of a description.
  return !/\d|\.com\b|[ ,](?!IN$)[A-Z]{2}$/.test(line.text);
}

/** Takes in a line with no amount: a heading, the rest of a description, or neither. */
function readWords(scan: Scan, line: Line, below: Line | undefined): void {
  const titled = isColumns(below);
  const indented = isIndented(scan, line) && !titled;
  const heading = readHeading(line.text, scan.card);
  // "Card purchase" under a row is the rest of its description; a heading is in the plural.
  const plural = /s\b|interest|money|paid/.test(heading?.name ?? "");
  const wraps = (scan.above ?? scan.pending) && heading?.direction && !scan.card && !plural;
  // Words that line up with the description above them may be either, so the totals have to say.
  const margin = scan.above?.margin ?? 0;
  const linedUp = indented && (line.left ?? 0) < margin + 1.5 * CHARACTER && heading?.kind === "rows" && !scan.card;
  if (linedUp && heading.direction && scan.section?.direction && heading.direction !== scan.section.direction) {
    scan.section = { ...scan.section, rival: { text: line.text, direction: null } };
  } else if (heading && !wraps && !(indented && scan.pending)) {
    startSection(scan, heading, below);
    return;
  }
  const { above, pending } = scan;
  const notice = /\b(?:[Ww]e|our|[Yy]our)\b/.test(line.text);
  const furniture = PAGE_FURNITURE.test(line.text) || (!indented && scan.letterhead.has(line.text));
  const prose = notice || (isProse(line.text) && !indented);
  // An unknown heading must not leave its rows with the sign of the section before.
  const unknown = scan.part.drafts.length > 0 && !pending && !furniture && !prose && !heading;
  if (unknown && scan.section?.direction && mayHead(scan, line, below)) {
    doubtSection(scan, line.text);
    if (line.apart || (!indented && line.left !== null && above?.margin)) scan.above = null;
  }
  if (/\bpage\b|continued/i.test(line.text)) scan.between.turned = true;
  // What starts as far left as the date, with no row under it, is the next thing on the page.
  const outdented = !pending && above?.margin && !indented && (accountIn(line.text) || !isRowLike(below?.text ?? ""));
  const stray = furniture || prose || titled || outdented;
  if (pending && !stray && pending.wraps++ < MAX_WRAPS) pending.rest += `  ${line.text}`;
  else if (above && scan.above && !stray && above.page === line.page && above.wraps++ < MAX_WRAPS) {
    const { draft, margin } = above;
    if (indented && margin)
      scan.lastWrap = { line: line.index, text: line.text, margin, draft, before: draft.description };
    above.draft.description = `${above.draft.description} ${cleanDescription(line.text)}`.trim();
  } else if (indented) scan.above = null;
  else {
    dropPending(scan);
    scan.above = null;
    noteAccount(scan, line);
    if (unknown && isShort(line) && !accountIn(line.text)) scan.between.stranger = line.text;
  }
}

/** The line's balances and totals, unless it is a row that only sounds like one. */
function labelsOf(scan: Scan, line: Line, row: Parts, above: string): Label[] {
  const opening = readOpening(line.text);
  const dated = opening.days.length > 0;
  const inRows = scan.open && scan.part.drafts.length > 0;
  const labels = readLabels(opening.rest, scan.card).filter(({ kind, words }) => {
    // New Balance sells shoes. A statement that closes with a balance opens with one too.
    if (dated && words === "new balance" && !scan.part.opening) return false;
    if (kind === "total") return dated ? isBankTalk(words) && words !== "total" : row.days.length === 0;
    if (kind === "subject") {
      const late = row.days.length > 0 || (scan.open && readLateDate(row.rest));
      return !late && !scan.pending && !(inRows && !/s\b/.test(words));
    }
    return (
      !dated ||
      (kind !== "aside" && /^(?:\w+ )?(?:\w+ )?balance|^(?:brought|carried)/.test(words) && !/pay|transfer/.test(words))
    );
  });
  return labels.length > 0 ? labels : readAcross(above, line.text);
}

/** The line as its table has it: without a box beside the table, and with amounts only where amounts stand. */
function inTable(scan: Scan, whole: Line): { line: Line; row: Parts } {
  const { columns, running } = scan;
  const cropped = columns?.edge ? withinTable(whole, columns.edge) : whole;
  const own = splitRow(cropped, columns, running);
  const line = cropped === whole || (own.days.length > 0 ? own.figures.length > 0 : scan.open) ? cropped : whole;
  const row = line === cropped ? own : splitRow(whole, columns, running);
  const indented = isIndented(scan, line);
  const placed =
    columns && row.figures.every(({ span }) => span) && columns.money.length > (columns.sides.length > 0 ? 1 : 0);
  const under = placed ? row.figures.filter((figure) => isUnderMoney(figure, columns)) : row.figures;
  const worded = scan.lined && indented;
  const figures = under.length > 0 ? (scan.lined || under.length > 1 ? under : row.figures) : worded ? [] : row.figures;
  // A date within a description, such as the day of a card purchase, starts no row.
  if (indented && (figures.length === 0 || scan.pending)) {
    const rest = line.text.slice(0, figures[0]?.start).trim();
    return { line, row: { days: [], rest, check_number: null, figures } };
  }
  return { line, row: { ...row, figures } };
}

/** A figure that stands alone in the column of balances is no amount. */
function isBareBalance({ columns }: Scan, { figures: [figure, more] }: Parts): boolean {
  if (!columns?.balanceAt || !figure || more || columns.money.length < 2) return false;
  return columns.money.every((span) => overlap(figure.span, span) === (span === columns.balanceAt));
}

function readLine(scan: Scan, whole: Line, above: string, below: Line | undefined): void {
  const { line, row } = inTable(scan, whole);
  // Above a card's first table a date is the closing or the due date, and any amount beside it is the summary's.
  if (scan.summary && !scan.columns && !scan.section && row.days.length > 0) {
    const labels = readLabels(readOpening(line.text).rest, scan.card);
    for (const label of labels) addLabel(scan, line, label);
    if (labels.length > 0 || row.figures.length === 0 || !/[a-z]{2}/i.test(row.rest)) return;
  }
  if (line.text === "") return;
  const { figures, rest: words } = row;
  if (figures.length > 0 && /^pending\b/i.test(line.text)) {
    scan.part.aside.push({ line: line.index, why: "pending" });
    return;
  }
  const dated =
    row.days.length > 0 && !(figures.length === 0 && (rangeIn(line.text) || PAGE_FURNITURE.test(words || "a")));
  const wrapped = figures.length === 0 && isIndented(scan, line);
  const labels = wrapped ? [] : labelsOf(scan, line, row, above);
  const grid = scan.pending || wrapped ? null : readGrid(line.text);
  const balances = scan.section?.kind === "balances";
  const dateLeads = scan.columns?.name.startsWith("date") && scan.section?.kind !== "checks";
  const trailing = dated || figures.length === 0 ? null : readLateDate(words);
  const late = !dateLeads || line.pieces.some(({ text }) => text === trailing?.days[0]?.text) ? trailing : null;
  // A line of a grid with a misread cell must not pass for one row that has figures for a description.
  const brokenGrid =
    !grid && figures.length > 0 && !/[a-z]{4}/i.test(line.text) && (balances || findFigures(words).length > 0);
  const summed = !dated && SECTION_SUM.test(line.text) ? readHeading(line.text, scan.card) : null;
  if (summed) {
    startSection(scan, summed, below);
    for (const figure of findFigures(line.text).slice(-1))
      addLabel(scan, line, { kind: "subject", words: summed.name, figure });
  } else if (labels.length === 0 && (brokenGrid || (!dated && figures.length > 0 && startsLikeDate(line.text)))) {
    if (!balances) scan.part.unread.push({ line: line.index, priced: true });
  } else if (labels.length > 0) {
    dropPending(scan);
    scan.above = null;
    noteAccount(scan, line);
    for (const label of labels) addLabel(scan, line, label);
    // A heading may carry its section's total.
    const heading = labels[0]?.kind === "subject" ? readHeading(words, scan.card) : null;
    if (heading && (scan.open || isColumns(below) || isRowLike(below?.text ?? ""))) scan.section = heading;
  } else if (scan.section?.kind === "aside" && (dated || figures.length > 0)) {
    if (dated && figures.length > 0) scan.part.aside.push({ line: line.index, why: `under "${scan.section.name}"` });
    scan.open = false;
  } else if (
    grid &&
    (balances ||
      grid.length > 1 ||
      scan.section?.kind === "checks" ||
      (!words && (listsRows(scan) || scan.part.daily.at(-1)?.line === line.index - 1)))
  ) {
    addGrid(scan, line, grid);
    if (balances) scan.open = false;
  } else if (scan.open && !scan.pending && isBareBalance(scan, row)) {
    const last = scan.part.drafts.at(-1);
    if (last) last.balance ??= figures[0] ?? null;
    else scan.part.opening ??= figures[0] ?? null;
    if (dated && last) scan.part.unread.push({ line: line.index, priced: false });
  } else if (dated) {
    // A date alone on its line heads the rows under it.
    if (scan.pending?.rest !== "") dropPending(scan);
    scan.pending = null;
    scan.above = null;
    if (figures.length > 0) addRow(scan, line, row);
    else if (scan.open || !isProse(line.text)) scan.pending = { ...row, ...wrappingOf(line, words), line };
  } else if (figures.length === 0) readWords(scan, line, below);
  else if (scan.pending) addRow(scan, line, { ...scan.pending, rest: `${scan.pending.rest}  ${words}`, figures });
  else if (late && (scan.open || scan.section?.direction) && !balances) addRow(scan, line, { ...late, figures });
  else if (scan.open && !balances && !isProse(words) && !accountIn(words) && !/x{4}/i.test(words)) {
    if (words !== "" || scan.part.drafts.length > 0) addRow(scan, line, row);
  } else scan.above = null;
}

/** Walks down the page, and sorts its lines into the rows, totals and balances of each account. */
export function scanLines(
  lines: Line[],
  card: boolean,
  closingDay: Day | null,
): { parts: Part[]; columns: Columns | null } {
  const counts = lines
    .filter(({ text }) => isRowLike(text) && (readGrid(text)?.length ?? 0) < 2)
    .map((line) => splitRow(line, null, true).figures.filter(({ cents }) => cents !== 0).length);
  const running = counts.filter((count) => count > 1).length * 2 > counts.filter((count) => count > 0).length;
  const part = emptyPart(closingDay);
  const firstRow = lines.findIndex(({ text }) => isRowLike(text));
  const firstTable = lines.findIndex(isColumns);
  const scan: Scan = {
    card,
    running,
    summary:
      card &&
      firstTable > 0 &&
      lines.slice(0, firstTable).filter(({ text }) => isRowLike(text)).length <= 2 &&
      lines.some(({ text }) => OPENING.test(text)),
    letterhead: new Set(lines.slice(0, Math.max(3, firstRow)).map(({ text }) => text)),
    closingDay,
    parts: [part],
    part,
    account: null,
    share: null,
    section: null,
    columns: null,
    open: false,
    closed: false,
    lined: false,
    run: { rows: 0, sizes: 0, net: 0 },
    between: {},
    pending: null,
    above: null,
  };
  let next = 0;
  for (const [at, line] of lines.entries()) {
    if (at < next) continue;
    const [above, below] = [lines[at - 1], lines[at + 1]];
    next = at + readTableHead(scan, line, { above, below });
    if (next === at) readLine(scan, line, `${lines[at - 2]?.text ?? ""}\n${above?.text ?? ""}`, below);
  }
  dropPending(scan);
  scan.part.account ??= scan.account;
  for (const { drafts } of scan.parts) placeSides(drafts);
  return { parts: scan.parts, columns: scan.columns };
}
