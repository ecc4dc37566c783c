// An apostrophe keeps a spreadsheet from running a cell, or from reading it as a number. Quotes do not: a spreadsheet
// that splits at semicolons ignores a quote that follows a comma. So each place where a cell could begin is guarded.

const PLACES = [
  String.raw`(?<=^|[,;|\t\r\n])_(?=(?:['"]|[^\S\t\r\n])*[-+=@＝＋－＠])`,
  // A space or a colon separates only on request. "Rent - March" stays as it is, and only a whole formula is guarded.
  String.raw`(?<=[ :])_(?=['"]*=\S)`,
  String.raw`^_(?='*[\t\r])`,
];
const placesWith = (mark: string): RegExp => new RegExp(PLACES.join("|").replaceAll("_", mark), "g");
const [UNGUARDED, GUARDED] = [placesWith(""), placesWith("'")];
/** Each place comes before one of these. Most cells have none, and the search for places is slow. */
const SIGNS = /[-+=@＝＋－＠\t\r]/;

/** It would lose its leading zeros or its last digits, or become a date. */
const NUMBER = /^\d[\d.,:/eE -]*$/;
const GUARDED_NUMBER = /^'+\d[^']*$/;

/** Where the text has an apostrophe of its own at such a place it gets one more, so that `unguardCell` is exact. */
export function guardCell(text: string): string {
  const guarded = SIGNS.test(text) ? text.replace(UNGUARDED, "'") : text;
  return NUMBER.test(text) || GUARDED_NUMBER.test(text) ? `'${guarded}` : guarded;
}

export function unguardCell(cell: string): string {
  if (!cell.includes("'")) return cell;
  const text = cell.replace(GUARDED, "");
  return GUARDED_NUMBER.test(text) ? text.slice(1) : text;
}
