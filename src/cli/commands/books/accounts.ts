import { Option } from "commander";
import { type Account, AccountKind } from "../../../shared/books/contracts/accounts.ts";
import type { Changed } from "../../../shared/books/contracts/editing.ts";
import { listAccounts } from "../../../shared/books/operations/accounts.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { route } from "../../api.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions, toCents, toDate } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Options = ServerOptions & { rename?: string; kind?: AccountKind; on?: string; is?: number; owed?: number };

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

async function change(options: Options, path: string, body: object, method: "post" | "patch" = "post"): Promise<void> {
  const account = await connect(options)[method]<Account & Changed>(path, body);
  showChange(options, account, table([account]));
}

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
  .action((name: string, options: Options) => change(options, "/v1/accounts", { name, kind: options.kind }));

export const editAccount = booksCommand("edit-account")
  .description("rename an account, or change its kind")
  .argument("<account>", "its key or name")
  .option("--rename <name>", "its new name")
  .addOption(kindOption())
  .action((account: string, options: Options) =>
    change(options, route`/v1/accounts/${account}`, { name: options.rename, kind: options.kind }, "patch"),
  );

export const mergeAccounts = booksCommand("merge-accounts")
  .description("make two accounts one")
  .argument("<from>", "the account that goes")
  .argument("<into>", "the account that stays")
  .action((from: string, into: string, options: Options) =>
    change(options, route`/v1/accounts/${from}/merge`, { into }),
  );

export const moveStatement = booksCommand("move-statement")
  .description("move a statement to another account")
  .argument("<document>", "its id")
  .argument("<account>", "a key or a name")
  .action((document_id: string, account: string, options: Options) =>
    change(options, route`/v1/accounts/${account}/statements`, { document_id }),
  );

export const setBalance = booksCommand("set-balance")
  .description("type an account's balance, where its files print none")
  .argument("<account>", "its key or name")
  .requiredOption("--on <date>", "the day at whose end it stood so", toDate)
  .option("--is <amount>", "the money in it", toCents)
  .addOption(new Option("--owed <amount>", "what is owed on it, as on a card").argParser(toCents).conflicts("is"))
  .addOption(new Option("--forget", "forget what was typed for that day").conflicts(["is", "owed"]))
  .action((account: string, options: Options & { forget?: boolean }) =>
    change(options, route`/v1/accounts/${account}/balances`, {
      date: options.on,
      balance_cents: options.forget ? null : options.is,
      owed_cents: options.owed,
    }),
  );
