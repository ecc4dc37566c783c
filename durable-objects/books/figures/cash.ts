// Where the money is, whose it is, and what is owed.

import { anchorFor, shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import { type KnownAccount, knownAccounts } from "../accounts/accounts.ts";
import { incomeIn, spendingIn } from "./activities.ts";
import {
  currenciesOf,
  type Draft,
  type DraftLine,
  type DraftTable,
  type Figures,
  inCurrency,
  inFund,
  rowsIn,
  type Scope,
  sectionOf,
  totalOf,
} from "./draft.ts";
import { balanceLine, fundOpeningLines, handKeptLines, movementLines, owedLines } from "./lines.ts";
import { ALL_DAYS, amountOf, minus, plus, type SumBy, sumsBy, type Term } from "./sums.ts";

const COLUMNS = { opening: "Opening", in: "Money in", out: "Money out", other: "Other", closing: "Closing" };

/** Adds what the period's money does not explain, so that the line adds up across. */
function footed(figures: Figures): Figures {
  const { opening, in: received = [], out = [], closing } = figures;
  if (!opening || !closing) return figures;
  const other = [...closing, ...minus(opening), ...minus(received), ...out];
  return amountOf(other) === 0 ? figures : { ...figures, other };
}

function accountRow({ sql, days }: Scope, account: KnownAccount): DraftLine {
  const { key, name, currency, statements } = account;
  const isKeptByHand = statements.length === 0;
  const moved = (span: Days): SumBy<"inward">[] => {
    if (span.from > span.to) return [];
    const lines = isKeptByHand ? handKeptLines(key, span) : movementLines(key, span);
    return inCurrency(currency, sumsBy(sql, lines, "inward"));
  };
  const between = (after: string, to: string): Term[] => plus(moved({ from: shift(after, 1), to }));
  function balance(date: string): Term[] | undefined {
    const anchor = anchorFor(account, date);
    if (!anchor) return isKeptByHand ? plus(moved({ from: ALL_DAYS.from, to: date })) : undefined;
    const known = plus(sumsBy(sql, balanceLine(key, currency, anchor)));
    return [...known, ...(anchor.date <= date ? between(anchor.date, date) : minus(between(date, anchor.date)))];
  }

  const rows = Map.groupBy(moved(days), ({ inward }) => inward);
  const figures = footed({
    opening: balance(shift(days.from, -1)),
    in: plus(rows.get(1) ?? []),
    out: minus(plus(rows.get(0) ?? [])),
    closing: balance(days.to),
  });
  const last = statements
    .map(({ to }) => to)
    .sort()
    .at(-1);
  const notes = [
    !figures.closing && "no balance is printed or typed, so it is in no total of balances",
    figures.other && (isKeptByHand ? "it was counted or topped up" : "its rows do not explain its balances"),
    last && last < days.to && days.to !== ALL_DAYS.to && `its statements end on ${last}`,
  ].filter(Boolean);
  return { key, name, note: notes.join("; ").replace(/^./, (first) => first.toUpperCase()) || null, figures };
}

function tableOf(key: string, title: string, currency: string, sections: DraftTable["sections"]): DraftTable[] {
  if (sections.length === 0) return [];
  const total = totalOf("In all", rowsIn(sections));
  const { other: _, ...usual } = COLUMNS;
  return [{ key, title, currency, columns: total.figures.other ? COLUMNS : usual, sections, total }];
}

/** A fund holds its income less what was paid from it. All else that is in the accounts is in no fund. */
function fundsTable(scope: Scope, currency: string, accounts: Figures): DraftTable[] {
  const { sql, names, days, fund } = scope;
  if (!names.hasFunds) return [];
  const byFund = (span: Days): Map<string | null, SumBy<"fund">[]>[] =>
    [incomeIn, spendingIn].map((read) => Map.groupBy(inCurrency(currency, read(scope, span)), (sum) => sum.fund));
  const [earlier, during] = [byFund({ from: ALL_DAYS.from, to: shift(days.from, -1) }), byFund(days)];
  const flows = ([income, spent]: typeof during, key: string | null): Record<"in" | "out", Term[]> => ({
    in: plus(income?.get(key) ?? []),
    out: plus(spent?.get(key) ?? []),
  });
  const openings = sumsBy(sql, fundOpeningLines(names.currency, shift(days.from, -1)), "fund");
  const brought = Map.groupBy(inCurrency(currency, inFund(scope, openings)), (sum) => sum.fund);
  const keys = new Set(
    [brought, ...earlier, ...during].flatMap((sums) => [...sums.keys()].flatMap((key) => key ?? [])),
  );
  const rows = [...keys].sort().map((key): DraftLine => {
    const [before, now] = [flows(earlier, key), flows(during, key)];
    const opening = [...plus(brought.get(key) ?? []), ...before.in, ...minus(before.out)];
    return {
      key,
      name: names.fund(key),
      figures: { opening, ...now, closing: [...opening, ...now.in, ...minus(now.out)] },
    };
  });
  const marked = totalOf("", rows).figures;
  const rest = (column: string): Term[] | undefined =>
    accounts[column] && [...accounts[column], ...minus(marked[column] ?? [])];
  const general = footed({ opening: rest("opening"), ...flows(during, null), closing: rest("closing") });
  const note =
    general.other && "Other is unsorted rows, transfers to and from elsewhere, and money that is in no account's rows";
  const groups = Map.groupBy(rows, ({ key }) => names.isRestricted(key));
  const unmarked = fund === null ? [{ key: "", name: "In no fund", note, figures: general }] : [];
  const tables = tableOf("funds", "By fund", currency, [
    ...sectionOf("unrestricted", "Without restrictions", [...unmarked, ...(groups.get(false) ?? [])]),
    ...sectionOf("restricted", "With restrictions", groups.get(true) ?? []),
  ]);
  if (fund !== null || general.closing) return tables;
  // Without every account's balance, the funds alone would pass for all the money there is.
  for (const { total, sections } of tables)
    for (const line of [total, sections[0]?.total])
      if (line) line.figures = { in: line.figures.in, out: line.figures.out };
  return tables;
}

type Owed = SumBy<"party" | "party_name" | "account" | "fund">;

function owedTable(
  { names }: Scope,
  currency: string,
  owed: Owed[],
  persons: Map<string | null, string>,
): DraftTable[] {
  const rowsBy = (sums: Owed[], keyOf: (sum: Owed) => string | null, nameOf: (sum: Owed) => string): DraftLine[] =>
    [...Map.groupBy(sums, keyOf)]
      .map(([key, own]) => ({ key: key ?? "", name: nameOf(own[0] as Owed), figures: { owed: plus(own) } }))
      .filter(({ figures }) => amountOf(figures.owed) !== 0)
      .sort((a, b) => a.name.localeCompare(b.name, "en"));
  const laidOut = Map.groupBy(inCurrency(currency, owed), ({ account }) => persons.has(account));
  const payee = ({ party, party_name }: Owed): string => names.payee(party) ?? party_name ?? "No payee named";
  const sections = [
    ...sectionOf(
      "bills",
      "Bills and receipts with no payment yet",
      rowsBy(laidOut.get(false) ?? [], ({ party }) => party, payee),
    ),
    ...sectionOf(
      "persons",
      "Laid out by a person",
      rowsBy(
        laidOut.get(true) ?? [],
        ({ account }) => account,
        ({ account }) => persons.get(account) ?? "",
      ),
    ),
  ];
  const total = totalOf("Owed in all", rowsIn(sections));
  return sections.length === 0
    ? []
    : [{ key: "owed", title: "What is owed", currency, columns: { owed: "Owed" }, sections, total }];
}

export function cash(scope: Scope): Draft {
  const { sql, days, fund } = scope;
  const all = knownAccounts(sql).sort((a, b) => a.name.localeCompare(b.name, "en"));
  // What a person laid out is owed as expenses, unless a balance was given for her. It must not stand twice.
  const isOnlyOwed = ({ kind, statements, typed }: KnownAccount): boolean =>
    kind === "person" && statements.length + typed.length === 0;
  const persons = new Map<string | null, string>(all.filter(isOnlyOwed).map(({ key, name }) => [key, name]));
  const accounts = all.filter(
    (account) =>
      !isOnlyOwed(account) &&
      (account.statements.length === 0 || account.statements.some(({ from }) => from <= days.to)),
  );
  const owed = inFund(scope, sumsBy(sql, owedLines(days.to), "party", "party_name", "account", "fund")).filter(
    ({ account }) => !accounts.some(({ key, kind }) => key === account && kind === "person"),
  );
  const tables = currenciesOf(scope, [scope.names, ...accounts, ...owed]).flatMap((currency) => {
    const own = Map.groupBy(
      fund === null ? inCurrency(currency, accounts) : [],
      ({ kind }) => kind === "card" || kind === "person",
    );
    const rows = (isDebt: boolean): DraftLine[] => (own.get(isDebt) ?? []).map((account) => accountRow(scope, account));
    const byAccount = tableOf("accounts", "By account", currency, [
      ...sectionOf("cash", "Cash", rows(false), "Total cash"),
      ...sectionOf("debts", "Cards and other debts", rows(true)),
    ]);
    const isKnown = rowsIn(byAccount[0]?.sections ?? []).every(({ figures }) => figures.closing);
    return [
      ...byAccount,
      ...fundsTable(scope, currency, (isKnown && byAccount[0]?.total?.figures) || {}),
      ...owedTable(scope, currency, owed, persons),
    ];
  });
  const note =
    "An account's rows count on the day that the bank posted them, and include transfers. A card's debt is negative.";
  return { tables, notes: [note] };
}
