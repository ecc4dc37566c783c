import { tryJson } from "../../core/http.ts";

/** The same limit as a request's body: deeper values overflow `JSON.stringify` and SQLite. */
const MAX_DEPTH = 64;

/** Each outermost stretch from a bracket to its partner, in one pass. Null when one nests too deep. */
function bracketed(text: string): string[] | null {
  const found: string[] = [];
  let [start, depth, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at += 1) {
    const character = text[at];
    if (quoted) {
      if (character === "\\") at += 1;
      else if (character === '"') quoted = false;
    } else if (character === "{" || character === "[") {
      if (depth === 0) start = at;
      depth += 1;
      if (depth > MAX_DEPTH) return null;
    } else if (depth > 0 && character === '"') {
      quoted = true;
    } else if (depth > 0 && (character === "}" || character === "]")) {
      depth -= 1;
      if (depth === 0) found.push(text.slice(start, at + 1));
    }
  }
  return found;
}

/** A model that thinks aloud or corrects itself gives its answer last. An object beats a stray "[1]". */
function lastValue(text: string): unknown {
  const values = (bracketed(text) ?? []).map(tryJson).filter((value) => value !== undefined);
  return values.findLast((value) => !Array.isArray(value)) ?? values.at(-1);
}

/** The JSON in a model's reply: bare, in a code fence or among prose. Undefined when there is none. */
export function parseJsonReply(text: string): unknown {
  const whole = bracketed(text) ? tryJson(text.trim()) : undefined;
  if (whole !== undefined) return whole;
  const answer = text.split("</think>").at(-1) ?? "";
  const fenced = answer.split("```").filter((_, index) => index % 2 === 1);
  return fenced.map(lastValue).findLast((value) => value !== undefined) ?? lastValue(answer);
}

/** A run made elsewhere, or a label, may be JSON already or still be text. */
export const jsonOf = (value: unknown): unknown => (typeof value === "string" ? parseJsonReply(value) : value);

export const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export interface Leaf {
  path: string[];
  value: unknown;
}

/** Everything that holds no further value. An empty list or object is a leaf too. */
export function leavesOf(value: unknown, path: string[] = []): Leaf[] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return entries.length === 0 ? [{ path, value }] : entries.flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}
