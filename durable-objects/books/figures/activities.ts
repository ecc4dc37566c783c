import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { Activities } from "../../../src/shared/books/contracts/reports.ts";
import { daysOf } from "../../../src/shared/books/reconcile.ts";
import {
  currenciesOf,
  type Draft,
  type DraftLine,
  type DraftSection,
  type Figures,
  inCurrency,
  inFund,
  type Scope,
  totalOf,
} from "./draft.ts";
import { budgetLines, incomeLines, spendingLines } from "./lines.ts";
import { amountOf, minus, plus, type SumBy, sumsBy } from "./sums.ts";

type Activity = SumBy<"month" | "category" | "fund">;

export const spendingIn = (scope: Scope, days = scope.days): Activity[] =>
  inFund(scope, sumsBy(scope.sql, spendingLines(days, scope.basis), "month", "category", "fund"));

export const incomeIn = (scope: Scope, days = scope.days): Activity[] =>
  inFund(scope, sumsBy(scope.sql, incomeLines(days), "month", "category", "fund"));

/** The end of February stays the end of February. */
function yearBefore({ from, to }: Days): Days {
  const back = (date: string): string => `${String(Number(date.slice(0, 4)) - 1).padStart(4, "0")}${date.slice(4)}`;
  const isMonthEnd = daysOf(to.slice(0, 7)).to === to;
  return { from: back(from).replace("-02-29", "-03-01"), to: isMonthEnd ? daysOf(back(to).slice(0, 7)).to : back(to) };
}

export function activities(scope: Scope): Draft {
  const { sql, names, days, isPeriod, fund } = scope;
  const planned = isPeriod && fund === null ? sumsBy(sql, budgetLines(days), "category") : [];
  // A longer period would be compared with a part of itself.
  const earlier = isPeriod && yearBefore(days).to < days.from ? yearBefore(days) : null;
  const sides = [
    { key: "income", title: "Income", read: incomeIn },
    { key: "expenses", title: "Expenses", read: spendingIn },
  ].map(({ read, ...side }) => ({
    ...side,
    actual: read(scope),
    before: earlier ? read(scope, earlier) : [],
    budget: planned.filter(({ category }) => names.isIncome(category) === (side.key === "income")),
  }));
  const isRestricted = (sum: Activity): boolean => names.isRestricted(sum.fund);

  const all = sides.flatMap(({ actual, before, budget }) => [...actual, ...before, ...budget]);
  const tables = currenciesOf(scope, all).map((currency) => {
    const columns = {
      ...(sides.some(({ actual }) => inCurrency(currency, actual).some(isRestricted)) &&
        fund === null && { unrestricted: "Without restrictions", restricted: "With restrictions" }),
      actual: "Actual",
      ...(inCurrency(currency, planned).length > 0 && { budget: "Budget", variance: "Over or under" }),
      ...(earlier && { last_year: "Last year" }),
    };
    const sections = sides.map(({ key, title, ...side }): DraftSection => {
      const grouped = <Of extends SumBy<"category">>(sums: Of[]): Map<string | null, Of[]> =>
        Map.groupBy(inCurrency(currency, sums), ({ category }) => category);
      const [actual, before, budget] = [grouped(side.actual), grouped(side.before), grouped(side.budget)];
      const rows = names.inOrder([...actual.keys(), ...before.keys(), ...budget.keys()]).map((category): DraftLine => {
        const [own, plan] = [actual.get(category) ?? [], budget.get(category)];
        const figures = {
          unrestricted: plus(own.filter((sum) => !isRestricted(sum))),
          restricted: plus(own.filter(isRestricted)),
          actual: plus(own),
          budget: plan && plus(plan),
          variance: [...plus(own), ...minus(plus(plan ?? []))],
          last_year: plus(before.get(category) ?? []),
        };
        return { key: category ?? "", name: names.category(category), figures };
      });
      const total = totalOf(`Total ${key}`, rows);
      for (const column of Object.keys(columns)) total.figures[column] ??= [];
      return { key, title, rows, total };
    });
    const [earned, spent] = sections.map(({ total }) => total?.figures);
    const figures: Figures = Object.fromEntries(
      Object.keys(columns).map((column) => [column, [...(earned?.[column] ?? []), ...minus(spent?.[column] ?? [])]]),
    );
    const total = { key: "total", name: "Change in net assets", figures };
    return { key: "activities", title: "Income and expenses", currency, columns, sections, total };
  });

  const isWholeMonths = days.from.endsWith("-01") && daysOf(days.to.slice(0, 7)).to === days.to;
  const notes =
    planned.length > 0 && !isWholeMonths
      ? ["The budget is that of every month which the period touches, in full."]
      : [];
  return { tables, notes };
}

export function activityTotals(scope: Scope): Pick<Activities, "totals" | "by_month"> {
  const all = [
    ...incomeIn(scope).map((sum) => ({ ...sum, isIncome: true })),
    ...spendingIn(scope).map((sum) => ({ ...sum, isIncome: false })),
  ];
  const totalsOf = (sums: typeof all): Activities["totals"] =>
    currenciesOf(scope, sums).map((currency) => {
      const own = inCurrency(currency, sums);
      const side = (wanted: boolean): number => amountOf(plus(own.filter(({ isIncome }) => isIncome === wanted)));
      return { currency, income_cents: side(true), expense_cents: side(false) };
    });
  const months = Map.groupBy(all, ({ month }) => month);
  return {
    totals: totalsOf(all),
    by_month: [...months.keys()]
      .sort()
      .flatMap((month) => totalsOf(months.get(month) ?? []).map((total) => ({ month, ...total }))),
  };
}
