import type { DateOrder } from "../../../core/time.ts";
import { oneLine } from "../../../core/wording.ts";
import type { StatementRow } from "../../contracts/statement.ts";
import { currencyCode } from "../cell-amount.ts";
import type { Dialect, Entry } from "../entries.ts";
import { foreignIn } from "../foreign.ts";
import { type Amounts, centsIn, fundedBy } from "./amounts.ts";
import { countAtHome, type Tied } from "./conversions.ts";
import { CONVERSION, flowOf, kindOf } from "./kinds.ts";
import { type Field, field, type Wallet } from "./layout.ts";

/** One line of a wallet's table, and the row that it would be on a bank's. */
type Line = { wallet: Wallet; dialect: Dialect; entry: Entry; amounts: Amounts; read: StatementRow; home: string };

const cell = ({ wallet, entry }: Line, name: Field): string => oneLine(field(wallet, entry, name));
const size = ({ wallet, entry, dialect }: Line, name: Field): number => Math.abs(centsIn(wallet, entry, name, dialect));

function otherParty(line: Line): string {
  // Whoever asks for money is "From", though the other pays.
  const isAsked = line.wallet.service === "Venmo" && /^charge$/i.test(cell(line, "kind"));
  return cell(line, "name") || cell(line, line.amounts.net < 0 !== isAsked ? "payee" : "payer");
}

/** A row that names nobody names the wallet, as the bank's row for the same move does. */
function unnamed(line: Line): string {
  const said = cell(line, "description") || cell(line, "kind") || cell(line, "note") || "payment";
  const { service } = line.wallet;
  return service && !said.toLowerCase().includes(service.toLowerCase()) ? `${service} ${said}` : said;
}

function mainRow(line: Line): StatementRow {
  const { wallet, entry, amounts, read } = line;
  const party = otherParty(line);
  const flow = flowOf(wallet, kindOf(wallet, entry), amounts.net + amounts.fee, party !== "");
  const target = currencyCode(cell(line, "target_currency"));
  const foreign =
    target && target !== read.currency && size(line, "target") > 0
      ? { amount_cents: size(line, "target"), currency: target }
      : foreignIn(cell(line, "description"), read.currency ?? line.home);
  return {
    ...read,
    amount_cents: amounts.net,
    description: party || (flow === "deposit" && cell(line, "description")) || unnamed(line),
    check_number: null,
    flow,
    ...(amounts.fee !== 0 && { fee_cents: amounts.fee }),
    ...(foreign && flow !== "transfer" && { foreign }),
  };
}

/** A further row that one line stands for. */
const beside = ({ read }: Line, part: string, row: Partial<StatementRow>): StatementRow => ({
  ...read,
  check_number: null,
  bank_id: read.bank_id && `${read.bank_id}:${part}`,
  ...row,
});

/** A history of transfers gives both ends of each: who, how much, and in which currency. */
function transferRows(line: Line, row: StatementRow): StatementRow[] {
  const { foreign, ...plain } = row;
  const [direction, currency] = [cell(line, "direction").toLowerCase(), cell(line, "target_currency") || row.currency];
  if (direction === "neutral") {
    const conversion = { flow: "transfer", description: "Wise conversion" } as const;
    return [
      { ...plain, ...conversion },
      beside(line, "to", { ...conversion, amount_cents: size(line, "target"), currency }),
    ];
  }
  const own = direction === "in" ? { ...plain, currency } : row;
  if (cell(line, "payer") !== "" && cell(line, "payer").toLowerCase() === cell(line, "payee").toLowerCase()) {
    return [{ ...own, flow: "transfer", description: `Wise transfer ${row.description}` }];
  }
  const isRefund = direction === "in" && (/^card/i.test(cell(line, "id")) || /^refunded$/i.test(cell(line, "status")));
  return [isRefund ? { ...own, flow: "refund" } : own];
}

function rowsOf(line: Line, order: DateOrder, listsRefunds: boolean): StatementRow[] {
  const { wallet, entry, amounts, dialect } = line;
  const row = mainRow(line);
  if (wallet.service === "Wise" && wallet.at.direction.length > 0) return transferRows(line, row);
  const source = fundedBy(wallet, entry, amounts);
  if (source) {
    const description = `${wallet.service} funding from ${source}`;
    return [beside(line, "funding", { amount_cents: -amounts.net, description, flow: "transfer" }), row];
  }
  // A list of payments has no row for a refund. It marks the payment.
  const isMarked = !listsRefunds && /^refunded$/i.test(cell(line, "status"));
  const refunded = size(line, "refunded") || (isMarked ? amounts.net + amounts.fee : 0);
  if (refunded <= 0 || row.flow !== "deposit" || amounts.net < 0) return [row];
  const date = dialect.readDate(cell(line, "refunded_on"))?.readings[order] ?? row.date;
  const description = `Refund: ${row.description}`;
  return [row, beside(line, "refund", { date, amount_cents: -refunded, description, flow: "deposit" })];
}

/** A wallet's rows with what its columns say of each. `read`, `entries` and `amounts` are in step. */
export function walletRows(
  { wallet, dialect, order, home }: { wallet: Wallet; dialect: Dialect; order: DateOrder; home: string },
  read: StatementRow[],
  entries: Entry[],
  amounts: Amounts[],
): StatementRow[] {
  const isList = wallet.service === null || wallet.service === "Stripe";
  const listsRefunds = !isList || amounts.some(({ net }) => net < 0);
  const tied = entries.flatMap((entry, at): Tied[] => {
    const line = { wallet, dialect, home, entry, amounts: amounts[at] as Amounts, read: read[at] as StatementRow };
    const isConversion = CONVERSION.test(kindOf(wallet, entry));
    const ties = { isConversion, parent: cell(line, "parent"), moment: `${line.read.date} ${cell(line, "time")}` };
    return rowsOf(line, order, listsRefunds).map((row) => ({ row, ...ties }));
  });
  if (wallet.service === "PayPal") countAtHome(tied, home);
  return tied.map(({ row }) => row);
}
