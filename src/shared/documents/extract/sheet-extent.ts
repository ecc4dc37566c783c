// What a sheet would cost the workbook library, found before the library is given it.
import { strFromU8 } from "fflate";
import { readTags } from "../../finance/tags.ts";

const PIECE_BYTES = 500_000;
const STEP_BYTES = 16_384;
const MAX_TAG_STEPS = 4;

/** Decoded a piece at a time: the last string that a pattern has searched stays in memory. */
function* rowAndCellTags(xml: Uint8Array): Generator<string> {
  for (let start = 0, end = 0; end >= 0; start = end) {
    end = xml.indexOf("<".charCodeAt(0), start + PIECE_BYTES);
    const piece = strFromU8(xml.subarray(start, end < 0 ? undefined : end));
    for (const [tag] of piece.matchAll(/<(?:\w{1,20}:)?(?:row|c)\s[^<>]*>/g)) yield tag;
  }
}

/**
 * The library fills in every cell above and to the left of the last one, however few of them the file holds.
 * NaN where an address is damaged, which it would take for a far one.
 */
export function cellsSpanned(xml: Uint8Array): number {
  let [rows, filledRows, columns] = [0, 0, 0];
  for (const tag of rowAndCellTags(xml)) {
    const [, letters = "", number = "", rest] = /\sr\s*=\s*["']([A-Z]*)(\d*)([^"']?)/.exec(tag) ?? [];
    if (rest) return Number.NaN;
    rows = Math.max(rows, Number(number));
    // A cell that has only a colour or a border closes itself.
    if (letters === "" || tag.endsWith("/>")) continue;
    filledRows = Math.max(filledRows, Number(number));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows + filledRows * columns;
}

/** The library reads a tag or a value that never ends again for each piece of the sheet, in ever smaller pieces. */
export function hasEndlessTag(xml: Uint8Array): boolean {
  let silent = 0;
  function* steps(): Generator<string> {
    for (let at = 0; at < xml.length && ++silent <= MAX_TAG_STEPS; at += STEP_BYTES) {
      yield strFromU8(xml.subarray(at, at + STEP_BYTES));
    }
  }
  const heard = (): void => {
    silent = 0;
  };
  readTags(steps(), { open: heard, close: heard, text: () => {} });
  return silent > MAX_TAG_STEPS;
}
