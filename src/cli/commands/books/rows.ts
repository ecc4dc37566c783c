import { Argument, type Command, Option } from "commander";
import { type BankRow, PartKind } from "../../../shared/books/contracts/expenses.ts";
import {
  getRow,
  listRows,
  reclassifyRow,
  splitRow as splitRowOperation,
} from "../../../shared/books/operations/payments.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { Flow } from "../../../shared/finance/contracts/statement.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions, toCents } from "../../options.ts";
import { columns, show } from "../../output.ts";

const ROW = "a row from `mazda rows`, or the expense that has it";

const partsOf = ({ parts }: BankRow): string =>
  parts.map(({ kind, amount_cents }) => (parts.length > 1 ? `${kind} ${formatCents(amount_cents)}` : kind)).join(", ");

const table = (items: BankRow[]): string[] =>
  columns(
    [
      ["DATE", "AMOUNT", "DESCRIPTION", "ACCOUNT", "IT IS", "ID"],
      ...items.map((row) => [
        row.date,
        `${formatCents(row.amount_cents)} ${row.currency}`,
        row.description,
        row.account ?? "-",
        partsOf(row),
        row.id,
      ]),
    ],
    [1],
  );

export const rows = booksCommand("rows")
  .description("list the bank's rows by date, each with what it is")
  .option("--month <month>", "as YYYY-MM")
  .option("--account <key>", "a key from `mazda accounts`")
  .addOption(new Option("--flow <flow>", "only those of this kind").choices(Flow.options))
  .action(async (options: ServerOptions & { month?: string; account?: string; flow?: Flow }): Promise<void> => {
    const { month, account, flow } = options;
    const items = await connect(options).list(listRows, { month, account, flow });
    items.sort((one, other) => one.date.localeCompare(other.date));
    show(options, { items }, items.length === 0 ? ["There is no such row."] : table(items));
  });

export const markRow = booksCommand("mark-row")
  .description("say what a bank row is")
  .argument("<id>", ROW)
  .addArgument(new Argument("<flow>", "what it is").choices(Flow.options))
  .action(async (id: string, flow: Flow, options: ServerOptions): Promise<void> => {
    const row = await connect(options).call(reclassifyRow, { id }, { flow });
    const now = row.flow === "unsorted" ? "unsorted, and in no total" : `a ${row.flow}`;
    showChange(options, row, [`${row.description}, ${row.date}, is ${now}.`]);
  });

export const splitRow = booksCommand("split-row")
  .description("explain a bank row in parts that add up to it; a part that goes the other way is negative")
  .argument("<id>", ROW)
  .option("--expense <amount>", "spent, or refunded", toCents)
  .option("--income <amount>", "received, or taken back", toCents)
  .option("--transfer <amount>", "moved between your own accounts, or taken as cash", toCents)
  .option("--unsorted <amount>", "not known yet", toCents)
  .action(
    async (id: string, options: ServerOptions & Partial<Record<PartKind, number>>, command: Command): Promise<void> => {
      const kinds = PartKind.options.filter((kind) => options[kind] !== undefined);
      if (kinds.length === 0) command.error("error: give the parts, such as --expense 30.00 --transfer 20.00");
      const api = connect(options);
      const sign = (await api.call(getRow, { id })).amount_cents < 0 ? -1 : 1;
      const parts = kinds.map((kind) => ({ kind, amount_cents: sign * (options[kind] ?? 0) }));
      const row = await api.call(splitRowOperation, { id }, { parts });
      showChange(options, row, table([row]));
    },
  );
