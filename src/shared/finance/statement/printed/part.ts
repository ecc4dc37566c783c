import type { LeftOut } from "../../contracts/statement.ts";
import type { Columns } from "./columns.ts";
import type { Day } from "./days.ts";
import type { Figure } from "./figures.ts";
import type { Cells } from "./row-figures.ts";
import type { Direction, Heading } from "./wording.ts";

/** A row as printed, before its year and its sign are settled. */
export type Draft = Cells & {
  line: number;
  page: number;
  days: Day[];
  description: string;
  check_number: string | null;
  section: Heading | null;
  columns: Columns | null;
  /** Which of two columns its amount stands in, whether or not they have headings. */
  lane?: number;
  /** It is in a table of checks, which may only repeat rows. */
  listed: boolean;
  /** It has no date, and is the sum of the rows above it. */
  subtotal?: boolean;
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
  /** A credit union's sub-account. It is no part of the name, or the rows would not pair with a download's. */
  share: string | null;
  opening: Figure | null;
  /** A summary, a table and a payment slip may each print it. */
  closings: Figure[];
  /** A "current balance" or a "total due", which may or may not be the closing balance. */
  standings: Figure[];
  totals: Total[];
  /** Summaries that another took the place of before the first row. */
  earlier: Pick<Part, "opening" | "closings" | "totals">[];
  closingDay: Day | null;
  daily: { line: number; day: Day; balance: Figure }[];
  drafts: Draft[];
  /** Lines that look like rows and were not read. One with no trace of an amount may be only a notice. */
  unread: {
    line: number;
    priced: boolean;
    /** It may be the start of the row under it, whose date no sum would show to be wrong. */
    leads?: boolean;
  }[];
  /** Rows under a heading such as "Pending transactions". */
  aside: LeftOut[];
};

export const emptyPart = (closingDay: Day | null): Part => ({
  account: null,
  share: null,
  opening: null,
  closings: [],
  standings: [],
  totals: [],
  earlier: [],
  closingDay,
  daily: [],
  drafts: [],
  unread: [],
  aside: [],
});
