/** A till gives the point a whole cell, which comes back as a space: `12. 50`. Only at the end of a column. */
const SPLIT_AMOUNT = /(?<![\d.,/-])(\d{1,7}) ?\. ?(\d\d)(?= {2}|$| ?[A-Z*]{1,3}$)/g;
/** Straight after a currency's letters, Tesseract's English takes a lone 0 or 5 for a letter too: `RMO.28`. */
const LETTER_FOR_DIGIT = /(?<=\b(?:RM|USD|EUR|GBP)|[$€£])[OS](?=\d{0,4} ?\. ?\d\d\b)/g;

/** Undoes Tesseract's habits with amounts. Nothing is added: a lost point or digit stays lost. */
export function tidyLine(text: string): string {
  return text
    .trim()
    .replace(/ {3,}/g, "  ")
    .replace(LETTER_FOR_DIGIT, (letter) => (letter === "O" ? "0" : "5"))
    .replace(SPLIT_AMOUNT, "$1.$2");
}
