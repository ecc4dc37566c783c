// A message is written once, with all that a program needs. This is what a person is shown of it.
import type { z } from "zod";
import { formatCents } from "./money.ts";
import type { FieldFault } from "./refusal.ts";
import { counted } from "./wording.ts";

const FOR_PROGRAMS = /^A program (?:answers|calls|finds|gives|sends) |\b(?:GET|POST|PUT|PATCH|DELETE) \/v1\//;
const FOR_TERMINALS = /^Or run: /;
/** A full stop within quotation marks is a user's, and ends no sentence of ours. */
const SENTENCE = /(?:"[^"\n]{0,300}"|[^.?\n]|[.?](?=\S))*[.?]?\s*/g;

const without = (text: string, ...unwanted: RegExp[]): string =>
  text.replace(SENTENCE, (sentence) => (unwanted.some((each) => each.test(sentence)) ? "" : sentence)).trim() || text;

/** Leaves out each sentence that names a route or says what "A program" sends. Ids stay, since commands take them. */
export const forTerminal = (text: string): string => without(text, FOR_PROGRAMS);

const NOUNS: Record<string, string> = {
  act: "action",
  chg: "change",
  doc: "document",
  esc: "escalation",
  exp: "expense",
  lsn: "lesson",
  msg: "message",
  note: "note",
  prop: "proposal",
  run: "run",
  tok: "token",
};
const ID = new RegExp(
  `"[^"\\n]{0,300}"|(?:\\b(\\w{1,12}) )?(?:\\b(\\w{1,12}) )?(?<![\\w/=-])(${Object.keys(NOUNS).join("|")})_[0-9a-f]{12,64}\\b(?![.:#-]\\w)`,
  "g",
);

const DETERMINER = /^(?:the|an?|another)$/i;

function withoutIds(text: string): string {
  return text.replace(ID, (whole, first = "", second = "", prefix = "", at = 0) => {
    if (!prefix) return whole;
    const noun = NOUNS[prefix];
    const words: string[] = [first, second].filter(Boolean);
    // "The later change chg_…" and "the statement doc_…" have said what it is.
    const isQualified = second === noun && /^(?:this|that|its|later|earlier|review)$/i.test(first);
    if (isQualified || (second && DETERMINER.test(first))) return `${first} ${second}`;
    if (words.at(-1)?.toLowerCase() === noun) words.pop();
    const last = words.at(-1)?.toLowerCase();
    if (last === "no") return [...words, "such", noun].join(" ");
    if (last && DETERMINER.test(last)) return [...words, noun].join(" ");
    const opens = words.length === 0 && (at === 0 || text.slice(at - 2, at) === ". ");
    return [...words, opens ? "This" : /^[ae]/.test(noun ?? "") ? "an" : "a", noun].join(" ");
  });
}

/** A page has buttons and links, so the sentences that begin "Or run:" go too, and so do ids. */
export const forPage = (text: string): string => withoutIds(withoutCommands(text));

/** For a page that turns the ids into links. */
export const withoutCommands = (text: string): string => without(text, FOR_PROGRAMS, FOR_TERMINALS);

const spaced = (key: string): string => key.replace(/_(?:cents|ids?)$/, "").replaceAll("_", " ");

/** `line_items.1.category` as "Category of line item 2". */
export function fieldInWords(field: string): string {
  const parts = field.split(".");
  const at = parts.findLastIndex((part) => /^\d+$/.test(part));
  const item =
    at > 0 &&
    `${spaced(parts[at - 1] ?? "")
      .replace(/ies$/, "y")
      .replace(/(?<=alias|ss)es$|s$/, "")} ${Number(parts[at]) + 1}`;
  const words = [at < parts.length - 1 && spaced(parts.at(-1) ?? ""), item].filter(Boolean).join(" of ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function faultInWords({ field, message }: FieldFault, label = fieldInWords(field)): string {
  const said = message.replace(/^expected /, "must be ").replace(/(?<![.?])$/, ".");
  if (/^(?:must|is) /.test(said)) return label ? `“${label}” ${said}` : `What was sent ${said}`;
  return label ? `${label}: ${said}` : said.charAt(0).toUpperCase() + said.slice(1);
}

/** A quotation, or a field's key that is no part of a file's name, a path or an id. */
const KEY = /"[^"\n]{0,300}"|`[^`\n]{0,300}`|(?<![\w./=@-])[a-z]{1,20}(?:_[a-z]{1,20}){1,4}(?![\w/=@-]|\.\w)/g;

export interface Refused {
  detail: string;
  errors?: FieldFault[];
}

/** `labelOf` gives what a form calls a field. A word in `seen`, all that the person typed or has before her, is a name and no key. */
export function refusalForPage(
  { detail, errors }: Refused,
  labelOf?: (field: string) => string | undefined,
  seen = "",
): string {
  if (errors?.length) return errors.map((fault) => faultInWords(fault, labelOf?.(fault.field))).join(" ");
  return forPage(detail).replace(KEY, (found) => (/^["`]/.test(found) || seen.includes(found) ? found : spaced(found)));
}

export const refusalForTerminal = ({ detail, errors }: Refused): string =>
  errors?.length ? errors.map((fault) => faultInWords(fault)).join(" ") : forTerminal(detail);

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};
const FORMATS: Record<string, string> = {
  date: "a real date, as in 2026-03-14",
  datetime: "a date and a time, as in 2026-03-14T09:30:00Z",
  email: "an e-mail address",
  url: "a web address",
};

function boundInWords(issue: z.core.$ZodRawIssue, bound: number, [within, beyond]: [string, string]): string {
  if (issue.origin === "string") return `must have ${within} ${counted(bound, "character")}`;
  if (issue.origin === "array") return `must have ${within} ${counted(bound, "entry", "entries")}`;
  const figure = String(issue.path?.at(-1)).endsWith("_cents") ? formatCents(bound) : bound.toLocaleString("en-US");
  return `must be ${issue.inclusive ? within : beyond} ${figure}`;
}

/** What a field should have been, to follow its name. It is zod's error map, so a schema's own message outranks it. */
export function wanted(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === null || issue.input === "") return "must be filled in";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPES[issue.expected] ?? "a set of fields"}`;
    case "too_small":
      return boundInWords(issue, Number(issue.minimum), ["at least", "more than"]);
    case "too_big":
      return boundInWords(issue, Number(issue.maximum), ["at most", "less than"]);
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_format":
      return FORMATS[issue.format] ? `must be ${FORMATS[issue.format]}` : "is not written in a way that it takes";
    case "unrecognized_keys":
      return `must not have ${issue.keys.map((key) => JSON.stringify(key)).join(" or ")}`;
    default:
      return "is not something that it takes";
  }
}
