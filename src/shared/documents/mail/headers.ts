import type { Header } from "postal-mime";
import type { Mail } from "../contracts/reader.ts";

// Email Routing gives a Worker no verdict but the headers (RFC 8601) that it puts on top of the message.

const RESULTS = ["authentication-results", "arc-authentication-results"];
const BY_CLOUDFLARE = /^(?:i=\d{1,2}; ?)?mx\.cloudflare\.net(?: 1)? ?;/;
const CLOUDFLARES_HOP = /\bby\s(?:cloudflare-email\.net|mx\.cloudflare\.net)(?![\w.-])/i;
const AUTHORS = ["from", "to", "subject", "date", "message-id"];
const MAX_RESULTS_LENGTH = 10_000;
/** Both may repeat what the sender said of itself. */
const COMMENT_OR_QUOTED = /\((?:[^()\\]|\\.)*\)|"(?:[^"\\]|\\.)*"/g;
/** The property that names the domain which each method has checked. */
const CHECKED = new Map([
  ["dmarc=pass", "header.from="],
  ["dkim=pass", "header.d="],
  ["spf=pass", "smtp.mailfrom="],
]);

/** A server only adds to the top. So all from an earlier hop, or from the author's own headers, down came with the message. */
function addedOnArrival(headers: Header[]): Header[] {
  const arrival = headers.find(({ key }) => key === "received");
  const isEarlier = (header: Header): boolean =>
    header.key === "received"
      ? header !== arrival || !CLOUDFLARES_HOP.test(header.value)
      : AUTHORS.includes(header.key);
  return headers.slice(0, Math.max(headers.findIndex(isEarlier), 0));
}

function passesFor(domain: string, results: string): boolean {
  if (results.includes("dmarc=fail")) return false;
  const verdicts = results
    .replace(COMMENT_OR_QUOTED, "")
    .split(";")
    .map((verdict) => verdict.trim().split(/\s+/));
  if (verdicts.filter(([method]) => method?.startsWith("dmarc=")).length > 1) return false;
  return verdicts.some(([method = "", ...properties]) => {
    const property = CHECKED.get(method);
    if (!property) return false;
    const checked = properties.find((each) => each.startsWith(property))?.split(/[=@]/);
    // DMARC is about the From domain by definition. Any other pass may be for a domain of the forger's own.
    return checked ? `.${domain}`.endsWith(`.${checked.at(-1)}`) : method === "dmarc=pass";
  });
}

/** The topmost result must be Cloudflare's, and all in its name must pass, so that one from the sender cannot outvote it. */
export function isAuthenticated(headers: Header[], from: string): boolean {
  const results = valuesOf(addedOnArrival(headers), ...RESULTS);
  const cloudflares = results.filter((each) => BY_CLOUDFLARE.test(each));
  if (cloudflares.join("").length > MAX_RESULTS_LENGTH) return false;
  const domain = from.slice(from.lastIndexOf("@") + 1);
  return BY_CLOUDFLARE.test(results[0] ?? "") && cloudflares.every((each) => passesFor(domain, each));
}

const AUTOMATIC = ["list-id", "list-unsubscribe", "x-autoreply", "x-autorespond"];

export const valuesOf = (headers: Header[], ...names: string[]): string[] =>
  headers.filter(({ key }) => names.includes(key)).map(({ value }) => value.toLowerCase().trim());

export function originOf(headers: Header[], from: string | null): Mail["origin"] {
  const says = (name: string, pattern: RegExp): boolean => valuesOf(headers, name).some((value) => pattern.test(value));
  if (says("content-type", /^multipart\/report/) || says("return-path", /^<>$/)) return "bounce";
  if (from?.startsWith("mailer-daemon@")) return "bounce";
  const isAutomatic =
    says("auto-submitted", /^(?!no\b)./) ||
    says("precedence", /^(?:bulk|list|junk|auto_reply)/) ||
    says("subject", /^(?:automatic reply|auto-?reply|out of office(?: autoreply)?):/) ||
    valuesOf(headers, ...AUTOMATIC).length > 0;
  return isAutomatic ? "automatic" : "person";
}
