// Finds the Escalation sections of a report. A Markdown parser would not do: models put the heading inside a fence.
import { closes, type Fence, fenceOf, type Heading, headingOf, indentOf, isKnown, isRule, keyOf } from "./lines.ts";

export interface Line {
  text: string;
  /** `quoted` belongs to the description whatever it looks like. A `break` is a fence, a rule or a lesser heading. */
  kind: "text" | "quoted" | "break";
}

export interface Section {
  /** The words after "Escalation". */
  remark: string;
  /** False under a heading such as "Why this was not escalated", or a title, where only keys make a block. */
  isCertain: boolean;
  lines: Line[];
}

interface Open extends Section {
  level: number;
  /** How many fences were open at its heading. */
  depth: number;
}

const MAX_FENCES = 16;
const MAX_INDENT = 200;
const OPENS = /^[^a-z]{0,12}(?:(?:suzuki|bug|code|outcome c)\W{1,4})?escalations?\b/i;
const MENTIONS = /\bescalat(?:e|ed|ions?)\b/i;
const ABOUT = /^\W*(?:policy|policies|rules?|criteria|history|process|path|guide\w*|check)\b/i;

const tidy = (line: string): string =>
  line
    .replaceAll("\u00a0", " ")
    .slice(Math.max(indentOf(line) - MAX_INDENT, 0))
    .trimEnd();

const beginsWithKey = (line = ""): boolean => isKnown(keyOf(line)?.name ?? "");

function open({ level, title }: Heading, depth: number): Open {
  const remark = title.replace(OPENS, "");
  const isCertain = remark !== title && !ABOUT.test(remark);
  // "**Escalation:** repo_path: /srv/books"
  const rest = remark.replace(/^\W+/, "");
  const lines: Line[] = keyOf(rest)?.name === "repo_path" ? [{ text: rest, kind: "text" }] : [];
  return { remark, isCertain, lines, level, depth };
}

/** A section that is quoted with `>` is read as if it were not. */
function unquoted(lines: string[]): string[] {
  let isQuoted = false;
  return lines.map((line) => {
    const inner = line.replace(/^ {0,3}> ?/, "");
    isQuoted = inner !== line && (isQuoted || beginsWithKey(inner) || MENTIONS.test(headingOf(inner, "")?.title ?? ""));
    return isQuoted ? inner : line;
  });
}

export function sectionsOf(report: string[]): Section[] {
  const lines = unquoted(report.map(tidy));
  const sections: Open[] = [];
  const fences: Fence[] = [];
  let section: Open | null = null;
  /** The indentation of the description's key, while we are in its value. */
  let described: number | null = null;
  /** A fence that the description opened without indenting it, as around a traceback. */
  let quoting: Fence | null = null;

  if (beginsWithKey(lines.find((line) => line !== "" && !fenceOf(line) && !isRule(line)))) {
    section = { remark: "", isCertain: false, lines: [], level: 6, depth: 0 };
    sections.push(section);
  }

  for (const [at, text] of lines.entries()) {
    const next = lines[at + 1] ?? "";
    const fence = fenceOf(text);
    const heading = headingOf(text, next);
    if (quoting && !(heading && indentOf(text) === 0 && text.startsWith("##") && OPENS.test(heading.title))) {
      section?.lines.push({ text, kind: "quoted" });
      if (fence && closes(fence, quoting)) quoting = null;
      continue;
    }
    quoting = null;
    if (described !== null && (text === "" || (indentOf(text) > described && (fence || heading || isRule(text))))) {
      section?.lines.push({ text, kind: "quoted" });
    } else if (fence && closes(fence, fences.at(-1))) {
      fences.pop();
      described = null;
      if (section && fences.length < section.depth && section.lines.some((line) => line.text !== "")) section = null;
      section?.lines.push({ text: "", kind: "break" });
    } else if (fence && described !== null && !beginsWithKey(next) && !next.startsWith("##") && !/^[{[]$/.test(next)) {
      quoting = fence;
      section?.lines.push({ text, kind: "quoted" });
    } else if (fence || isRule(text)) {
      if (fence && fences.length < MAX_FENCES) fences.push(fence);
      described = null;
      section?.lines.push({ text: "", kind: "break" });
    } else if (heading && !beginsWithKey(text)) {
      const isComment = section && heading.level === 1 && (fences.length > section.depth || beginsWithKey(next));
      if (isComment && !OPENS.test(heading.title)) continue;
      described = null;
      if (MENTIONS.test(heading.title)) {
        // The words before it only led up to it.
        if (section && (heading.level > section.level || fences.length > section.depth)) section.isCertain = false;
        section = open(heading, fences.length);
        sections.push(section);
      } else if (section && heading.level <= section.level) section = null;
      else section?.lines.push({ text: "", kind: "break" });
    } else if (section) {
      const key = keyOf(text);
      const isOuter: boolean = described === null || indentOf(text) <= described;
      if (key && isKnown(key.name) && isOuter) described = key.name === "bug_description" ? indentOf(text) : null;
      section.lines.push({ text, kind: "text" });
    }
  }
  return sections;
}
