// Which rows of a table are corrections of rows that were imported before.
//
// A correction looks like a new row, and next month's rent looks like a correction of this month's. What tells them
// apart is the rest of the table: a correction comes with the rows that it stood among, and the old row is gone.
import { DAY_MS } from "../../core/time.ts";
import { vendorKeyOf } from "../../finance/vendors.ts";

export interface TableRow {
  line: number;
  /** The table's own id for it. */
  id: string | null;
  date: string;
  amount_cents: number;
  currency: string;
  vendor: string | null;
  description: string | null;
}

export type EarlierRow = TableRow & { entry_id: string; table_id: string };

export interface Resemblance<Earlier> {
  earlier: Earlier;
  /** Otherwise a person must say. */
  sure: boolean;
}

/** Rows that are further apart than this, and otherwise equal, are taken to recur. */
const RECURRING_DAYS = 25;
/** The same for a table of several rows, which may well be one week's. */
const RECURRING_TABLE_DAYS = 7;

/** Of equal rows, so that the work does not grow with the square of a table. */
const MOST_COMPARED = 10;

const FIELDS = ["date", "amount", "vendor", "description"] as const;
export type Field = (typeof FIELDS)[number];

const valuesOf = (row: TableRow): Record<Field, string> => ({
  date: row.date,
  amount: `${row.amount_cents} ${row.currency}`,
  vendor: vendorKeyOf(row.vendor ?? "") || (row.vendor ?? ""),
  description: row.description ?? "",
});

export function differences(one: TableRow, other: TableRow): Field[] {
  const [a, b] = [valuesOf(one), valuesOf(other)];
  return FIELDS.filter((field) => a[field] !== b[field]);
}

/** Two rows share one of these when they differ in one field at most. */
export function likenesses(row: TableRow): string[] {
  const values = valuesOf(row);
  return FIELDS.map((blank) => JSON.stringify({ ...values, [blank]: null }));
}

/** Whether two dates may be one day: a slip of a few days, or the day and the month read the other way round. */
function mayBeMisdated({ date }: TableRow, earlier: TableRow, withinDays: number): boolean {
  const [year, month, day] = earlier.date.split("-");
  const days = Math.abs(Date.parse(date) - Date.parse(earlier.date)) / DAY_MS;
  return days < withinDays || date === `${year}-${day}-${month}`;
}

/** For each row, the nearest one above it that both tables have. */
function anchors<Row>(rows: Row[], shared: (row: Row) => EarlierRow | undefined): Map<Row, string> {
  let above = "";
  return new Map(
    rows.map((row) => {
      above = shared(row)?.entry_id ?? above;
      return [row, above];
    }),
  );
}

/** Compares the rows with one earlier table. `same` has, for each row that is unchanged, its earlier self. */
function compare<Row extends TableRow, Earlier extends EarlierRow>(
  rows: Row[],
  same: Map<Row, Earlier>,
  table: Earlier[],
  isOpen: (earlier: Earlier) => boolean,
): [Row, Resemblance<Earlier>][] {
  const members = new Set(table);
  const shared = new Map([...same].filter(([, earlier]) => members.has(earlier)));
  const kept = new Set(shared.values());
  const gone = table.filter((earlier) => !kept.has(earlier) && isOpen(earlier));
  const isSameTable = kept.size > 0 && kept.size >= gone.length;
  // Ids that only number the rows move when a row is put in.
  const idsHold = kept.size > 0 && [...shared].every(([row, { id }]) => id !== null && row.id === id);
  const was = anchors(table, (earlier) => (kept.has(earlier) ? earlier : undefined));
  const now = anchors(rows, (row) => shared.get(row));
  const dates = rows.map(({ date }) => date).sort();
  const isOutside = ({ date }: Earlier): boolean => date < (dates[0] ?? "") || date > (dates.at(-1) ?? "");
  // A download of "the last 90 days" loses its oldest rows, and gains rows that repeat them.
  const hasMovedOn = gone.filter(isOutside).length > 1;

  function verdict(row: Row, earlier: Earlier): "sure" | "perhaps" | null {
    const differing = differences(row, earlier);
    const isRedated = differing.includes("date");
    if (kept.size === 0) {
      const withinDays = rows.length === 1 ? RECURRING_DAYS : RECURRING_TABLE_DAYS;
      return differing.length <= 1 && mayBeMisdated(row, earlier, withinDays) ? "perhaps" : null;
    }
    const isInPlace = was.get(earlier) === now.get(row);
    if (idsHold && row.id !== null) {
      if (row.id === earlier.id) return differing.length <= 2 ? "sure" : "perhaps";
      if (isRedated) return null;
    }
    if (differing.length > 1) {
      const [a, b] = [valuesOf(row), valuesOf(earlier)];
      return isInPlace && FIELDS.filter((field) => a[field] && a[field] === b[field]).length >= 2 ? "perhaps" : null;
    }
    if (isRedated && hasMovedOn && isOutside(earlier)) return isInPlace ? "perhaps" : null;
    if (isRedated && !isInPlace) return "perhaps";
    return isSameTable && !(idsHold && row.id !== null) ? "sure" : "perhaps";
  }

  const index = new Map<string, Earlier[]>();
  const keysOf = (row: TableRow, anchor = ""): string[] => [
    ...likenesses(row),
    `id ${row.id ?? ""}`,
    `under ${anchor}`,
  ];
  for (const earlier of gone) {
    for (const key of keysOf(earlier, was.get(earlier))) {
      const bucket = index.get(key) ?? [];
      if (key !== "id " && bucket.length < MOST_COMPARED) index.set(key, [...bucket, earlier]);
    }
  }
  const pairs = rows
    .filter((row) => !same.has(row))
    .flatMap((row) =>
      [...new Set(keysOf(row, now.get(row)).flatMap((key) => index.get(key) ?? []))].flatMap((earlier) => {
        const found = verdict(row, earlier);
        return found ? [[row, { earlier, sure: found === "sure" }] as [Row, Resemblance<Earlier>]] : [];
      }),
    );
  // Tables that share no row have a few alike by chance. One corrects the other only if all the rows of either are alike.
  const isWhollyAlike =
    new Set(pairs.map(([row]) => row)).size === rows.length ||
    new Set(pairs.map(([, { earlier }]) => earlier)).size === table.length;
  return kept.size > 0 || isWhollyAlike ? pairs : [];
}

/**
 * The earlier rows that each changed or new row may be. A row is sure of one only if no other row is.
 * `earlier` holds whole tables, each in its own order.
 */
export function resemblances<Row extends TableRow, Earlier extends EarlierRow>(
  rows: Row[],
  same: Map<Row, Earlier>,
  earlier: Earlier[],
  isOpen: (earlier: Earlier) => boolean,
): Map<Row, Resemblance<Earlier>[]> {
  const tables = [...Map.groupBy(earlier, ({ table_id }) => table_id).values()];
  const pairs = tables.flatMap((table) => compare(rows, same, table, isOpen));
  const sure = pairs.filter(([, { sure }]) => sure);
  const [ofRow, ofEarlier] = [Map.groupBy(sure, ([row]) => row), Map.groupBy(sure, ([, each]) => each.earlier)];
  const settled = sure.filter(
    ([row, each]) => ofRow.get(row)?.length === 1 && ofEarlier.get(each.earlier)?.length === 1,
  );
  const taken = new Set(settled.flatMap(([row, each]) => [row, each.earlier]));
  const open = pairs
    .filter(([row, each]) => !taken.has(row) && !taken.has(each.earlier))
    .map(([row, each]): (typeof pairs)[number] => [row, { ...each, sure: false }]);
  const byRow = Map.groupBy([...settled, ...open], ([row]) => row);
  return new Map(Array.from(byRow, ([row, found]) => [row, found.map(([, each]) => each)]));
}
