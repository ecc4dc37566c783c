import type { Header } from "postal-mime";
import type { Mail } from "../../contracts/channels.ts";

/** Printable ASCII alone, so that one can go back out in a header as it is. */
const MESSAGE_ID = /<[!-;=?-~]{1,250}>/g;
const BY_CLOUDFLARE = /^(?:i=\d+; ?)?mx\.cloudflare\.net\b/;
const AUTOMATIC = ["list-id", "list-unsubscribe", "x-autoreply", "x-autorespond"];

export const valuesOf = (headers: Header[], ...names: string[]): string[] =>
  headers.filter(({ key }) => names.includes(key)).map(({ value }) => value.toLowerCase().trim());

export const messageIds = (header = ""): string[] => header.match(MESSAGE_ID) ?? [];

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

function failsFor(domain: string, results: string): boolean {
  const verdicts = results
    .replace(/\([^()]*\)/g, " ")
    .split(";")
    .map((verdict) => verdict.trim().split(/\s+/))
    .filter(([method = ""]) => /^(?:spf|dkim|dmarc)=/.test(method));
  if (verdicts.some(([method]) => method === "dmarc=fail")) return true;
  // A pass for another domain proves nothing: anybody can sign for one of their own.
  const isSenders = (property: string): boolean => {
    const named = /^(?:header\.d|smtp\.mailfrom)=/.test(property) && property.split(/[=@]/).at(-1);
    return Boolean(named) && `.${domain}`.endsWith(`.${named}`);
  };
  const vouches = ([method = "", ...properties]: string[]): boolean =>
    method === "dmarc=pass" || (method.endsWith("=pass") && properties.some(isSenders));
  return verdicts.length > 0 && !verdicts.some(vouches);
}

/** Every such header must pass, so one that the sender wrote in cannot outvote Cloudflare's own. */
export const isUnauthenticated = (headers: Header[], from: string): boolean =>
  valuesOf(headers, "authentication-results", "arc-authentication-results").some(
    (results) => BY_CLOUDFLARE.test(results) && failsFor(from.slice(from.lastIndexOf("@") + 1), results),
  );
