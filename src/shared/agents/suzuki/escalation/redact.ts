// Secrets are known by their form or by what names them, never by looking random: so do commits, ids and paths.
import { Refusal } from "../../../core/refusal.ts";

export const REDACTED = "[REDACTED]";
const MAX_DEPTH = 32;

const WORDS = `pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|account|auth|license|master|client|subscription)[_ -]?key|secret_key_base|[_.-](?:pass|pwd?|auth|pat)`;
const SECRET_NAME = new RegExp(`(?:${WORDS}|^(?:auth|pwd)|authorization|cookie)s?(?:_?\\d{1,2})?$`, "i");
const VALUE = String.raw`\\"[^"\n]{1,2000}\\"|"(?:[^"\\\n]|\\.){1,2000}"|'[^'\n]{1,2000}'|\x60[^\x60\n]{1,2000}\x60|["'\x60]?[^\s"'\x60]+`;
const ASSIGNS = String.raw`(?:\\?["'\x60]|\*\*)?\]?[ \t]{0,20}(?::(?![:=])(?:\*\*)?|=>|:?=(?!=))[ \t]{0,20}`;

/** Each matches the secret alone, after its first group if it has one. */
const FORMS = [
  /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z\d ]{0,60}-----|(?:(?:\s|\\n){1,40}[A-Za-z\d+/=]{16,})*)/g,
  /(:\/\/[^\s/:@]{0,200}:)(?!\d{1,5}\/)[^\s"'`]{1,500}(?=@)/g,
  /(:\/\/)[\w-]{20,500}(?=[@]|:\[REDACTED\]@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /(?<![\w-])(?:sk-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20}|ant-|proj-)[\w-]{12,}|[sr]k_(?:live|test)_\w{8,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|x(?:ox[a-z]|app)-[\w-]{10,})/g,
  /(?<![\w-])(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|(?:hf|npm|gsk)_[A-Za-z\d]{30,}|(?:pypi|xai)-[\w-]{40,}|whsec_[\w+/=]{16,}|SG\.[\w-]{16,}\.[\w-]{16,}|mazda_(?=[\w-]{0,64}[\dA-Z])[\w-]{40,})/g,
  /(?<![\w-])(?:GOCSPX-|tskey-|dop_v1_|shp(?:at|ss)_|sq0(?:atp|csp)-|access-(?:production|sandbox)-|AGE-SECRET-KEY-)[\w-]{20,}/g,
  /(?<!\d)\d{8,10}:AA[\w-]{30,}/g,
  /(\b(?:identified by|(?:with|encrypted) password) ')[^'\n]{1,200}/gi,
  /(\b(?:HTTPBasicAuth|auth ?= ?)\(["'][^"'\n]{0,100}["'], ?["'])[^"'\n]{1,200}/g,
  /(\b(?:key|token|password) (?:provided|used|given): ?["'`]?)(?=[\w-]{0,200}\d)[\w-]{8,}/gi,
  new RegExp(
    String.raw`((?:${WORDS})[*\x60]{0,2}(?: {1,20}\| {1,20}\x60?|: [|>]-?\n[ \t]{1,40}))(?=[^\s|]{0,200}\d)[^\s|\x60]{6,}`,
    "gi",
  ),
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*/g,
  /(\bauthorization\\?["'`]?\]?[ \t]{0,4}[:=][ \t]{0,4}\\?["'`]?(?:bearer|basic|token|digest|apikey)[ \t]{1,4})(?!\$)[^\s"'`\\]+/gi,
  /(\bauthorization\\?["'`]?\]?[ \t]{0,4}[:=][ \t]{0,4}\\?["'`]?)[\w+/=.~-]{12,}/gi,
  /(\bbearer[ \t]{1,4})(?=[\w+/=.~-]{0,200}\d|[\w+/=.~-]{20})[\w+/=.~-]{6,}/gi,
  /(\bcookie\\?["']?:[ \t]{0,4}\\?["']?)[\w.-]{1,100}=[^\n"'`\\]+/gi,
  /([?&](?:key|sig|signature|x-amz-signature|auth|jwt)=)[^\s&"'`]{8,}/gi,
  /(\bcurl\b[^\n]{0,300}?\s(?:-u|--user)[ =]?["']?[^\s:]{1,100}:)[^\s"']+/g,
  /(\b(?:mysql\w{0,8}\b[^\n]{0,200}?\s-p|sshpass -p ?|redis-cli\b[^\n]{0,200}?\s-a ))(?:'[^'\n]{1,200}'|"[^"\n]{1,200}"|\S+)/g,
  /(<(?:password|secret|token|api_?key)>)[^<\n]{1,2000}(?=<\/)/gi,
  /(\b(?:password|passphrase|secret|token|api key|access key)(?: is| was)? ["'`]?)(?=[^\s"'`]{0,200}\d)(?=[^\s"'`]{0,200}[a-z])(?![^\s]{0,200}(?:\/|\.[a-z]{2,4}\b))[^\s"'`]{6,}[^\s"'`.,;)]/gi,
];

/** Each matches what names a secret, and then its value. */
const NAMED = [
  new RegExp(`((?<![\\w./-])[\\w.-]{0,80}?(?:${WORDS})(?:_?\\d{1,2})?${ASSIGNS})(${VALUE})`, "gi"),
  new RegExp(
    `((?<!\\w)(?:[A-Z][A-Z\\d_]{0,80}_(?:KEY|SALT)|[A-Z\\d_]{0,80}(?:SECRET|PASSWORD|TOKEN|API_KEY)_(?!FILE|PATH|DIR|URL|NAME|LIMIT|COUNT|TTL)[A-Z\\d_]{1,40}|[Pp]wd)${ASSIGNS})(${VALUE})`,
    "g",
  ),
  new RegExp(`((?<!\\S)--[\\w-]{0,40}?(?:${WORDS}) {1,4})(?!-)(${VALUE})`, "gi"),
];

/** Where a secret is kept, or that there is none: what a traceback's source lines say, and a hunt needs. */
const VARIABLE = /^\$(?:[A-Z_]{2}[A-Z\d_]{0,80}\W{0,3}$|\{[A-Za-z_]\w{0,80}\}|\()|^\[REDACTED\]|^\W{1,5}$/;
const SOURCE =
  /^(?:[a-z_][A-Za-z_.]{0,80}[([](?:[a-z_.]{0,80}[)\],;]{1,3})?$|(?:process\.env|self|os|settings|config|args)\.)/;
const ABSENT = /^(?:none|null|undefined|true|false|str|string|missing|required|invalid|expired|not|is|the)\W{0,3}$/i;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with one
const COLOURS = /\u001b\[[\d;]{0,40}[a-z]/gi;

/** Pasted output has them, and they would keep a key, a secret or a repeat from being known. */
export const uncoloured = (text: string): string => text.replace(COLOURS, "");

function hide(whole: string, name: string, value: string): string {
  const quote = /^\\?["'`]/.exec(value)?.[0] ?? "";
  const inner = value.slice(quote.length);
  // "Unexpected token: EOF" is a parser's complaint.
  const isGrammar = /^token:\s*$/i.test(name) && inner.length < 12 && !/\d/.test(inner);
  if (isGrammar || VARIABLE.test(inner) || (!quote && (SOURCE.test(inner) || ABSENT.test(inner)))) return whole;
  if (quote) return `${name}${quote}${REDACTED}${inner.endsWith(quote) ? quote : ""}`;
  // The rest of a query or a connection string stays, and is searched in its turn.
  const end = inner.search(/[&;,][\w ]{1,40}=|[,;.)}\]]{1,3}$/);
  return `${name}${REDACTED}${end < 0 ? "" : inner.slice(end).replace(/(?<==)[^&;,]+/g, hideParameter)}`;
}

const hideParameter = (value: string, at: number, text: string): string =>
  SECRET_NAME.test(text.slice(Math.max(at - 40, 0), at - 1)) ? REDACTED : value;

export function redact(text: string): string {
  const keep = (_: string, before: unknown): string => (typeof before === "string" ? before : "") + REDACTED;
  const formless = FORMS.reduce((rest, form) => rest.replace(form, keep), uncoloured(text));
  return NAMED.reduce((rest, form) => rest.replace(form, hide), formless);
}

function redactValue(value: unknown, isSecret: boolean, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new Refusal(422, `The metadata is nested more than ${MAX_DEPTH} deep.`);
  if (Array.isArray(value)) return value.map((item) => redactValue(item, isSecret, depth + 1));
  if (typeof value === "object" && value !== null) return redactRecord(value, isSecret, depth + 1);
  if (isSecret && (typeof value === "string" || typeof value === "number")) return REDACTED;
  return typeof value === "string" ? redact(value) : value;
}

const namesSecret = (key: string): boolean =>
  (SECRET_NAME.test(key.slice(-40)) && !/tokens$/i.test(key)) || /^[A-Z\d_]+_KEY$/.test(key);

/** Whatever is under a key such as `password` goes whole. */
export const redactRecord = (record: object, isSecret = false, depth = 0): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(record).map(([key, value]) => [
      redact(key),
      redactValue(value, isSecret || namesSecret(key), depth),
    ]),
  );
