import { makeZip } from "client-zip";
import { utcDay } from "../../core/time.ts";
import type { DateRange } from "../contracts/exchange.ts";

export type ArchiveEntry = { name: string; input: string | ReadableStream<Uint8Array>; lastModified: Date };

/** Asks for each entry only once the one before it is sent, so that memory does not grow with the files. */
export const zipStream = (entries: AsyncIterable<ArchiveEntry>): ReadableStream<Uint8Array> =>
  makeZip(entries as Parameters<typeof makeZip>[0]);

/** The twelve months that begin in `year`. */
export const fiscalYear = (year: number, start_month = 1): DateRange => ({
  from: utcDay(Date.UTC(year, start_month - 1, 1)),
  to: utcDay(Date.UTC(year + 1, start_month - 1, 0)),
});

/** A name that any system can unpack. The id makes it unique, and keeps it clear of Windows' device names. */
export function archiveName(id: string, name: string): string {
  const last = name.split(/[\\/]/).at(-1) ?? "";
  const safe = last.replace(/[^\p{L}\p{N}.-]+/gu, "_");
  return `documents/${id}-${[...safe].slice(-50).join("").replace(/\.$/, "_")}`;
}
