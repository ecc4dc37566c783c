import type { DocumentText, TextLine } from "../../contracts/text.ts";
import { tidy } from "./figures.ts";

/** Edges as fractions of the page's width. */
export type Span = { left: number; right: number };
/** Characters of a line that stand apart, and where on the page, if that is known. */
export type Piece = { text: string; start: number; end: number; span: Span | null };

export type Line = {
  text: string;
  page: number;
  /** Among the document's lines, from 0. */
  index: number;
  /** A blank line, or the room for one, stands above it. */
  apart: boolean;
  /** Null where the text has lost its margins. */
  left: number | null;
  pieces: Piece[];
};

/** The width of a typed character, on a page that holds 120. */
export const CHARACTER = 1 / 120;

export const piecesOf = (text: string): Piece[] =>
  [...text.matchAll(/\S+(?: \S+)*/g)].map(({ 0: piece, index }) => ({
    text: piece,
    start: index,
    end: index + piece.length,
    span: null,
  }));

/** Within a piece every character is taken to be as wide as the next. */
export function spanOf({ pieces }: Line, { start, end }: { start: number; end: number }): Span | null {
  const at = (offset: number, piece: Piece | undefined): number | null =>
    piece?.span
      ? piece.span.left + ((piece.span.right - piece.span.left) * (offset - piece.start)) / (piece.end - piece.start)
      : null;
  const inside = pieces.filter((piece) => piece.end > start && piece.start < end);
  // A currency sign may stand at the far side of its column.
  const first = inside.find(({ text }) => /\w/.test(text));
  const [left, right] = [at(Math.max(start, first?.start ?? 0), first), at(end, inside.at(-1))];
  return left === null || right === null ? null : { left, right };
}

export const overlap = (a: Span | null, b: Span | null): boolean => !!a && !!b && a.left < b.right && b.left < a.right;

function fromCells(cells: NonNullable<TextLine["cells"]>): Pick<Line, "text" | "pieces"> {
  let text = "";
  const pieces: Piece[] = [];
  for (const { left, right, text: raw } of cells) {
    const piece = tidy(raw);
    if (piece === "" || text.length > 500) continue;
    text += text === "" ? piece : `  ${piece}`;
    pieces.push({ text: piece, start: text.length - piece.length, end: text.length, span: { left, right } });
  }
  return { text, pieces };
}

/** The lines that have any text, each with what is known of where its pieces stand. */
export function placeLines({ lines }: DocumentText, skipped: Set<number>): Line[] {
  const aligned = lines.some(({ text }) => /\S {3}/.test(text.trim()));
  const margins = lines.some(({ text }) => /^ +\S/.test(text));
  return lines.flatMap(({ text: raw, page, box, cells }, index): Line[] => {
    const indent = raw.search(/\S/);
    if (indent < 0 || skipped.has(index + 1)) return [];
    const before = lines[index - 1];
    const gap = box && before?.box && before.page === page ? box.y - before.box.y - before.box.height : 0;
    const line = { page, index, apart: before?.text.trim() === "" || gap > (box?.height ?? 0) * 1.2 };
    if (cells?.length) return [{ ...line, ...fromCells(cells), left: cells[0]?.left ?? null }];
    const text = tidy(raw.trim());
    const pieces = piecesOf(text);
    const last = pieces.at(-1);
    if (box && last) {
      const right = box.x + box.width;
      last.span = { left: Math.max(box.x, right - last.text.length * CHARACTER), right };
    } else if (aligned && !/[|\t]/.test(raw) && (margins || pieces.length > 2)) {
      for (const piece of pieces)
        piece.span = { left: (indent + piece.start) * CHARACTER, right: (indent + piece.end) * CHARACTER };
    }
    return [{ ...line, text, pieces, left: box?.x ?? (margins ? indent * CHARACTER : null) }];
  });
}
