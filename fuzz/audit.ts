// What no reader may do, judged without any of the readers' own code.
import { Refusal } from "../src/shared/core/refusal.ts";

export interface Reader {
  name: string;
  samples: string[];
  /** The most characters that can reach it. */
  limit: number;
  read(text: string): unknown;
  /** Its own way of saying no, where that is not a `Refusal`. */
  refuses?(error: Error): boolean;
}

const DATE_KEYS = new Set(["date", "posted_date", "MDY", "DMY", "first_day", "last_day"]);
const MESSAGE_KEYS = new Set(["reason", "detail"]);
/** How zod says that a field is absent. */
const MISSING = "received undefined";
const LEAKS = ["NaN", "undefined", "[object ", "Invalid Date", "native code"];

function isDay(value: unknown): boolean {
  const time = typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) ? Date.parse(value) : Number.NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(String(value));
}

/** A message may quote the input, but must not show what a slip in the code leaves. */
const leaks = (message: string, input: string): boolean =>
  LEAKS.some((leak) => message.replaceAll(MISSING, "").includes(leak) && !input.includes(leak));

function faultIn(value: unknown, key: string, input: string): string | null {
  if (value === null || value === undefined) return null;
  if (key.endsWith("cents") && !Number.isSafeInteger(value)) return `${key} is ${value}`;
  // The two readings of a date that is printed with no year have none.
  if (/^(?:MDY|DMY)$/.test(key) && isDay(`2000-${value}`)) return null;
  if (DATE_KEYS.has(key) && !isDay(value)) return `${key} is ${value}`;
  if (typeof value === "function" || Number.isNaN(value)) return `${key} is ${value}`;
  if (MESSAGE_KEYS.has(key) && typeof value === "string" && leaks(value, input)) return `${key} says: ${value}`;
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return null;
  for (const [name, inner] of Object.entries(value)) {
    const fault = faultIn(inner, name, input);
    if (fault) return fault;
  }
  return null;
}

/** What is wrong with the way that a reader dealt with `input`, or null. */
export async function faultOf(reader: Reader, input: string): Promise<string | null> {
  try {
    return faultIn(await reader.read(input), "", input);
  } catch (error) {
    if (!(error instanceof Error)) return `threw ${error}`;
    const isClear = (error instanceof Refusal || reader.refuses?.(error)) && !leaks(error.message, input);
    return isClear ? null : `threw ${error.stack?.split("\n", 3).join(" ")}`;
  }
}
