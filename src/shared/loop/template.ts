// A prompt template's slots: {{input}} for the whole task, and {{name}} for a field of an object.
import { textOf } from "./evaluators/json.ts";

const INPUT = "input";
/** After a backslash it is plain text. */
const SLOT = /(\\?)\{\{ {0,3}([\p{L}_][\p{L}\d_-]{0,63}) {0,3}\}\}/gu;

/** The slots' names in order, and the text around them, of which there is one piece more. */
function parse(template: string): { names: string[]; texts: string[] } {
  const [names, texts]: [string[], string[]] = [[], []];
  let [text, from] = ["", 0];
  for (const { 0: whole, 1: backslash = "", 2: name = "", index } of template.matchAll(SLOT)) {
    text += template.slice(from, index);
    from = index + whole.length;
    if (backslash && name !== INPUT) {
      text += whole.slice(1);
      continue;
    }
    names.push(name);
    texts.push(text + backslash);
    text = "";
  }
  return { names, texts: [...texts, text + template.slice(from)] };
}

export const variablesOf = (template: string): string[] => [...new Set(parse(template).names)];

export const slots = (names: string[]): string => names.map((name) => `{{${name}}}`).join(", ");

/** Given a string, replaceAll would read a document's `$&` as a pattern. */
export const fillInput = (template: string, text: string): string =>
  template.replace(/\{\{ {0,3}input {0,3}\}\}/g, () => text);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** One pass, so that no value is read as a template. Throws when the input lacks a variable. */
export function fill(template: string, input: unknown): string {
  const { names, texts } = parse(template);
  // An input with no fields has only {{input}} to fill, and other braces beside that are text.
  if (!isObject(input) && names.includes(INPUT)) {
    return template.replace(SLOT, (whole, backslash, name) =>
      name === INPUT ? backslash + textOf(input) : whole.slice(backslash.length),
    );
  }
  const fields = new Map(isObject(input) ? Object.entries(input) : []);
  if (!fields.has(INPUT) || names.every((name) => name === INPUT)) fields.set(INPUT, input);
  const missing = [...new Set(names)].filter((name) => (fields.get(name) ?? null) === null);
  if (missing.length > 0) {
    throw new Error(`its input must be an object with a value for ${slots(missing)}, which the prompt template holds`);
  }
  return names.reduce((filled, name, at) => filled + textOf(fields.get(name)) + texts[at + 1], texts[0] ?? "");
}

/** The input that fills the template to give this text, with every value as text. Null when none does. */
export function unfill(template: string, text: string): string | Record<string, string> | null {
  const { names, texts } = parse(template);
  if (names.includes(INPUT)) {
    // The other braces may have been sent as they are.
    const [before = "", after = "", more] = fill(template, "\0").split("\0");
    const whole = text.slice(before.length, text.length - after.length);
    if (whole && more === undefined && fill(template, whole) === text) return whole;
  }
  const values = new Map<string, string>();
  let from = texts[0]?.length ?? 0;
  for (const [at, name] of names.entries()) {
    const after = texts[at + 1] ?? "";
    const end = at === names.length - 1 ? text.length - after.length : text.indexOf(after, from);
    if (end < from) return null;
    const value = text.slice(from, end);
    // Found out only by filling, a long value in many slots would take the square of the text's length.
    if ((values.get(name) ?? value) !== value) return null;
    values.set(name, value);
    from = end + after.length;
  }
  const input = (values.size === 1 && values.get(INPUT)) || Object.fromEntries(values);
  return fill(template, input) === text ? input : null;
}
