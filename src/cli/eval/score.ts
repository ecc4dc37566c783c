import { hash } from "node:crypto";
import type { Outcome } from "../commands/documents/upload.ts";
import type { Labelled } from "./labels.ts";

const REASONS_SHOWN = 5;

type Figures = Pick<Labelled, "date" | "total_cents">;

export interface Result {
  id: string;
  set_aside: boolean;
  status: Outcome["status"];
  reason: string | null;
  expected: Figures;
  read: Figures;
  /** Null when the receipt has no label at all. */
  right: boolean | null;
}

export interface Share {
  count: number;
  of: number;
}

export interface Accuracy {
  receipts: number;
  right: Share;
  posted: Share;
  wrong_among_posted: Share;
  hold_reasons: { reason: string; count: number }[];
}

/** A third of the vendors, fixed by their names, so that tuning on the rest says nothing about them. */
export function isSetAside({ id, company }: Pick<Labelled, "id" | "company">): boolean {
  const key = company === null ? id : company.toLowerCase().replace(/[^a-z0-9]/g, "");
  return hash("sha256", key, "buffer").readUInt8(0) % 3 === 0;
}

export function scoreReceipt(labelled: Labelled, { status, reason, document }: Outcome): Result {
  const expected = { date: labelled.date, total_cents: labelled.total_cents };
  const read = { date: document?.fields?.date ?? null, total_cents: document?.fields?.total_cents ?? null };
  const scored = (["date", "total_cents"] as const).filter((field) => expected[field] !== null);
  const right = scored.length === 0 ? null : scored.every((field) => read[field] === expected[field]);
  return { id: labelled.id, set_aside: isSetAside(labelled), status, reason, expected, read, right };
}

/** A reason less its own figures, ids and quotations, so that like ones are counted together. */
const kindOfReason = (reason: string): string =>
  reason.replace(/"[^"]*"|“[^”]*”|\b[a-z]+_[\w-]+/g, "…").replace(/-?\d(?:[\d.,:/-]*\d)?/g, "#");

export function summarize(results: Result[]): Accuracy {
  const scored = results.filter(({ right }) => right !== null);
  const scoredPosted = scored.filter(({ status }) => status === "posted");
  const unposted = results.filter(({ status }) => status !== "posted");
  const reasons = Map.groupBy(unposted, ({ status, reason }) => kindOfReason(reason ?? status));
  return {
    receipts: results.length,
    right: { count: scored.filter(({ right }) => right).length, of: scored.length },
    posted: { count: results.length - unposted.length, of: results.length },
    wrong_among_posted: { count: scoredPosted.filter(({ right }) => !right).length, of: scoredPosted.length },
    hold_reasons: Array.from(reasons, ([reason, group]) => ({ reason, count: group.length }))
      .sort((one, other) => other.count - one.count)
      .slice(0, REASONS_SHOWN),
  };
}

export const formatShare = ({ count, of }: Share): string =>
  `${count}/${of}${of === 0 ? "" : ` (${((100 * count) / of).toFixed(1)}%)`}`;
