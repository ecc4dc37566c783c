import { convert, type FormatCallback, type SelectorDefinition } from "html-to-text";
import { Parser } from "htmlparser2";
import { decodeText } from "../../../core/platform/decode.ts";
import { listKind } from "../../../finance/classify.ts";
import { type Recognised, type Unreadable, unreadable } from "../../contracts/executor.ts";
import { withoutHidden } from "./html-hidden.ts";
import { TooIntricate } from "./html-styles.ts";

/** A saved page carries its pictures and styles inline. */
const MAX_HTML_LENGTH = 10 * 1024 * 1024;
const MAX_TAGS = 200_000;
const MAX_DEPTH = 2_000;
/** Mail layouts nest about a dozen tables. Each level reads its contents again. */
const MAX_NESTED_ROWS = 64;
/** Private-use characters, which mark places in the text until its row is put together. */
const [CELL_END, RAISED, TAB] = ["\ue000", "\ue001", "\ue002"];
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]|\u034f/g;
/** A cell this short beside a longer one is its amount. */
const MAX_VALUE_LENGTH = 24;
const MAX_SPAN = 20;
const MAX_TITLES = 10;
const BILL_WORDS = /invoice|receipt|bill|order|total|due/i;

/** A mail program shows a preheader in its list of messages, and not in the message. */
const SKIPPED = ["img", "hr", ".preheader"];

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.replace(INVISIBLE, "").replace(/\s/g, " ").trim() || []);
}

/** Cells side by side share a line, so that a label stays with its amount. Columns of a layout follow each other. */
function joinCells(row: string): string {
  const cells = row
    .split(CELL_END)
    .map(linesOf)
    .filter((cell) => cell.length > 0);
  const [first = [], last = []] = [cells[0], cells.at(-1)];
  if (cells.every((cell) => cell.length === first.length)) {
    return first.map((_, line) => cells.map((cell) => cell[line]).join("  ")).join("\n");
  }
  const isValue = last.length === 1 && (last[0] ?? "").length <= MAX_VALUE_LENGTH;
  if (!isValue) return cells.flat().join("\n");
  return [cells.map(([top]) => top).join("  "), ...cells.flatMap((cell) => cell.slice(1))].join("\n");
}

const spanOf = (colspan: unknown): number => Math.min(Math.max(Math.trunc(Number(colspan)) || 1, 1), MAX_SPAN);

/** As a spreadsheet would save the row: an empty cell keeps its place, which tells a debit from a credit. */
const tabCells = (row: string): string =>
  row
    .split(CELL_END)
    .slice(0, -1)
    .map((cell) => linesOf(cell).join(" "))
    .join(TAB);

function formatters(joinRow: typeof joinCells): Record<string, FormatCallback> {
  let depth = 0;
  return {
    row(element, walk, builder): void {
      if (++depth > MAX_NESTED_ROWS) throw new RangeError("Too deep");
      builder.openBlock();
      walk(element.children, builder);
      builder.closeBlock({ blockTransform: joinRow });
      depth--;
    },
    cell(element, walk, builder): void {
      builder.openBlock();
      walk(element.children, builder);
      builder.closeBlock({ blockTransform: (text) => text + CELL_END.repeat(spanOf(element.attribs?.colspan)) });
    },
    raised(element, walk, builder): void {
      builder.addInline(RAISED);
      walk(element.children, builder);
    },
    logo(element, _, builder): void {
      builder.openBlock();
      builder.addInline(String(element.attribs?.alt ?? "").replace(/\blogo\b/i, ""));
      builder.closeBlock();
    },
  };
}

const formatted = (format: string, selectors: string[]): SelectorDefinition[] =>
  selectors.map((selector) => ({ selector, format }));

const SELECTORS = [
  ...formatted("block", "h1 h2 h3 h4 h5 h6 table ul ol li dl blockquote center address".split(" ")),
  ...formatted("inline", ["a"]),
  ...formatted("row", ["tr"]),
  ...formatted("cell", ["td", "th"]),
  ...formatted("raised", ["sup"]),
  ...formatted(
    "logo",
    ["alt", "src", "class"].map((attribute) => `img[${attribute}*="logo" i]`),
  ),
  ...formatted("skip", SKIPPED),
];

/** html-to-text looks a tag's name up in a plain object, and fails on the one that every object inherits. */
export const convertible = (html: string): string => html.replace(/(?<=<\/?)constructor/gi, "x-constructor");

/** The parser's time grows with the square of the depth, so it is stopped long before the converter would give up. */
function checkDepth(html: string): void {
  let depth = 0;
  new Parser({
    onopentagname(): void {
      if (++depth > MAX_DEPTH) throw new RangeError("Too deep");
    },
    onclosetag: () => depth--,
  }).end(html);
}

/** What a reader of the page sees, line by line. Nothing that it links to is fetched. */
export function htmlLines(html: string, joinRow = joinCells): string[] | Unreadable {
  if (html.length > MAX_HTML_LENGTH || html.split("<", MAX_TAGS + 1).length > MAX_TAGS) {
    return unreadable("The page has over 10 MB of HTML or 200,000 tags.", "Print the receipt to a PDF and send that.");
  }
  try {
    checkDepth(html);
    const text = convert(convertible(withoutHidden(html)), {
      wordwrap: false,
      formatters: formatters(joinRow),
      selectors: SELECTORS,
    });
    // Raised cents would otherwise make $12.99 into $1299.
    const priced = text.replace(/(\d)\.?\ue001\.?(\d\d)(?!\d)/g, "$1.$2");
    return linesOf(priced.replace(/[\ue000\ue001]/g, " "));
  } catch (error) {
    if (error instanceof TooIntricate) {
      return unreadable("The page has too many styles to tell what it shows. Print it to a PDF and send that.");
    }
    if (!(error instanceof RangeError)) throw error;
    return unreadable("The page's HTML is nested too deeply.", "Print the receipt to a PDF and send that.");
  }
}

export const asText = (lines: string[]): Recognised => ({
  outcome: "text",
  text: { source: "text", lines: lines.map((text) => ({ text, page: 1 })) },
});

/** What many banks call a download for Excel is a page of one table, with a few lines of title. */
function exportedTable(html: string, shown: string[]): Recognised | null {
  const rows = html.match(/<table[\s>]/gi)?.length === 1 && htmlLines(html, tabCells);
  if (!Array.isArray(rows)) return null;
  const titles = rows.filter((row) => row.split(TAB).filter(Boolean).length < 3);
  const mayBeBill = listKind(asText(shown).text) === null && titles.some((title) => BILL_WORDS.test(title));
  const table = asText([...rows.map((row) => row.replaceAll(TAB, "\t")), ""]);
  return titles.length <= MAX_TITLES && !mayBeBill && listKind(table.text) === "statement" ? table : null;
}

export function extractHtml(bytes: Uint8Array): Recognised | Unreadable {
  const html = decodeText(bytes);
  const lines = htmlLines(html);
  if (!Array.isArray(lines)) return lines;
  const table = exportedTable(html, lines);
  if (table) return table;
  return lines.length > 0 ? asText(lines) : unreadable("The page shows no text. Print it to a PDF and send that.");
}
