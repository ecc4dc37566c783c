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
import { byText } from "../../../src/shared/finance/matching/claims.ts";
import { type KnownAccount, knownAccounts } from "../accounts/accounts.ts";
import { MOVEMENTS, movementsAmong } from "../accounts/movements.ts";
import { readTree } from "../directory/categories.ts";
import { STANDING } from "../editing/line-items.ts";
import { ENTERED } from "../editing/rows.ts";
import { PAID_FROM } from "../figures/lines.ts";
import { ALL_DAYS } from "../figures/sums.ts";
import { readIncomeCategories } from "../income/names.ts";

const PAGE_SIZE = 500;

/** A copy, since RPC would send the whole of the buffer that zlib's result is a view of. */
const packed = (items: unknown[]): Uint8Array => new Uint8Array(deflateRawSync(JSON.stringify(items), { level: 1 }));

/** Each row of a query of one JSON column, read only as it is needed. */
export function* objects<Row>(sql: SqlStorage, query: string, ...bindings: SqlStorageValue[]): Generator<Row> {
  for (const [json] of sql.exec(query, ...bindings).raw()) yield JSON.parse(String(json));
}

const PAYMENT = `max(account) as account, max(check_number) as check_number, min(${ENTERED}) as date,
  max(currency) as currency, max(cents) as cents`;

/** The rows that pay the expense of an outer query, each once. */
const PAYMENTS = `select ${PAYMENT} from (select *, amount_cents as cents from evidence indexed by evidence_by_expense
    where expense_id = expenses.id and flow in ('purchase', 'refund')
      and not exists (select 1 from parts where parts.unit_id = evidence.unit_id)) group by unit_id
  union all
  select ${PAYMENT} from (select unit_id, sum(amount_cents) as cents from parts
    where expense_id = expenses.id and kind = 'expense' group by unit_id) cross join evidence using (unit_id)
  group by unit_id`;

/** `PAID_FROM`, looked up only for the few that have one. */
const PAID_BY_HAND = `iif(expenses.id in (select expense_id from evidence indexed by evidence_paid_from
  where decided ->> 'paid_from' is not null), ${PAID_FROM}, null)`;

/** A `Settled`, for the expense of an outer query. */
export const SETTLED = `json_object('owed_cents', owed_cents, 'unbanked_cents', unbanked_cents, 'paid_from', ${PAID_BY_HAND},
  'written', (select json_group_array(check_number) from evidence indexed by evidence_by_expense
    where expense_id = expenses.id and check_number is not null),
  'payments', (select json_group_array(json_array(account, check_number, date, currency, cents)) from (${PAYMENTS})))`;

export type Settled = Pick<Settlement, "owed_cents" | "unbanked_cents" | "paid_from"> & {
  written: string[];
  payments: [account: string | null, check_number: string | null, date: string, currency: string, cents: number][];
};

const distinct = (texts: (string | null | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text || []))];

/** `names` are the accounts', by their keys. */
export const toSettlement = (
  names: Map<string | null, string>,
  currency: string,
  { owed_cents, unbanked_cents, paid_from, written, payments }: Settled,
): Settlement => ({
  owed_cents,
  unbanked_cents,
  paid_from,
  banked_cents: addUp(payments.map(([, , , own, cents]) => (own === currency ? cents : 0))),
  paid_by: distinct([paid_from, ...payments.map(([account]) => account)].map((key) => names.get(key))),
  check_numbers: distinct([...payments.map(([, check_number]) => check_number), ...written]),
  paid_on:
    payments
      .map(([, , date]) => date)
      .sort()
      .at(-1) ?? null,
});

type Dated = { date: string; currency: string };
type Credited = Dated & Parameters<typeof creditsOf>[1];

/** All the expenses, summed by day. Signs are kept apart, so that no account that is in use comes to nothing. */
const CREDITED = `with credited as materialized (
    select date, currency, owed_cents, unbanked_cents, ${PAID_BY_HAND} as paid_from,
      (select coalesce(sum(cents), 0) from (${PAYMENTS}) as paid where paid.currency = expenses.currency) as banked_cents
    from expenses not indexed where ${STANDING})
  select json_object('date', date, 'currency', currency, 'paid_from', paid_from, 'owed_cents', sum(owed_cents),
    'banked_cents', sum(banked_cents), 'unbanked_cents', sum(unbanked_cents))
  from credited group by date, currency, paid_from, owed_cents + banked_cents > 0, unbanked_cents > 0`;

const SIGHTINGS = "from evidence where evidence.unit_id = moved.unit_id";

const ENTERED_ON = `(select ${ENTERED} ${SIGHTINGS} order by date, seq)`;
const KIND_OF_FLOW = `'${JSON.stringify(PART_OF_FLOW)}' ->> moved.flow`;
const COUNTS = `${STANDING} and expenses.currency = moved.currency`;

const rowsAmong = (movements: string): string => `select json_object('id', row_id, 'counted_on', counted_on,
  'cents', amount_cents, 'currency', currency, 'date', ${ENTERED_ON},
  'description', (select coalesce(description, '') ${SIGHTINGS} order by kind != 'statement', seq),
  'check_number', (select max(check_number) ${SIGHTINGS}),
  'document_ids', (select json_group_array(document_id) from (
    select document_id from income_papers where unit_id = moved.unit_id and status = 'supports'
    union all select document_id ${SIGHTINGS})),
  'income', (select json_group_array(json_object('cents', -amount_cents, 'income_category', category, 'giver', giver, 'fund', fund))
    from income where unit_id = moved.unit_id),
  'parts', (select json_group_array(json_object('kind', kind, 'cents', cents, 'expense_id', expenses.id, 'payee', vendor,
      'paid_from', ${PAID_BY_HAND}, 'counts', ${COUNTS}))
    from (select kind, amount_cents as cents, expense_id from parts where unit_id = moved.unit_id
      union all select ${KIND_OF_FLOW}, -moved.amount_cents, moved.expense_id
      where not exists (select 1 from parts where unit_id = moved.unit_id)) as part
    left join expenses on expenses.id = part.expense_id))
  from (${movements}) as moved order by counted_on, row_id`;

/** The units that the books may count from the day ?5 to ?6. */
const ENTERED_WITHIN = `select unit_id from evidence indexed by evidence_by_day
    where side in ('debit', 'check', 'credit') and date between ?5 and ?6
  union all select unit_id from evidence indexed by evidence_entered where marks ->> 'entered_on' between ?5 and ?6`;

const IS_NEEDED = `(counted_on between ?5 and ?6 or unit_id in (${ENTERED_WITHIN} union all select unit_id from parts))`;

const ROWS = rowsAmong(`select * from (${MOVEMENTS}) where ${IS_NEEDED}`);

const INCOME_ROWS = rowsAmong(
  movementsAmong(`select unit_id from (${ENTERED_WITHIN}) as entered
    where exists (select 1 from income where income.unit_id = entered.unit_id)`),
);

/** The other rows only add to the balances, so those of a day that post alike are taken as one. */
const SUMMED_ROWS = `select json_object('id', '', 'description', '', 'check_number', null, 'document_ids', json_array(),
    'income', json_array(), 'counted_on', counted_on, 'date', entered_on, 'currency', currency, 'cents', sum(cents),
    'parts', json_array(json_object('kind', kind, 'cents', -sum(cents), 'paid_from', paid_from, 'counts', counts)))
  from (select counted_on, ${ENTERED_ON} as entered_on, moved.currency, moved.amount_cents as cents, ${KIND_OF_FLOW} as kind,
      ${PAID_BY_HAND} as paid_from, ${COUNTS} as counts
    from (select * from (${MOVEMENTS}) where not ${IS_NEEDED}) as moved left join expenses on expenses.id = expense_id)
  group by counted_on, entered_on, currency, kind, paid_from, counts, cents > 0`;

type Maybe<Key extends string> = Record<Key, string | null>;
type Row = Dated & {
  id: string;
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

/** Packs entries as they come. `end` gives the pages. */
export function pager<Item>(): { add(item: Item): void; end(): Uint8Array[] } {
  const pages: Uint8Array[] = [];
  const page: Item[] = [];
  return {
    add(item) {
      if (page.push(item) === PAGE_SIZE) pages.push(packed(page.splice(0)));
    },
    end: () => [...pages, packed(page)],
  };
}

function chartedAccounts(sql: SqlStorage): { accounts: KnownAccount[]; chart: Chart } {
  const accounts = knownAccounts(sql).sort((a, b) => a.key.localeCompare(b.key, "en"));
  return { accounts, chart: chartOf(readTree(sql), readIncomeCategories(sql), accounts) };
}

const rowsOf = (sql: SqlStorage, query: string, { key }: KnownAccount, { from, to }: DateRange): Iterable<Row> =>
  objects<Row>(sql, query, key, ALL_DAYS.from, ALL_DAYS.to, null, from, to);

/** Only the entries of the rows that are income. It needs no balance, and so reads nothing outside the range. */
export function readIncomeEntries(sql: SqlStorage, range: DateRange): Pick<Journal, "pages"> {
  const { accounts, chart } = chartedAccounts(sql);
  const pages = pager<JournalEntry>();
  for (const account of accounts)
    for (const row of rowsOf(sql, INCOME_ROWS, account, range))
      for (const entry of entriesOfRow(chart, account, row, range))
        if (entry.date >= range.from && entry.date <= range.to) pages.add(entry);
  return { pages: pages.end() };
}

export function readJournal(sql: SqlStorage, range: DateRange): Journal {
  const { from, to } = range;
  const { accounts, chart } = chartedAccounts(sql);
  const tally: Tally = new Map();
  const pages = pager<JournalEntry>();
  const dates = new Set<string>();
  const isWithin = ({ date }: { date: string }): boolean => date >= from && date <= to;
  function enter(entry: JournalEntry): void {
    add(tally, entry);
    if (!isWithin(entry)) return;
    dates.add(entry.date);
    pages.add(entry);
  }

  for (const day of objects<Credited>(sql, CREDITED)) {
    add(tally, { ...day, postings: creditsOf(chart, day) });
    if (isWithin(day)) dates.add(day.date);
  }
  const isWhole = from <= ALL_DAYS.from && to >= ALL_DAYS.to;
  for (const account of accounts)
    for (const query of isWhole ? [ROWS] : [SUMMED_ROWS, ROWS])
      for (const row of rowsOf(sql, query, account, range)) entriesOfRow(chart, account, row, range).forEach(enter);
  const stated = accounts.flatMap((known) => {
    const [balances, entries] = anchor(tally, chart.accounts.get(known.key) ?? "", known);
    entries.forEach(enter);
    return balances.filter(isWithin);
  });

  const eve = from > ALL_DAYS.from ? shift(from, -1) : from;
  const last = to < ALL_DAYS.to ? to : [...dates, ...stated.map(({ date }) => date)].sort().at(-1);
  const on = (date: string): JournalBalance[] =>
    Array.from(tally.values(), ({ days, ...own }) => ({ ...own, date, cents: through(days, date) }));
  const brought = on(eve)
    .filter(({ cents }) => cents !== 0 && eve < from)
    .sort((a, b) => byText(`${a.currency} ${a.account}`, `${b.currency} ${b.account}`));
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
  return { chart, since, pages: [packed(opening), ...pages.end()], balances };
}
