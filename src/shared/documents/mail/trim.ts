/** The marks below are short, and a longer line is never tried against them. */
const MAX_MARK_LENGTH = 300;
const MAX_SIGNATURE_LINES = 6;
const MAX_SIGNATURE_WORDS = 8;

const HISTORY = /^(?:-{2,20} ?(?:original|forwarded) message ?-{2,20}|begin forwarded message:)$/i;
const DEVICE = /^(?:sent from (?:my (?:\S+ ){0,3}\S+|(?:yahoo )?mail for .*|outlook.*)|get outlook for .*)$/i;
const CLOSING =
  /^(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|sincerely|cheers|(?:many )?thanks|thank you),$/i;

const mark = (line = ""): string => (line.length > MAX_MARK_LENGTH ? "" : line.trim());

/** Outlook quotes nothing: it puts the earlier message's headers under the reply. */
function beginsHistory(lines: string[], at: number): boolean {
  if (HISTORY.test(mark(lines[at]))) return true;
  const below = lines.slice(at + 1, at + 6).map(mark);
  const has = (header: RegExp): boolean => below.some((line) => header.test(line));
  return /^\*?from:/i.test(mark(lines[at])) && has(/^\*?(?:sent|date):/i) && has(/^\*?subject:/i);
}

/** Answers written between quoted lines stay. */
function unquoted(lines: string[]): string[] {
  const kept: string[] = [];
  for (const line of lines) {
    if (/^>(?:[ >]|$)/.test(line)) continue;
    const isAttribution = (text: string): boolean => /^On .*wrote:$/.test(text) && /\d/.test(text);
    if (isAttribution(mark(line))) continue;
    if (isAttribution(`${mark(kept.at(-1))} ${mark(line)}`)) kept.pop();
    else kept.push(line);
  }
  return kept;
}

function unsigned(lines: string[]): string[] {
  const body = lines.filter((line) => !DEVICE.test(mark(line)) && !/^_{10,}$/.test(mark(line)));
  const closing = body.findLastIndex((line) => CLOSING.test(mark(line)));
  const below = body.slice(closing + 1).filter((line) => line.trim());
  // A postscript, a question or an amount under the closing is still part of the message.
  const isName = (line: string): boolean =>
    line.split(" ").length <= MAX_SIGNATURE_WORDS && !/[?$]|^p\.?s\b/i.test(line);
  return closing >= 0 && below.length <= MAX_SIGNATURE_LINES && below.every(isName) ? body.slice(0, closing) : body;
}

/** Parts what the sender wrote from the messages under it. `signature` is what stands between them, under a `--`. */
export function trimMail(text: string): { written: string; signature: string; history: string; isForward: boolean } {
  const lines = text.split(/\r?\n/);
  const found = lines.findIndex((_, at) => beginsHistory(lines, at));
  const end = found < 0 ? lines.length : found;
  const own = unquoted(lines.slice(0, end));
  const dashes = own.findIndex((line) => mark(line) === "--");
  const signed = dashes < 0 ? own.length : dashes;
  return {
    written: unsigned(own.slice(0, signed)).join("\n").trim(),
    signature: own.slice(signed + 1).join("\n"),
    history: lines.slice(end).join("\n").trim(),
    isForward: /forwarded/i.test(mark(lines[end])),
  };
}
