import { CLASS_NAMES } from "../../../src/shared/books/contracts/reports.ts";
import { FORM_990_LINES } from "../../../src/shared/books/form-990.ts";
import { FunctionalClass } from "../../../src/shared/finance/contracts/directory.ts";
import { spendingIn } from "./activities.ts";
import { allocator, type Placed } from "./allocations.ts";
import {
  currenciesOf,
  type Draft,
  type DraftLine,
  inCurrency,
  rowsIn,
  type Scope,
  sectionOf,
  totalOf,
} from "./draft.ts";
import { plus, type Share, type Sum, WHOLE } from "./sums.ts";

const sharesOf = ({ program, management }: Placed): Record<FunctionalClass, Share> => ({
  program: [0, program],
  management_and_general: [program, program + management],
  fundraising: [program + management, WHOLE],
});

function percentages(placed: Placed): string[] {
  const parts = Object.entries(sharesOf(placed)).flatMap(([key, [from, to]]) =>
    to > from ? `${(to - from) / 100}% ${key.split("_")[0]}` : [],
  );
  return parts.length > 1 ? [parts.join(", ")] : [];
}

function rowOf(key: string, name: string, periods: [Placed, Sum[]][]): DraftLine {
  const classes = FunctionalClass.options.map((column) => [
    column,
    periods.flatMap(([placed, sums]) => {
      const share = sharesOf(placed)[column];
      return share[1] > share[0] ? { sums, sign: 1, share } : [];
    }),
  ]);
  const notes = periods.flatMap(([placed]) =>
    percentages(placed).map((words) => (placed.since && periods.length > 1 ? `${words} from ${placed.since}` : words)),
  );
  const total = plus(periods.flatMap(([, sums]) => sums));
  return { key, name, note: notes.join("; ") || null, figures: { total, ...Object.fromEntries(classes) } };
}

export function functionalExpenses(scope: Scope): Draft {
  const { sql, names } = scope;
  const spent = spendingIn(scope);
  const place = allocator(sql);
  const tables = currenciesOf(scope, spent).map((currency) => {
    const own = inCurrency(currency, spent);
    const placed = Map.groupBy(own, ({ category, month }) => place(category, month));
    const unassigned = placed.get(null);
    const periods = [...placed].filter((entry): entry is [Placed, typeof own] => entry[0] !== null);
    const sections = [...FORM_990_LINES].flatMap(([line, title]) => {
      const onLine = Map.groupBy(
        periods.filter(([each]) => each.line === line),
        ([{ category }]) => category,
      );
      const rows = names
        .inOrder([...onLine.keys()])
        .map((key) => rowOf(key, names.category(key), onLine.get(key) ?? []));
      return sectionOf(line, `${line}. ${title}`, rows, `Line ${line}`);
    });
    if (unassigned) {
      const figures = { total: plus(unassigned), unassigned: plus(unassigned) };
      sections.push(...sectionOf("unassigned", "On no line yet", [{ key: "", name: names.category(null), figures }]));
    }
    const columns = { total: "Total", ...CLASS_NAMES, ...(unassigned && { unassigned: "Unassigned" }) };
    const total = totalOf("25. Total functional expenses", rowsIn(sections));
    return { key: "functional", title: "Form 990, Part IX", currency, columns, sections, total };
  });
  const notes = spent.some(({ category }) => category === "fundraising_events")
    ? [
        "Form 990 takes the direct costs of a fundraising event in Part VIII, line 8b. Here they are still on a line of Part IX.",
      ]
    : [];
  return { tables, notes };
}
