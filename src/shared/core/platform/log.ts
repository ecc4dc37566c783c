/**
 * What a Worker may log. Cloudflare keeps logs outside the books' own access rules, and an error carries what it was
 * given: a query's values, a request's body and key, the text that did not parse.
 */
import type { ZodError } from "zod";

const SECRET_NAME = /^MAZDA_.*(?:TOKEN|KEY|SECRET)$/;
/** A local model's key may be `x`. */
const LEAST_SECRET = 6;
const ADDRESS = /\b(?:https?|wss?):\/\/\S+/gi;
const QUOTED = /["“].*/;
const FRAME = /^ +at .*:\d+:\d+\)?$/;
const MOST_CHARACTERS = 300;
const MOST_CAUSES = 4;

/** The first line, up to anything that it quotes, without the secrets or any more of an address than its host. */
function scrubbed(text: string): string {
  let line = text.trim().split("\n", 1)[0] ?? "";
  for (const [name, value] of Object.entries(process.env)) {
    if (value && value.length >= LEAST_SECRET && SECRET_NAME.test(name)) line = line.replaceAll(value, `[${name}]`);
  }
  return line
    .replace(ADDRESS, (address) => URL.parse(address)?.origin ?? "[address]")
    .replace(QUOTED, "[quotation]")
    .slice(0, MOST_CHARACTERS);
}

function described(value: unknown, causes = MOST_CAUSES): string {
  if (!(value instanceof Error)) return typeof value === "object" && value ? "[object]" : scrubbed(String(value));
  const message =
    value.name === "ZodError" && "issues" in value
      ? (value as ZodError).issues.map(({ code, path }) => `${code} at ${path.join(".")}`).join(", ")
      : value.message;
  const frames = (value.stack ?? "").replace(value.message, "").split("\n");
  return [
    `${value.name}: ${scrubbed(message)}`,
    ...frames.filter((line) => FRAME.test(line)),
    ...(value.cause && causes > 0 ? [`Caused by ${described(value.cause, causes - 1)}`] : []),
  ].join("\n");
}

/** For a handler's last `catch`: the runtime itself logs an error that leaves a handler. */
export function rethrowForLog(error: unknown): never {
  throw new Error(described(error));
}

const writer =
  (level: "debug" | "log" | "info" | "warn" | "error") =>
  (...values: unknown[]): void =>
    globalThis.console[level](values.map((value) => described(value)).join(" "));

/** The build puts this in place of the global, in our code and in the libraries. */
export const console: Console = Object.assign(Object.create(globalThis.console), {
  debug: writer("debug"),
  log: writer("log"),
  info: writer("info"),
  warn: writer("warn"),
  error: writer("error"),
});
