import type { Row } from "../../../books/contracts/warehouse.ts";

/** Something that a run read, in our own words. A reply can state it only whole: value, label and source together. */
export interface Fact {
  /** What the model writes between double brackets. */
  ref: string;
  /** A quotation and an action's status have a `text`, and a figure has its `cents` or its `count`. */
  text?: string;
  cents?: number;
  currency?: string;
  count?: number;
  /** What it is of, with its period; for a quotation, its source. */
  label: string;
  /** Whose books. */
  entity?: string;
  /** The page that shows what it is made of. */
  link: string;
  /** Only when that snapshot holds this very figure. */
  snapshot_id?: string;
  /** The month, when it is all that a table has for one. */
  month?: string;
  /** `total`: of all that was asked for. `row`: one transaction's. The others are no figures. */
  kind: "total" | "part" | "row" | "quotation" | "status";
}

export const isRow = (value: unknown): value is Row => typeof value === "object" && value !== null;

/** A case's look-ups are whatever its author wrote, so no shape is taken for granted. */
export const rowsOf = (value: unknown): Row[] => (Array.isArray(value) ? value.filter(isRow) : []);

export const rowOf = (value: unknown): Row => (isRow(value) ? value : {});

/**
 * FNV-1a of what is cited. So it needs no counter, a replayed run gets the same one, and a mistyped one is unknown
 * where the next in a sequence would be another figure.
 */
export function refOf(content: unknown): string {
  let hash = 0x811c9dc5;
  for (const letter of JSON.stringify(content)) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return `r${(hash >>> 0).toString(36)}`;
}

export function linkTo(path: string, query: Row): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return `${path}?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
}
