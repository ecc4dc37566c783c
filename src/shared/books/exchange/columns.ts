import { Refusal } from "../../core/refusal.ts";
import type { TableRow } from "../../finance/statement/table.ts";

/** The usual names of each column, the most telling first, without their spaces and punctuation. */
const NAMES = {
  date: "expensedate date transactiondate purchasedate datepaid paiddate paymentdate",
  amount_cents: "amountcents totalcents cents",
  amount: "amount expenseamount total totalamount amountpaid cost",
  line_amount: "lineamount",
  description: "description memo details notes note purpose item",
  vendor: "vendor vendorname payee merchant supplier paidto store",
  vendor_key: "vendorkey",
  id_light: "idlight",
  category: "category categoryname categorykey expensecategory categoryid",
  currency: "currency currencycode",
  id: "id expenseid",
  parent_id: "parentid parentexpenseid parent",
  role: "role expenserole",
  status: "status expensestatus",
  receipt_url: "receipturl receipt receiptfile receiptpath",
  document_url: "documenturl document sourcedocument",
  scanned_statement_url: "scannedstatementurl scannedstatement",
  moms_ledger: "momsledger momsledgerurl",
};
export type Column = keyof typeof NAMES;

export interface Header {
  row: TableRow;
  places: Map<Column, number>;
  ignored: string[];
}

const bare = (cell: string): string =>
  cell
    .replace(/\((?:[A-Z]{3}|[$€£])\)$/i, "")
    .toLowerCase()
    .replace(/[^a-z]/g, "");

function placesIn({ cells }: TableRow): Map<Column, number> {
  const names = cells.map(bare);
  const places = new Map<Column, number>();
  for (const [column, usual] of Object.entries(NAMES)) {
    const found = usual.split(" ").find((name) => names.includes(name));
    if (found) places.set(column as Column, names.indexOf(found));
  }
  return places;
}

/** The first row that names a date and an amount. Titles above it are passed over. */
export function findHeader(rows: TableRow[]): Header {
  for (const row of rows.slice(0, 50)) {
    const places = placesIn(row);
    if (!places.has("date") || !(places.has("amount") || places.has("amount_cents"))) continue;
    const used = new Set(places.values());
    const taken = new Set([...used].map((at) => bare(row.cells[at] ?? "")));
    const ignored = row.cells.filter((cell, at) => cell !== "" && !used.has(at));
    const twice = ignored.find((cell) => taken.has(bare(cell)));
    if (twice) throw new Refusal(422, `Line ${row.line + 1} has two columns called "${twice}". Rename one.`);
    return { row, places, ignored };
  }
  throw new Refusal(422, 'No header row was found. The table needs columns called "date" and "amount".');
}
