import type { Header } from "postal-mime";
import type { Mail } from "../contracts/reader.ts";

/** Printable ASCII alone, so that one can go back out in a header as it is. */
const MESSAGE_ID = /<[!-;=?-~]{1,250}>/g;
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
