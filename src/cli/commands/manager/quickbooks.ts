import type { CategoryMapping, Connection, ExpenseMapping } from "../../../shared/quickbooks/contracts/quickbooks.ts";
import {
  beginAuthorisation,
  disconnect,
  finishAuthorisation,
  getConnection,
  listCategoryMappings,
  listExpenseMappings,
  mapCategories,
  mapExpense,
  refreshExtracts,
  unmapExpense,
} from "../../../shared/quickbooks/operations.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand, type OptionsOf } from "../../options.ts";
import { columns, money, show, showList } from "../../output.ts";

type Options = OptionsOf<typeof quickbooks>;

const DEEDS = ["connect", "finish", "disconnect", "refresh", "categories", "expenses", "category", "expense"] as const;

function describe({ status, detail, company, refreshing, refreshed_at, refresh_problem, rows }: Connection): string[] {
  const counts = Object.entries(rows).map(([table, total]) => `${table}: ${total}`);
  return [
    company ? `${company.name}: ${status.replace("_", " ")}.` : null,
    detail,
    refreshed_at && `Extracts of ${refreshed_at} (${counts.join(", ")}).`,
    refreshing ? "New extracts are being read." : null,
    refresh_problem,
  ].filter((line) => line !== null);
}

const categoryRow = ({ category, account, offered }: CategoryMapping): string[] => [
  category,
  account ? `${account.id} ${account.full_name}` : "not mapped",
  !account && offered ? `offered: ${offered.id} ${offered.full_name}` : "",
];

function expenseRow({ expense, mapped_by, purchase, candidates }: ExpenseMapping): string[] {
  const found = purchase ? `purchase ${purchase.id}, by ${mapped_by}` : mapped_by ? "not in QuickBooks" : "not mapped";
  const offered = candidates.map(({ id, date }) => `${id} (${date})`).join(", ");
  const amount = money(expense);
  return [expense.id, expense.date, amount, found, !mapped_by && offered ? `candidates: ${offered}` : ""];
}

async function map(api: Api, options: Options): Promise<void> {
  const { category, expense = "", to } = options;
  if (!to) throw new Error("Say what it is mapped to, with --to.");
  const id = to === "none" ? null : to;
  if (category) {
    const set = await api.call(mapCategories, {}, { mappings: [{ category, account_id: id }] });
    return show(options, set, [id ? `${category} is mapped to account ${id}.` : `${category} is not mapped.`]);
  }
  const mapping = await (to === "auto"
    ? api.call(unmapExpense, { id: expense })
    : api.call(mapExpense, { id: expense }, { purchase_id: id, same_payee: options.samePayee }));
  show(options, mapping, columns([expenseRow(mapping)]));
}

const quickbooks = booksCommand("quickbooks")
  .description("show, connect or refresh QuickBooks Online, and map categories and expenses to it")
  .option("--connect", "print the address at which to grant access")
  .option("--finish <address>", "finish connecting, with the address that Intuit sent the browser to")
  .option("--replace", "with --connect: let another company in, and drop the mappings")
  .option("--disconnect", "forget the tokens; the extracts and mappings stay")
  .option("--refresh", "read the extracts again, and wait for them")
  .option("--categories", "list each category's account")
  .option("--expenses", "list each expense's purchase")
  .option("--month <month>", "with --expenses: only this one, as YYYY-MM")
  .option("--category <key>", "map this category to the account in --to")
  .option("--expense <id>", "map this expense to the purchase in --to")
  .option("--to <id>", "an id in QuickBooks, or `none`; for an expense, `auto` withdraws your choice")
  .option("--same-payee", "with --expense: the purchase's payee is its vendor, under another name")
  .action(async (options): Promise<void> => {
    const asked = DEEDS.filter((deed) => options[deed]);
    if (asked.length > 1) throw new Error(`Give only one of --${asked.join(", --")}.`);
    if (options.to && !options.category && !options.expense) throw new Error("--to goes with --category or --expense.");
    const api = connect(options);
    if (options.category || options.expense) return map(api, options);
    if (options.connect) {
      const begun = await api.call(beginAuthorisation, {}, { replace: options.replace });
      return show(options, begun, [
        "Open this within ten minutes, in a browser that is signed in as you:",
        begun.url,
        "If the browser does not end on Mazda, run this with the address that it ends on: mazda quickbooks --finish 'ADDRESS'",
      ]);
    }
    if (options.finish) {
      const connection = await api.call(finishAuthorisation, {}, { address: options.finish });
      return show(options, connection, describe(connection));
    }
    if (options.disconnect) {
      const reply = await api.call(disconnect);
      const rest = reply.revoked
        ? "Intuit has revoked the tokens."
        : "Remove the app in QuickBooks too, if it is there.";
      return show(options, reply, [`Disconnected. ${rest}`]);
    }
    if (options.categories) {
      const items = await api.list(listCategoryMappings);
      return show(options, { items }, columns(items.map(categoryRow)));
    }
    if (options.expenses) {
      const items = await api.list(listExpenseMappings, { month: options.month });
      return showList(options, items, columns(items.map(expenseRow), [2]), "There are no expenses.");
    }
    if (options.refresh) await api.call(refreshExtracts).then(api.idle);
    const connection = await api.call(getConnection);
    show(options, connection, describe(connection));
    if (options.refresh && (connection.refresh_problem || connection.status !== "connected"))
      process.exitCode = EXIT.failed;
  });

export const commands = [quickbooks];
