import type { LeftOut } from "../../../contracts/statement.ts";
import type { Cells } from "./columns.ts";
import type { Day } from "./days.ts";
import type { Figure } from "./figures.ts";
import type { Direction, Heading } from "./wording.ts";

/** A row as printed, before its year and its sign are settled. */
export type Draft = Cells & {
  line: number;
  days: Day[];
  description: string;
  check_number: string | null;
  section: Heading | null;
  /** It has no date of its own: another row of the same day, or only a detail of the row above. */
  undated: boolean;
};

export type Total = {
  line: number;
  label: string;
  cents: number;
  direction: Direction | null;
  /** It stands right under rows, rather than in a summary. */
  foot: boolean;
};

/** One account's share of a statement. */
export type Part = {
  account: string | null;
  opening: Figure | null;
  /** A summary, a table and a payment slip may each print it. */
  closings: Figure[];
  totals: Total[];
  daily: { line: number; day: Day; balance: Figure }[];
  drafts: Draft[];
  /** Lines that look like rows and were not read. One with no trace of an amount may be only a notice. */
  unread: { line: number; priced: boolean }[];
  /** Rows under a heading such as "Pending transactions". */
  aside: LeftOut[];
};

export const emptyPart = (): Part => ({
  account: null,
  opening: null,
  closings: [],
  totals: [],
  daily: [],
  drafts: [],
  unread: [],
  aside: [],
});
