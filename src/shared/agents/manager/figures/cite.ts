import {
  EXCEPTIONS,
  type Grouping,
  NO_GROUP,
  type Row,
  spanOf,
  TableQuery,
  textOf,
} from "../../../books/contracts/warehouse.ts";
import { oneLine } from "../../../core/wording.ts";
import type { Lookup } from "../task.ts";
import { describeRows, type Fact, linkTo, nounOf, quoted, refOf, rowOf, rowsOf, spaced } from "./fact.ts";
import { reportFacts } from "./reports.ts";

// The figures of a snapshot or a table. Each object that has one is given its `ref`, in place.

export const ROWS_PAGE = "/manager/rows";

interface Source {
  entity: string;
  table: string;
  query: TableQuery;
  snapshot_id?: string;
  refreshed_at?: string;
  /** Some of its rows have no amount in cents. */
  isPartial?: boolean;
}

const MEASURES: Record<string, string> = {
  amount_cents: "total",
  count: "number",
  opening_cents: "opening balance",
  closing_cents: "closing balance",
  out_cents: "money out",
  in_cents: "money in",
};
const NOTHING = { amount_cents: 0, count: 0 };

/** `[[ref]]` is the first figure of `values`, and `[[ref.field]]` is any of them. */
function figuresOf(target: Row, values: Row, source: Source, kind: Fact["kind"], subject?: string): Fact[] {
  const { entity, table, query, snapshot_id, refreshed_at, isPartial } = source;
  const currency = textOf(values.currency) ?? undefined;
  const fields = [
    ...Object.keys(values)
      .filter((key) => key.endsWith("_cents"))
      .reverse(),
    "count",
  ];
  const known = fields.filter((field) => typeof values[field] === "number");
  if (known.length === 0) return [];
  const asOf = refreshed_at ? `, as refreshed on ${refreshed_at.slice(0, 10)}` : "";
  const without = isPartial && kind !== "row" ? ", without rows whose amount could not be read" : "";
  const about = (subject ?? describeRows(table, query)) + without + asOf;
  const ref = refOf([entity, about, currency, known.map((field) => values[field])]);
  target.ref = ref;
  const { month, ...others } = query;
  const isMonth = Object.values(others).every((value) => value === undefined) && month?.length === 7;
  const inCurrency = currency === "unknown" ? undefined : (currency ?? query.currency);
  return known.map((field, at) => {
    const value = values[field] as number;
    const isAmount = field === "amount_cents";
    const measure = isAmount && kind === "row" ? "amount" : (MEASURES[field] ?? spaced(field.replace(/_cents$/, "")));
    const cited = isAmount ? value : undefined;
    return {
      ref: at === 0 ? ref : `${ref}.${field}`,
      ...(field === "count" ? { count: value } : { cents: value, currency }),
      label: `${measure} of ${about}${field === "count" && inCurrency ? `, in ${inCurrency}` : ""}`,
      link: linkTo(ROWS_PAGE, { entity, table, ...query, currency: inCurrency, cited }),
      ...{ entity, snapshot_id, kind, month: isMonth ? month : undefined },
    };
  });
}

const narrowed = (source: Source, query: TableQuery): Source => ({ ...source, query: { ...source.query, ...query } });

const sumsOf = (sums: unknown, source: Source, kind: Fact["kind"]): Fact[] =>
  rowsOf(sums).flatMap((sum) => figuresOf(sum, sum, source, kind));

/** A month's sum is of the days that the query's own dates leave of it. */
function withinPeriod(source: Source, period: string): Source {
  const { first, last } = spanOf(source.query);
  const whole = first <= period || first === `${period}-01`;
  if (whole && last >= `${period}~`) return narrowed(source, { month: period, from: undefined, to: undefined });
  const [from, to] = [whole ? period : first, last >= `${period}~` ? period : last.slice(0, -1)];
  return narrowed(source, { month: undefined, from, to });
}

const groupsOf = (groups: unknown, by: Grouping, source: Source): Fact[] =>
  rowsOf(groups).flatMap((sum) => {
    const group = textOf(sum[by]);
    const isPeriod = group !== null && (by === "month" || by === "year");
    const part = isPeriod ? withinPeriod(source, group) : narrowed(source, { group_by: by, group: group ?? NO_GROUP });
    return figuresOf(sum, sum, part, "part");
  });

function rowFacts(row: Row, source: Source): Fact[] {
  const search = textOf(row.id) ?? textOf(row.document_id) ?? textOf(row.account) ?? undefined;
  const one = { ...source, query: { search } };
  const name = textOf(row.vendor) ?? textOf(row.description) ?? textOf(row.name) ?? textOf(row.account);
  // Or "it is now in meals" could stand beside a row with nothing to gainsay it.
  const category = textOf(row.category);
  const filed = category ? `in category ${quoted(category)}` : row.category === null && "with no category";
  const date = textOf(row.date) ?? textOf(row.on);
  const words = [name && quoted(name), date, `among the ${nounOf(source.table)}`, filed];
  const about = words.filter(Boolean).join(", ");
  const text = textOf(row.detail);
  if (!text) return figuresOf(row, row, one, "row", about);
  const { entity, table } = source;
  row.ref = refOf([entity, search, text]);
  const link = linkTo(ROWS_PAGE, { entity, table, search });
  return [{ ref: String(row.ref), text, label: about, entity, link, kind: "quotation" }];
}

function tableFacts(result: Row): Fact[] {
  const filters = TableQuery.safeParse(result.filters ?? {}).data;
  const [entity, table] = [textOf(result.entity), textOf(result.table)];
  if (!filters || !entity || !table) return [];
  const { group_by, group, order: _, limit: __, offset: ___, ...query } = filters;
  const refreshed_at = textOf(result.refreshed_at) ?? undefined;
  const isPartial = result.partial === true;
  const source = { entity, table, query: { ...query, ...(group && { group_by, group }) }, refreshed_at, isPartial };
  const own = ({ vendors: "vendor", categories: "category", months: "month" } as Record<string, Grouping>)[table];
  const by = group ? undefined : (group_by ?? own);
  // There is a total for each currency, so rows that are not there have none.
  const isEmpty = Array.isArray(result.totals) && (by !== undefined || result.total_rows === 0);
  const totals = sumsOf(result.totals, source, "total");
  return [
    ...(totals.length > 0
      ? totals
      : figuresOf(result, isEmpty ? NOTHING : { count: result.total_rows }, source, "total")),
    ...(["month", "category", "vendor"] as const).flatMap((each) =>
      // A link has room for one group.
      group && each !== "month" ? [] : groupsOf(result[`by_${each}`], each, source),
    ),
    ...(by ? groupsOf(result.rows, by, source) : rowsOf(result.rows).flatMap((row) => rowFacts(row, source))),
  ];
}

/** The counts that stand directly in `exceptions`. */
function otherExceptions(exceptions: Row, { entity, snapshot_id }: Source): Fact[] {
  const { open_review_notes, held_documents, statement_breaks } = exceptions;
  const breaks = rowOf(statement_breaks);
  const counts = { open_review_notes, held_documents, statement_breaks: breaks.count ?? statement_breaks };
  const ref = refOf([entity, counts]);
  exceptions.ref = ref;
  const about = { entity, snapshot_id, link: linkTo("/manager/snapshot", { entity, id: snapshot_id }) };
  const facts = Object.entries(counts).flatMap(([field, count]): Fact[] =>
    typeof count === "number"
      ? [{ ref: `${ref}.${field}`, count, label: `number of ${spaced(field)}`, kind: "part", ...about }]
      : [],
  );
  const text = Array.isArray(breaks.newest) ? breaks.newest.join(" ") : "";
  if (!text) return facts;
  breaks.ref = refOf([entity, text]);
  return [...facts, { ref: String(breaks.ref), text, label: "statement breaks", kind: "quotation", ...about }];
}

function snapshotFacts(snapshot: Row): Fact[] {
  const [entity, snapshot_id] = [textOf(snapshot.entity), textOf(snapshot.snapshot_id) ?? undefined];
  if (!entity) return [];
  const of = (table: string): Source => ({ entity, table, query: {}, snapshot_id });
  const [expenses, exceptions] = [of("expenses"), rowOf(snapshot.exceptions)];
  const isEmpty = Array.isArray(snapshot.spent) && snapshot.spent.length === 0;
  return [
    ...(isEmpty ? figuresOf(snapshot, NOTHING, expenses, "total") : sumsOf(snapshot.spent, expenses, "total")),
    ...groupsOf(snapshot.spent_by_month, "month", expenses),
    ...groupsOf(snapshot.spent_by_year, "year", expenses),
    ...groupsOf(snapshot.spent_by_category, "category", expenses),
    ...sumsOf(snapshot.deposits, of("deposits"), "part"),
    ...sumsOf(snapshot.unsorted, of("unsorted"), "part"),
    ...rowsOf(snapshot.balances).flatMap((row) => rowFacts(row, of("statements"))),
    ...EXCEPTIONS.flatMap((kind) => {
      const flagged = rowOf(exceptions[kind]);
      return [
        ...figuresOf(flagged, { count: flagged.count }, of(kind), "part"),
        ...sumsOf(flagged.totals, of(kind), "part"),
        ...rowsOf(flagged.newest).flatMap((row) => rowFacts(row, of(kind))),
      ];
    }),
    ...otherExceptions(exceptions, expenses),
  ];
}

/** The look-up that has a manager's latest actions. */
export const ACTIONS = "actions";
export const ACTIONS_PAGE = "/manager/actions";

/** Enough of a passage for the library's search to find it again. */
const WORDS_SEARCHED = 8;

function textFact(target: Row, text: unknown, about: Pick<Fact, "label" | "link" | "kind">): Fact[] {
  if (typeof text !== "string" || text === "") return [];
  const ref = refOf([text, about.label]);
  target.ref = ref;
  return [{ ref, text, ...about }];
}

const passageFacts = (passages: unknown): Fact[] =>
  rowsOf(passages).flatMap((passage) => {
    const words = String(passage.text).match(/\p{L}{4,30}/gu) ?? [];
    const link = linkTo("/manager/library", { q: words.slice(0, WORDS_SEARCHED).join(" ") });
    const label = `quoted from ${oneLine(textOf(passage.document) ?? "the library")}`;
    return textFact(passage, passage.text, { label, link, kind: "quotation" });
  });

function rulesFacts(rules: Row): Fact[] {
  const version = rules.rules_version;
  const about = { label: `quoted from the standing rules, version ${version}`, kind: "quotation" as const };
  return version ? textFact(rules, rules.rules, { ...about, link: linkTo("/manager/rules", { version }) }) : [];
}

/** A message is its writer's word, and an earlier reply may be out of date. So each is only ever quoted. */
const mailFacts = ({ role, messages }: Row): Fact[] =>
  rowsOf(messages).flatMap((message) => {
    const day = String(message.received_at).slice(0, 10);
    const about = { link: linkTo("/manager", { agent: role }), kind: "quotation" as const };
    const from = `a message of ${day} from ${quoted(String(message.from))}`;
    const said = textFact(message, message.text, { ...about, label: `quoted from ${from}` });
    const text = textOf(message.reply);
    return text ? [...said, { ...about, ref: `${message.ref}.reply`, text, label: `the reply to ${from}` }] : said;
  });

const actionFacts = (actions: unknown): Fact[] =>
  rowsOf(actions).flatMap((action) =>
    textFact(action, action.statement, { label: "", link: ACTIONS_PAGE, kind: "status" }),
  );

const READERS = new Map<string, (result: unknown) => Fact[]>([
  ["read_qb_warehouse", (result) => tableFacts(rowOf(result))],
  ["read_accounting_snapshot", (result) => snapshotFacts(rowOf(result))],
  ["read_report", (result) => reportFacts(rowOf(result))],
  ["snapshot", (result) => snapshotFacts(rowOf(result))],
  ["search_framework_rag", (result) => passageFacts(rowOf(result).passages)],
  ["passages", passageFacts],
  ["read_categorization_rules", (result) => rulesFacts(rowOf(result))],
  ["standing_rules", (result) => rulesFacts(rowOf(result))],
  ["read_mailbox_history", (result) => mailFacts(rowOf(result))],
  [ACTIONS, actionFacts],
]);

/** What a look-up lets a reply state, and its result as the model is shown it: with a `ref` beside each such thing. */
export function cite({ name, result }: Pick<Lookup, "name" | "result">): { shown: unknown; facts: Fact[] } {
  const shown: unknown = JSON.parse(JSON.stringify(result ?? null));
  return { shown, facts: READERS.get(name)?.(shown) ?? [] };
}
