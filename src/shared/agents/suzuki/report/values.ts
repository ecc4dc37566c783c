// A key's value: as YAML where it is written as YAML, and otherwise as it stands.
import { parseDocument } from "yaml";
import { fenceOf, indentOf } from "./lines.ts";

/** The YAML parser is not linear on all input, so a longer or deeper value is taken as plain text. */
const MAX_YAML_CHARACTERS = 20_000;
const MAX_YAML_DEPTH = 64;
const SCALAR_HEADER = /^[|>][+\-\d]{0,2}(?:\s+#.*)?$/;
const MARKED = /^(`{1,3}|\*\*|["'“‘])\s?(.{1,2000}?)\s?(?:\1|[”’])/;

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = "[{".includes(bracket) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > MAX_YAML_DEPTH) return true;
  }
  return false;
}

/** Undefined where it is neither JSON nor YAML. */
export function structured(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text.length > MAX_YAML_CHARACTERS || nestsTooDeep(text)) return undefined;
  }
  try {
    const document = parseDocument(text, { uniqueKeys: false, logLevel: "silent", prettyErrors: false });
    return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: 0 });
  } catch {
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function dedent(lines: string[]): string {
  const margin = lines.reduce((least, line) => (line === "" ? least : Math.min(least, indentOf(line))), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join("\n")
    .trim();
}

/** Unquoted text is never given to YAML, which would drop what follows a `#` and stumble on a colon. */
export function textOf(first: string, rest: string[]): string {
  const body = dedent(rest);
  if (SCALAR_HEADER.test(first)) {
    const folded = first.startsWith(">") && structured(`>\n${body.replace(/^/gm, " ")}`);
    return typeof folded === "string" ? folded.trim() : body;
  }
  const whole = [first.replace(/^\| /, ""), ...(rest[0] === "" ? [""] : []), body].join("\n").trim();
  const quoted = /^["']/.test(whole) && structured(whole.replace(/\s?\}$/, "").replace(/,$/, ""));
  return typeof quoted === "string" ? quoted.trim() : whole;
}

/** One line, without its fence, its backticks or the words after them. */
export function literalOf(text: string): string {
  const lines = text.split("\n").filter((line) => !fenceOf(line));
  const bare = lines.join("\n").trim();
  return (/^(?:`|\*\*)/.test(bare) && MARKED.exec(bare)?.[2]?.replace(/^`|`$/g, "")) || bare;
}

export const isBlank = (text: string): boolean =>
  /^\W{0,3}(?:none|null|nil|n\/a|unknown|not (?:applicable|known|available)|tbd)(?:\W{0,3}$|\s[(—–-])|^(?:[-~—]?|<[^<>]*>|\.\.\.)$/i.test(
    text,
  );

const PROSE = /\s[([#—–→←<]|\s-{1,2}[\s>]|\s\/|[,;:.]\s|—/;
const PROSE_WORD =
  /^(?:the|a|an|is|was|which|that|this|it|its|i|we|our|on|in|at|for|from|to|as|or|but|where|see|not|live|main|branch|repo|repository|checkout|probably|maybe|assumed|only|here)$/i;

/** A path as models write one: quoted or not, with spaces or not, and often with a remark after it. */
export function pathOf(text: string): string {
  const line = text.split("\n").find((each) => !fenceOf(each)) ?? "";
  if (isBlank(line)) return "";
  const start = /(?<!\S)[`"'“‘*[]{0,3}(?:[/~]|\.{1,2}\/|[a-z]:[\\/])/i.exec(line)?.index ?? 0;
  // Only after a remark that comes first, such as "the repository at /srv/books".
  const rest = /^\S*[/\\]/.test(line) ? line : line.slice(start);
  const marked = MARKED.exec(rest)?.[2] ?? /^\[([^\]]{1,1000})\]\(/.exec(rest)?.[1];
  if (marked) return marked.replace(/^`|`$/g, "");
  const words = (rest.split(PROSE)[0] ?? "").trim().split(" ");
  const remark = words.findIndex((word, at) => at > 0 && PROSE_WORD.test(word));
  const path = remark < 0 ? words : words.slice(0, remark);
  const folders = path.findLastIndex((word) => /[/\\]/.test(word)) + 1;
  // After the last folder, "My Books" goes on with the name, and a longer run of words does not.
  const isName = path.length - folders <= (remark < 0 ? 2 : 0) || /^[A-Z\d]/.test(path[folders] ?? "");
  return (isName ? path : path.slice(0, Math.max(folders, 1)))
    .join(" ")
    .replaceAll("\\ ", " ")
    .replace(/(?<=[^./])[.,;:]$/, "");
}
