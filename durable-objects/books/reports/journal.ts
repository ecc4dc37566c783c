// The bank's rows as journal entries, and each account's balances. Expenses are entered from their own export.

import { deflateRawSync } from "node:zlib";
import { anchorsOf, shift } from "../../../src/shared/books/accounts/balances.ts";
import type { DateRange } from "../../../src/shared/books/contracts/exchange.ts";
import { PART_OF_FLOW, type PartKind } from "../../../src/shared/books/contracts/expenses.ts";
import type {
  Chart,
  Journal,
  JournalBalance,
  JournalEntry,
  JournalPosting,
  Settlement,
} from "../../../src/shared/books/contracts/journal.ts";
import { balanced, chartOf, creditorOf, creditsOf, FIXED } from "../../../src/shared/books/exchange/journal.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import { type KnownAccount, knownAccounts } from "../accounts/accounts.ts";
import { MOVEMENTS } from "../accounts/movements.ts";
import { readTree } from "../directory/categories.ts";
import { STANDING } from "../editing/line-items.ts";
import { ENTERED } from "../editing/rows.ts";
import { PAID_FROM } from "../figures/lines.ts";
import { ALL_DAYS } from "../figures/sums.ts";
import { readIncomeCategories } from "../income/names.ts";

export const PAGE_SIZE = 500;

/** A copy, since RPC would send the whole of the buffer that zlib's result is a view of. */
export const packed = (items: unknown[]): Uint8Array =>
  new Uint8Array(deflateRawSync(JSON.stringify(items), { level: 1 }));

/** Each row of a query of one JSON column, read only as it is needed. */
function* objects<Row>(sql: SqlStorage, query: string, ...bindings: SqlStorageValue[]): Generator<Row> {
  for (const [json] of sql.exec(query, ...bindings).raw()) yield JSON.parse(String(json));
}

const PAYMENT = `json_object('account', max(account), 'check_number', max(check_number), 'date', min(${ENTERED}),
  'currency', max(currency), 'cents', max(cents))`;

const SETTLED = `select json_object('id', id, 'date', date, 'currency', currency, 'owed_cents', owed_cents,
  'unbanked_cents', unbanked_cents, 'paid_from', ${PAID_FROM},
  'written', (select json_group_array(check_number) from evidence indexed by evidence_by_expense
    where expense_id = expenses.id and check_number is not null),
  'payments', (select json_group_array(json(payment)) from (
    select ${PAYMENT} as payment from (select *, amount_cents as cents from evidence indexed by evidence_by_expense
      where expense_id = expenses.id and flow in ('purchase', 'refund')
        and not exists (select 1 from parts where parts.unit_id = evidence.unit_id)) group by unit_id
    union all
    select ${PAYMENT} from (select unit_id, sum(amount_cents) as cents from parts
      where expense_id = expenses.id and kind = 'expense' group by unit_id) cross join evidence using (unit_id)
    group by unit_id)))`;

type Dated = { id: string; date: string; currency: string };
type Settled = Dated &
  Pick<Settlement, "owed_cents" | "unbanked_cents" | "paid_from"> & {
    written: string[];
    payments: { account: string | null; check_number: string | null; date: string; currency: string; cents: number }[];
  };

const distinct = (texts: (string | null | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text || []))];

/** How each standing expense was paid: those with these ids, or all. */
export function* settlements(
  sql: SqlStorage,
  accounts: KnownAccount[],
  ids?: string[],
): Generator<[Dated, Settlement]> {
  const names = new Map<string | null, string>(accounts.map(({ key, name }) => [key, name]));
  const rows = ids
    ? objects<Settled>(
        sql,
        `${SETTLED} from expenses where id in (select value from json_each(?))`,
        JSON.stringify(ids),
      )
    : objects<Settled>(sql, `${SETTLED} from expenses where ${STANDING}`);
  for (const { id, date, currency, written, payments, ...own } of rows) {
    const settlement = {
      ...own,
      banked_cents: addUp(payments.filter((each) => each.currency === currency).map(({ cents }) => cents)),
      paid_by: distinct([own.paid_from, ...payments.map(({ account }) => account)].map((key) => names.get(key))),
      check_numbers: distinct([...payments.map(({ check_number }) => check_number), ...written]),
      paid_on:
        payments
          .map((each) => each.date)
          .sort()
          .at(-1) ?? null,
    };
    yield [{ id, date, currency }, settlement];
  }
}

const SIGHTINGS = "from evidence where evidence.unit_id = moved.unit_id";

const ROWS = `select json_object('id', row_id, 'counted_on', counted_on, 'cents', amount_cents, 'currency', currency,
  'date', (select ${ENTERED} ${SIGHTINGS} order by date, seq),
  'description', (select coalesce(description, '') ${SIGHTINGS} order by kind != 'statement', seq),
  'check_number', (select max(check_number) ${SIGHTINGS}),
  'document_ids', (select json_group_array(document_id) from (
    select document_id from income_papers where unit_id = moved.unit_id and status = 'supports'
    union all select document_id ${SIGHTINGS})),
  'income', (select json_group_array(json_object('cents', -amount_cents, 'income_category', category, 'giver', giver, 'fund', fund))
    from income where unit_id = moved.unit_id),
  'parts', (select json_group_array(json_object('kind', kind, 'cents', cents, 'expense_id', expenses.id, 'payee', vendor,
      'paid_from', ${PAID_FROM}, 'counts', ${STANDING} and expenses.currency = moved.currency))
    from (select kind, amount_cents as cents, expense_id from parts where unit_id = moved.unit_id
      union all select '${JSON.stringify(PART_OF_FLOW)}' ->> moved.flow, -moved.amount_cents, moved.expense_id
      where not exists (select 1 from parts where unit_id = moved.unit_id)) as part
    left join expenses on expenses.id = part.expense_id))
  from (${MOVEMENTS}) as moved order by counted_on, row_id`;

type Maybe<Key extends string> = Record<Key, string | null>;
type Row = Dated & {
  counted_on: string;
  cents: number;
  description: string;
  check_number: string | null;
  document_ids: (string | null)[];
  income: ({ cents: number } & Maybe<"income_category" | "giver" | "fund">)[];
  parts: ({ kind: PartKind; cents: number; counts: number | null } & Maybe<"expense_id" | "payee" | "paid_from">)[];
};

/** One entry, or two where the books and the bank count the row in different months or on either side of the range's edge. */
function entriesOfRow(chart: Chart, { key, name }: KnownAccount, row: Row, { from, to }: DateRange): JournalEntry[] {
  const { id, date, counted_on, currency, description, check_number, income, parts } = row;
  const explained = [
    ...income.map((each) => ({ ...each, account: chart.income.get(each.income_category) ?? FIXED.income })),
    ...parts.flatMap(({ kind, cents, expense_id, paid_from, counts }): JournalPosting[] => {
      if (kind === "income") return [];
      const ofExpense = counts ? creditorOf(chart, paid_from) : FIXED.differences;
      return [
        {
          account: { expense: ofExpense, transfer: FIXED.transfers, unsorted: FIXED.unsorted }[kind],
          cents,
          expense_id,
        },
      ];
    }),
  ];
  const [payee = null, another] = distinct([...parts.map((part) => part.payee), ...income.map(({ giver }) => giver)]);
  const entry = (on: string, postings: JournalPosting[]): JournalEntry => ({
    ...{ id, date: on, currency, description, check_number, bank: name, postings: balanced(postings) },
    payee: another ? null : payee,
    flagged: parts.some(({ kind }) => kind === "unsorted"),
    document_ids: distinct(row.document_ids),
  });
  const banked = { account: chart.accounts.get(key) ?? FIXED.payments, cents: row.cents };
  const periodOf = (day: string): string => [day.slice(0, 7), day < from, day > to].join();
  if (periodOf(date) === periodOf(counted_on)) return [entry(counted_on, [banked, ...explained])];
  return [
    entry(date, [{ account: FIXED.transit, cents: row.cents }, ...explained]),
    entry(counted_on, [banked, { account: FIXED.transit, cents: -row.cents }]),
  ];
}

/** What each day adds to each balance that is carried from one range into the next. */
type Tally = Map<string, Omit<JournalBalance, "date" | "cents"> & { days: Map<string, number> }>;

function add(tally: Tally, { date, currency, postings }: Pick<JournalEntry, "date" | "currency" | "postings">): void {
  for (const { account, cents } of postings) {
    if (cents === 0 || !/^(Assets|Liabilities):/.test(account)) continue;
    const own = tally.get(`${account} ${currency}`) ?? { account, currency, days: new Map<string, number>() };
    tally.set(`${account} ${currency}`, own);
    own.days.set(date, (own.days.get(date) ?? 0) + cents);
  }
}

const through = (days: Map<string, number> | undefined, last: string): number =>
  addUp([...(days ?? [])].filter(([date]) => date <= last).map(([, cents]) => cents));

/**
 * The balances that the bank printed or a person typed, with the entries that they need: the first gives the opening
 * balance, and one that the rows do not explain gives a flagged difference, as the cash report's column Other does.
 */
function anchor(tally: Tally, account: string, known: KnownAccount): [JournalBalance[], JournalEntry[]] {
  const { key, name, currency } = known;
  const days = tally.get(`${account} ${currency}`)?.days;
  const stated = [...new Map(anchorsOf(known).map(({ date, cents }) => [date, cents]))];
  let added = 0;
  const entries = stated.flatMap(([date, balance], at): JournalEntry[] => {
    const cents = balance - through(days, date) - added;
    added += cents;
    if (cents === 0) return [];
    const first = [date, ...Array.from(days?.keys() ?? [], (day) => shift(day, -1))].sort()[0] ?? date;
    const said =
      at === 0
        ? { date: first, description: `Opening balance of ${name}` }
        : { date, description: `The rows of ${name} do not explain its balance on this day`, flagged: true };
    const postings = balanced([{ account, cents }], at === 0 ? FIXED.opening : FIXED.differences);
    return [{ id: `${key}:${date}`, currency, payee: null, bank: name, postings, ...said }];
  });
  return [stated.map(([date, cents]) => ({ date, account, currency, cents })), entries];
}

export function readJournal(sql: SqlStorage, range: DateRange): Journal {
  const { from, to } = range;
  const accounts = knownAccounts(sql).sort((a, b) => a.key.localeCompare(b.key, "en"));
  const chart = chartOf(readTree(sql), readIncomeCategories(sql), accounts);
  const tally: Tally = new Map();
  const pages: Uint8Array[] = [];
  const dates = new Set<string>();
  let page: JournalEntry[] = [];
  const isWithin = ({ date }: { date: string }): boolean => date >= from && date <= to;
  function enter(entry: JournalEntry): void {
    add(tally, entry);
    if (!isWithin(entry)) return;
    dates.add(entry.date);
    if (page.push(entry) < PAGE_SIZE) return;
    pages.push(packed(page));
    page = [];
  }

  for (const [expense, settlement] of settlements(sql, accounts)) {
    add(tally, { ...expense, postings: creditsOf(chart, settlement) });
    if (isWithin(expense)) dates.add(expense.date);
  }
  for (const account of accounts) {
    for (const row of objects<Row>(sql, ROWS, account.key, ALL_DAYS.from, ALL_DAYS.to, null))
      entriesOfRow(chart, account, row, range).forEach(enter);
  }
  const stated = accounts.flatMap((known) => {
    const [balances, entries] = anchor(tally, chart.accounts.get(known.key) ?? "", known);
    entries.forEach(enter);
    return balances.filter(isWithin);
  });

  const eve = from > ALL_DAYS.from ? shift(from, -1) : from;
  const last = to < ALL_DAYS.to ? to : [...dates, ...stated.map(({ date }) => date)].sort().at(-1);
  const on = (date: string): JournalBalance[] =>
    Array.from(tally.values(), ({ days, ...own }) => ({ ...own, date, cents: through(days, date) }));
  const brought = on(eve).filter(({ cents }) => cents !== 0 && eve < from);
  const opening = Array.from(
    Map.groupBy(brought, ({ currency }) => currency),
    ([currency, own]): JournalEntry => ({
      ...{ id: `opening:${currency}`, date: eve, currency, payee: null, description: "Brought forward" },
      postings: balanced(
        own.map(({ account, cents }) => ({ account, cents })),
        FIXED.opening,
      ),
    }),
  );
  // Rows alone do not say what a bank account holds.
  const unknown = accounts.filter((known) => known.statements.length > 0 && anchorsOf(known).length === 0);
  const unasserted = new Set(unknown.map(({ key }) => chart.accounts.get(key)));
  const atEnds = [...brought, ...(last ? on(last) : [])].filter(({ account }) => !unasserted.has(account));
  const once = new Map([...atEnds, ...stated].map((each) => [`${each.account} ${each.date} ${each.currency}`, each]));
  const balances = [...once.keys()].sort().flatMap((key) => once.get(key) ?? []);
  const since = [...dates, ...[...opening, ...balances].map(({ date }) => date)].sort()[0] ?? null;
  return { chart, since, pages: [packed(opening), ...pages, packed(page)], balances };
}
