import type { Side } from "./claims.ts";

/** Days from the first of two claims to the second, at least and at most. */
export type Window = readonly [from: number, to: number];

export const CARD: Window = [-7, 7];
/** An invoice is paid, and a check clears, weeks later. */
export const LATE: Window = [-7, 90];
/** From an invoice to the last of its instalments. */
export const INSTALMENTS: Window = [-7, 366];
/** From an invoice to the receipt for a part of it. A deposit comes first. */
export const IN_PARTS: Window = [-62, INSTALMENTS[1]];
/** From an invoice to its receipt. */
export const BILLED: Window = [0, 90];
/** From a purchase to the day that its check was written. */
export const WRITTEN: Window = [-14, 90];
/** From a ledger entry to its row. Banks honour a check for six months. */
export const CLEARED: Window = [-7, 180];
export const DEBITED: Window = [-7, 14];
/** From a purchase to its refund. */
export const RETURNED: Window = [0, 120];
/** From money leaving one of the entity's accounts to its reaching another. */
export const MOVED: Window = [-5, 5];
/** From a check's clearing to the day that a card was credited with it. */
export const POSTED_CHECK: Window = [-10, 5];
export const TIPPED: Window = [-1, 7];
/** Days in which a card row of another amount may still be a receipt's. */
export const SAME_VISIT: Window = [0, 3];
/** From a refund's receipt to the bank's credit. */
export const CREDITED: Window = [-7, 14];

export const before = ([from, to]: Window): Window => [-to, -from];
export const daysOf = ([from, to]: Window): number[] => Array.from({ length: to - from + 1 }, (_, at) => from + at);

export const within = (days: number, [from, to]: Window): boolean => days >= from && days <= to;

/** Every pair of sides that a rule compares, with the second's amount as a multiple of the first's. */
export const REACH: readonly [first: Side, second: Side, window: Window, sign: 1 | -1][] = [
  ["purchase", "debit", CARD, 1],
  ["purchase", "credit", LATE, 1],
  ["purchase", "check", LATE, 1],
  ["purchase", "ledger", WRITTEN, 1],
  ["invoice", "purchase", BILLED, 1],
  ["invoice", "debit", LATE, 1],
  ["invoice", "credit", LATE, 1],
  ["invoice", "check", LATE, 1],
  ["invoice", "ledger", WRITTEN, 1],
  ["ledger", "debit", DEBITED, 1],
  ["ledger", "check", CLEARED, 1],
  ["purchase", "credit", RETURNED, -1],
  ["invoice", "credit", RETURNED, -1],
  ["debit", "credit", [MOVED[0], RETURNED[1]], -1],
  ["check", "credit", POSTED_CHECK, -1],
];
