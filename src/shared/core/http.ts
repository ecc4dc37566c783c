import { Refusal } from "./refusal.ts";

/** Far past any real body, and far under the depth at which SQLite and `JSON.stringify` give up. */
const MAX_DEPTH = 64;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPENERS, CLOSERS] = [new Set([0x5b, 0x7b]), new Set([0x5d, 0x7d])];

/** An empty one is two bytes when sent and over twenty in memory, so a body's size alone does not bound them. */
export const MAX_OBJECTS = 1_000_000;

export const tooManyObjects = (): Refusal =>
  new Refusal(413, `The body has over ${MAX_OBJECTS.toLocaleString("en-US")} objects and lists. Send it in parts.`);

function checkShape(json: Uint8Array): void {
  let [depth, objects] = [0, 0];
  let quoted = false;
  for (let at = 0; at < json.length; at += 1) {
    const byte = json[at] ?? 0;
    if (byte === QUOTE) quoted = !quoted;
    else if (quoted) at += byte === BACKSLASH ? 1 : 0;
    else if (CLOSERS.has(byte)) depth -= 1;
    else if (OPENERS.has(byte)) {
      if (++depth > MAX_DEPTH) throw new Refusal(422, `The JSON is nested more than ${MAX_DEPTH} deep.`);
      if (++objects > MAX_OBJECTS) throw tooManyObjects();
    }
  }
}

/** A body as the text of JSON, whatever its Content-Type, as `curl -d` sends it. No body is `{}`. */
export function jsonText(body: Uint8Array): string {
  checkShape(body);
  return body.length > 0 ? new TextDecoder().decode(body) : "{}";
}

export function parseJson(body: Uint8Array): unknown {
  const text = jsonText(body);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, and with it any secret.
    throw new Refusal(422, "Malformed JSON in request body");
  }
}

/** Undefined when the text is no JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The whole seconds that a Retry-After header asks for, as a number or a date. Null when it asks for no wait. */
export function retryAfterSeconds(headers: Pick<Headers, "get"> | undefined, now: Date, most: number): number | null {
  const value = headers?.get("retry-after")?.trim() ?? "";
  // Date.parse would take "5" or "-1" for a month.
  const seconds = /^[-+\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - now.getTime()) / 1_000;
  return seconds > 0 ? Math.min(Math.ceil(seconds), most) : null;
}

export const htmlResponse = (html: string): Response =>
  new Response(html, { headers: { "content-type": "text/html; charset=UTF-8" } });

export const seeOther = (location: string): Response => new Response(null, { status: 303, headers: { location } });
