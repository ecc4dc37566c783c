// The year's totals of those who were paid, and of those who gave.

import { isThroughNetwork, thresholdOf } from "../../../src/shared/books/form-1099.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { knownAccounts } from "../accounts/accounts.ts";
import {
  currenciesOf,
  type Draft,
  type DraftLine,
  inCurrency,
  inFund,
  rowsIn,
  type Scope,
  sectionOf,
  totalOf,
} from "./draft.ts";
import { incomeLines, spendingLines } from "./lines.ts";
import type { Names } from "./names.ts";
import { amountOf, plus, type SumBy, sumsBy } from "./sums.ts";

const byName = new Intl.Collator("en").compare;
const sorted = (rows: DraftLine[]): DraftLine[] => rows.sort((a, b) => byName(a.name, b.name));

const categoriesOf = (names: Names, sums: SumBy<"category">[]): string =>
  names
    .inOrder(sums.map(({ category }) => category))
    .map(names.category)
    .join(", ");

export function payees(scope: Scope): Draft {
  const { sql, names, days } = scope;
  const facets = ["party", "party_name", "category", "account", "wording"] as const;
  const lines = spendingLines(days, "cash");
  const paid =
    scope.fund === null ? sumsBy(sql, lines, ...facets) : inFund(scope, sumsBy(sql, lines, ...facets, "fund"));
  const kinds = new Map<string | null, string>(knownAccounts(sql).map(({ key, kind }) => [key, kind]));
  const year = Number(days.to.slice(0, 4));
  const threshold = thresholdOf(year);
  const least = `$${(threshold.cents / 100).toLocaleString("en-US")}`;

  const tables = currenciesOf(scope, paid).map((currency) => {
    const rows = Array.from(
      Map.groupBy(inCurrency(currency, paid), ({ party }) => party),
      ([party, sums]): DraftLine => {
        const by = Map.groupBy(sums, ({ account, wording }) => isThroughNetwork(kinds.get(account), wording));
        return {
          key: party ?? "",
          name: party === null ? "No payee named" : (names.payee(party) ?? sums[0]?.party_name ?? party),
          note: categoriesOf(names, sums),
          figures: { direct: plus(by.get(false) ?? []), card: plus(by.get(true) ?? []), total: plus(sums) },
        };
      },
    );
    const groups = Map.groupBy(sorted(rows), ({ key, figures }) => {
      const direct = amountOf(figures.direct ?? []);
      return currency !== "USD" || key === "" || direct <= 0 ? "other" : direct >= threshold.cents ? "review" : "below";
    });
    const titles = {
      review: `May need a form: paid ${least} or more directly`,
      below: `Paid less than ${least} directly`,
      other:
        currency === "USD" ? "Not paid directly, or not named" : "Not in dollars, so not held against the threshold",
    };
    const sections = (["review", "below", "other"] as const).flatMap((key) =>
      sectionOf(key, titles[key], groups.get(key) ?? []),
    );
    const columns = { direct: "Paid directly", card: "By card or network", total: "Total" };
    const total = totalOf("All payments", rowsIn(sections));
    return { key: "payees", title: `Paid in ${year}`, currency, columns, sections, total };
  });

  const unnamed = paid.filter(({ party, currency }) => party === null && currency === "USD");
  const notes = [
    threshold.isIndexed
      ? `From 2027 the threshold of ${least} rises with inflation. Look up the IRS's figure for ${year}: it is no lower.`
      : `The threshold for payments in ${year} is ${least}.`,
    "A payment by card, or through a network such as PayPal, is the processor's to report on Form 1099-K. Checks, cash, transfers and Zelle are direct.",
    "A form is for services, rent and prizes. Goods, wages and most payments to corporations need none: each payee's Form W-9 tells.",
    ...(unnamed.length > 0
      ? [`${formatCents(amountOf(plus(unnamed)))} USD was paid to no named payee, so a payee's total may be too low.`]
      : []),
  ];
  return { tables, notes };
}

export function givers(scope: Scope): Draft {
  const { sql, names, days } = scope;
  const received = inFund(scope, sumsBy(sql, incomeLines(days), "party", "party_name", "category", "fund"));
  const tables = currenciesOf(scope, received).map((currency) => {
    const rows = Array.from(
      Map.groupBy(inCurrency(currency, received), ({ party }) => party),
      ([party, sums]): DraftLine => {
        const by = Map.groupBy(sums, ({ category }) => names.isGift(category));
        return {
          key: party ?? "",
          name: party === null ? "No giver named" : (sums[0]?.party_name ?? party),
          note: categoriesOf(names, sums),
          figures: { gifts: plus(by.get(true) ?? []), other: plus(by.get(false) ?? []), total: plus(sums) },
        };
      },
    );
    const named = Map.groupBy(sorted(rows), ({ key }) => key !== "");
    const sections = [
      ...sectionOf("named", "Givers", named.get(true) ?? []),
      ...sectionOf("unnamed", "Not named", named.get(false) ?? []),
    ];
    const columns = { gifts: "Gifts and grants", other: "Other income", total: "Total" };
    return {
      key: "givers",
      title: "Received",
      currency,
      columns,
      sections,
      total: totalOf("All income", rowsIn(sections)),
    };
  });
  const notes = [
    "Gifts and grants are the income on line 1 of Form 990, Part VIII. Income with no category is among the other.",
    "A gift that bounced is taken off its giver's total where only one gift fits. Otherwise name the giver on that row.",
  ];
  return { tables, notes };
}
