import { Option } from "commander";
import { type Account, AccountKind } from "../../../shared/books/contracts/accounts.ts";
import type { Changed } from "../../../shared/books/contracts/editing.ts";
import {
  addAccount as addAccountOperation,
  editAccount as editAccountOperation,
  listAccounts,
  mergeAccounts as mergeAccountsOperation,
  moveStatement as moveStatementOperation,
  typeBalance,
} from "../../../shared/books/operations/accounts.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions, toCents, toDate } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Options = ServerOptions & { rename?: string; kind?: AccountKind; is?: number; owed?: number };

const table = (items: Account[]): string[] =>
  columns([
    ["KEY", "NAME", "KIND", "BALANCE", "STATEMENTS COVER"],
    ...items.map(({ key, name, kind, currency, balance_cents, periods }) => [
      key,
      name,
      kind,
      balance_cents === null ? "not known" : `${formatCents(balance_cents)} ${currency}`,
      periods.map(({ from, to }) => `${from} to ${to}`).join(", ") || "-",
    ]),
  ]);

const kindOption = (): Option => new Option("--kind <kind>", "what kind of account it is").choices(AccountKind.options);

const showAccount = (options: Options, account: Account & Changed): void =>
  showChange(options, account, table([account]));

export const accounts = booksCommand("accounts")
  .description("list the accounts, with their balances and the periods covered")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list(listAccounts);
    show(
      options,
      { items },
      items.length === 0 ? ["There are no accounts yet. Each comes with its first statement."] : table(items),
    );
  });

export const addAccount = booksCommand("add-account")
  .description("add petty cash, or what is owed to a person")
  .argument("<name>")
  .addOption(kindOption().makeOptionMandatory())
  .action(async (name: string, options: Options & { kind: AccountKind }) =>
    showAccount(options, await connect(options).call(addAccountOperation, {}, { name, kind: options.kind })),
  );

export const editAccount = booksCommand("edit-account")
  .description("rename an account, or change its kind")
  .argument("<account>", "its key or name")
  .option("--rename <name>", "its new name")
  .addOption(kindOption())
  .action(async (id: string, options: Options) => {
    const edit = { name: options.rename, kind: options.kind };
    showAccount(options, await connect(options).call(editAccountOperation, { id }, edit));
  });

export const mergeAccounts = booksCommand("merge-accounts")
  .description("make two accounts one")
  .argument("<from>", "the account that goes")
  .argument("<into>", "the account that stays")
  .action(async (from: string, into: string, options: Options) =>
    showAccount(options, await connect(options).call(mergeAccountsOperation, { id: from }, { into })),
  );

export const moveStatement = booksCommand("move-statement")
  .description("move a statement to another account")
  .argument("<document>", "its id")
  .argument("<account>", "a key or a name")
  .action(async (document_id: string, id: string, options: Options) =>
    showAccount(options, await connect(options).call(moveStatementOperation, { id }, { document_id })),
  );

export const setBalance = booksCommand("set-balance")
  .description("type an account's balance, where its files print none")
  .argument("<account>", "its key or name")
  .requiredOption("--on <date>", "the day at whose end it stood so", toDate)
  .option("--is <amount>", "the money in it", toCents)
  .addOption(new Option("--owed <amount>", "what is owed on it, as on a card").argParser(toCents).conflicts("is"))
  .addOption(new Option("--forget", "forget what was typed for that day").conflicts(["is", "owed"]))
  .action(async (id: string, options: Options & { on: string; forget?: boolean }) => {
    const balance = {
      date: options.on,
      balance_cents: options.forget ? null : options.is,
      owed_cents: options.owed,
    };
    showAccount(options, await connect(options).call(typeBalance, { id }, balance));
  });
