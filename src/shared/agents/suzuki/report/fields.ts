// Splits a section into blocks of keys. Many a block is not YAML as a whole, so keys are found line by line.
import { indentOf, isKnown, type KeyLine, keyOf } from "./lines.ts";
import type { Line } from "./sections.ts";
import { dedent, isRecord, literalOf, pathOf, structured, textOf } from "./values.ts";

interface Field extends KeyLine {
  indent: number;
  rest: string[];
}

const OWN_KEYS = ["run_id", "bug_id", "repo_path", "bug_description"];

/** Whether the value begins on a later line than its key. */
const isBelow = (value: string): boolean => /^(?:[|>].?)?$/.test(value);

const isNested = (key: KeyLine, parent: Field | undefined): boolean =>
  parent !== undefined && key.column > parent.column;

function beginsField(key: KeyLine, field: Field | null, inMetadata: boolean): boolean {
  if (!field) return isKnown(key.name) || inMetadata;
  if (field.name === "metadata") return ["", "{"].includes(field.value) || !isNested(key, field);
  const isEmpty = isBelow(field.value) && !field.rest.some(Boolean);
  // Indented under a value of one line, a known key is only badly aligned.
  const isOneLine = OWN_KEYS.includes(field.name) && field.name !== "bug_description";
  if (isNested(key, field)) return isKnown(key.name) && (isOneLine || (key.name === "metadata" && key.value === ""));
  if (field.name !== "bug_description") return isKnown(key.name) || key.isDeliberate || inMetadata;
  return isKnown(key.name) || (key.isDeliberate && !isEmpty && !/^(?:error|fatal|panic|warning)$/.test(key.name));
}

/** What follows a value after a blank line, without indentation, is the report's own prose. */
function continues({ name, value, indent, rest }: Field, text: string): boolean {
  if (text === "" || indentOf(text) > indent) return true;
  const first = rest.find((line) => line !== "");
  if (first === undefined && isBelow(value)) return true;
  if (name !== "bug_description") return false;
  const isFlush = first !== undefined && indentOf(first) <= indent && isBelow(value);
  return isFlush || rest.at(-1) !== "" || text.trimStart().startsWith("Traceback");
}

function fieldsOf(lines: Line[]): Field[][] {
  const blocks: Field[][] = [];
  let names = new Set<string>();
  let field: Field | null = null;
  let metadata: Field | undefined;
  let isBroken = false;
  for (const { text, kind } of lines) {
    const key = kind === "text" ? keyOf(text) : null;
    if (kind === "break") {
      isBroken = true;
      if (field?.value || field?.rest.some(Boolean)) field = null;
    } else if (key && beginsField(key, field, isNested(key, metadata))) {
      const isOwn = OWN_KEYS.includes(key.name) && !(isNested(key, metadata) && names.has(key.name));
      const isWhole = names.has("repo_path") && names.has("bug_description");
      const isNextItem = key.column > indentOf(text) && blocks.at(-1)?.[1]?.indent === key.column;
      if (blocks.length === 0 || (isOwn && (names.has(key.name) || (isWhole && (isBroken || isNextItem))))) {
        blocks.push([]);
        names = new Set();
      }
      const name = !isOwn && OWN_KEYS.includes(key.name) ? `metadata.${key.written}` : key.name;
      field = { ...key, name, indent: indentOf(text), rest: [] };
      metadata = name === "metadata" ? field : isNested(key, metadata) ? metadata : undefined;
      blocks.at(-1)?.push(field);
      names.add(name);
      isBroken = false;
    } else if (field && (kind === "quoted" || continues(field, text))) {
      if (text !== "" || field.rest.length !== 1 || field.rest[0] !== "") field.rest.push(text);
    } else field = null;
  }
  return blocks;
}

function fieldValue({ name, value, rest }: Field): unknown {
  const text = textOf(value, rest);
  if (name === "bug_description") return text;
  if (name === "metadata" && text === "{") return {};
  if (name === "repo_path" || name === "document_path") return pathOf(text);
  if (name === "run_id" || name === "bug_id") return literalOf(text).split(/\n|\s[(#—]|\s-\s/)[0];
  if (name === "failing_command" || name === "outcome") return literalOf(text);
  const isYaml = /^(?:[{[]|(?:-?[1-9]\d{0,8}|0|true|false)$)/.test(text) || value === "";
  const parsed = isYaml ? structured(value === "" ? dedent(rest) : text.replace(/,$/, "")) : undefined;
  return parsed ?? literalOf(text);
}

/** Each block's keys, those under `metadata` beside the others. */
export const keyedBlocks = (lines: Line[]): Record<string, unknown>[] =>
  fieldsOf(lines).map((fields) => Object.fromEntries(fields.map((field) => [field.name, fieldValue(field)])));

/** A request, a list of them, or either under `escalation` or `escalations`. */
function recordsIn(value: unknown): Record<string, unknown>[] {
  const inner = isRecord(value) ? (value.escalations ?? value.escalation ?? value) : value;
  return (Array.isArray(inner) ? inner : [inner]).filter(isRecord);
}

/** The blocks that are written as JSON, each stretch between fences holding one value. */
export function jsonBlocks(lines: Line[]): Record<string, unknown>[] {
  const stretches: string[][] = [[]];
  for (const { text, kind } of lines) {
    if (kind === "break") stretches.push([]);
    else stretches.at(-1)?.push(text);
  }
  return stretches.flatMap((stretch) => {
    const first = stretch.findIndex((line) => /^\s*[{[]/.test(line) || isKnown(keyOf(line)?.name ?? ""));
    const last = stretch.findLastIndex((line) => /[}\]]$/.test(line));
    if (!/^\s*[{[]/.test(stretch[first] ?? "")) return [];
    return recordsIn(structured(stretch.slice(first, last + 1).join("\n")))
      .map((record) => Object.entries(record).map(([name, value]) => [keyOf(`${name}: `)?.name ?? name, value]))
      .filter((entries) => entries.some(([name]) => OWN_KEYS.includes(String(name))))
      .map((entries) => Object.fromEntries(entries));
  });
}
