// What one line of a report is, whatever Markdown a model has dressed it in.

export interface KeyLine {
  name: string;
  written: string;
  value: string;
  /** Where the key begins, after any bullet. */
  column: number;
  /** Written as a key would be, and not as a sentence with a colon: `severity`, `**Severity**`, but not `KeyError`. */
  isDeliberate: boolean;
}

const ALIASES = new Map(
  Object.entries({
    run_id: ["runid"],
    bug_id: ["bugid"],
    repo_path: ["repo", "repopath", "repository", "repository_path"],
    bug_description: ["bugdescription", "description", "bug"],
    metadata: [],
    outcome: [],
    failing_command: ["failingcommand"],
    document_path: ["documentpath"],
  }).flatMap(([name, others]) => [name, ...others].map((alias) => [alias, name])),
);

const BULLET = /^\s*(?:(?:[-*+•]|\d{1,3}[.)])\s{1,8})?/;
const KEY = /^([*_`"']{0,4})([a-z](?:[\w\\ .-]{0,38}[a-z\d])?)([*_`"']{0,4})\s?(?:[:：]|=(?=\s))/i;
const LABEL = /^(?:#{1,6} )?([*_`]{0,4})([a-z][a-z\\_ ]{1,20}[a-z])[*_`]{0,4}$/i;
const CELLS = /^\|([^|]{1,60})\|(.*)\|$/;

export const indentOf = (line: string): number => line.length - line.trimStart().length;

export const isKnown = (name: string): boolean => ALIASES.has(name);

function nameOf(written: string): string {
  const name = written.replaceAll("\\", "");
  return ALIASES.get(name.toLowerCase().replace(/[ -]/g, "_")) ?? name;
}

export function keyOf(line: string): KeyLine | null {
  const column = BULLET.exec(line)?.[0].length ?? 0;
  const cells = CELLS.exec(line.slice(column));
  const text = cells ? `${cells[1]?.trim()}: ${cells[2]?.trim()}` : line.slice(column).replace(/^(?:#{1,6} |\{ ?)/, "");
  const key = KEY.exec(text);
  if (!key) {
    const [label = "", marks, written = ""] = LABEL.exec(line.slice(column)) ?? [];
    const isKey = isKnown(nameOf(written)) && (marks || label.startsWith("#"));
    return isKey ? { name: nameOf(written), written, value: "", column, isDeliberate: true } : null;
  }
  const [head, opening = "", written = "", closing = ""] = key;
  const unclosed = [...opening.slice(0, opening.length - closing.length)].reverse().join("");
  let value = text.slice(head.length);
  // The marks close after the colon, as in **key:**, or after the whole line, as in `key: value`.
  if (value.startsWith(unclosed)) value = value.slice(unclosed.length);
  else if (value.endsWith(unclosed)) value = value.slice(0, -unclosed.length);
  const name = nameOf(written);
  if (!isKnown(name) && /^\S/.test(value)) return null;
  return { name, written, value: value.trim(), column, isDeliberate: opening !== "" || /^[a-z][a-z\d_]*$/.test(name) };
}

export interface Fence {
  marks: string;
  info: string;
}

export function fenceOf(line: string): Fence | null {
  const [, marks, info = ""] = /^(`{3,20}|~{3,20})([^`~]*)$/.exec(line.trim()) ?? [];
  return marks ? { marks, info: info.trim() } : null;
}

export const closes = (fence: Fence, open: Fence | undefined): boolean =>
  open !== undefined && fence.info === "" && fence.marks.startsWith(open.marks);

export const isRule = (line: string): boolean => /^(?:-{3,}|={3,}|\*{3,}|_{3,})$/.test(line.trim());

export interface Heading {
  level: number;
  title: string;
}

/** Below every `#`: a line in bold, or one that is just `Escalation:`. */
const LABEL_LEVEL = 7;
const MAX_TITLE = 500;

export function headingOf(line: string, next: string): Heading | null {
  const text = line.trim();
  if (text.length > MAX_TITLE) return null;
  const title = text.replace(/[#*`]|\b_+|_+\b/g, "").trim();
  const hashes = /^(?:\*\*|`)?(#{1,6})(?:\s|(?=escalation))/i.exec(text)?.[1];
  if (hashes) return { level: hashes.length, title };
  if (/^escalation/i.test(title) && title.length < 60 && isRule(next)) return { level: 2, title };
  const isLabel = /^(?:\*\*|__)escalations?\b|^(?:\*\*|__)escalations?__|^escalations?(?: \d+)?:?$/i.test(text);
  return isLabel || /^\*\*[^*]+\*\*:?$/.test(text) ? { level: LABEL_LEVEL, title } : null;
}
