// What the pages under Reports share.

import type { ReportName } from "../../../../src/shared/books/contracts/reports.ts";
import { todayOf } from "../../../../src/shared/documents/contracts/reading.ts";
import { type Html, Tabs } from "../parts/blocks.tsx";
import { Select } from "../parts/forms.tsx";
import { type Query, useVisit, type Visit } from "../visit.ts";

const TABS = {
  activities: "Activities",
  cash: "Cash",
  "functional-expenses": "Functional expenses",
  payees: "Payees",
  givers: "Givers",
  packet: "Board packet",
  budget: "Budget",
  shares: "Shared costs",
} satisfies Record<ReportName, string> & Record<string, string>;
type Tab = keyof typeof TABS;

export const pageOf = (tab: Tab): `/${string}` => (tab === "activities" ? "/reports" : `/reports/${tab}`);

/** The reports keep the period that was chosen. */
export function ReportTabs({ current, kept }: { current: Tab; kept?: Query }): Html {
  const { href } = useVisit();
  const tabs = (Object.keys(TABS) as Tab[]).map((tab) => ({
    name: TABS[tab],
    to: href(pageOf(tab), ["packet", "budget", "shares"].includes(tab) ? {} : kept),
    current: tab === current,
  }));
  return <Tabs label="Reports" tabs={tabs} />;
}

export const BASES = { accrual: "Accrual", cash: "Cash" };

export const PrintButton = (): Html => (
  <button type="button" data-print>
    Print
  </button>
);

/** The organisation's name, once it has one. */
export async function ownerOf({ services, entity }: Visit): Promise<string | null> {
  const name = (await services.entities.list()).find(({ key }) => key === entity)?.name;
  return name && name !== "default" ? name : null;
}

/** The last month with income or an expense, up to this one. */
export async function latestMonth({ books, services }: Visit): Promise<string> {
  const now = todayOf(services.now()).slice(0, 7);
  return (await books.lastActiveMonth(now)) ?? now;
}

const MONTH = new Intl.DateTimeFormat("en-US", { month: "long", timeZone: "UTC" });
const MONTHS = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [at + 1, MONTH.format(Date.UTC(2000, at))]));

export const FirstMonth = ({ value }: { value: number }): Html => (
  <Select label="The year starts in" name="start_month" choices={MONTHS} value={String(value)} />
);
