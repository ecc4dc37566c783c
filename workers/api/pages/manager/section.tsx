import type { Child } from "hono/jsx";
import type { Content } from "../frame.tsx";
import { Heading, Tabs } from "../parts/blocks.tsx";
import type { Visit } from "../visit.ts";

const TABS = {
  Questions: "/manager",
  Actions: "/manager/actions",
  Snapshot: "/manager/snapshot",
  Rules: "/manager/rules",
  Library: "/manager/library",
  QuickBooks: "/manager/quickbooks",
  Settings: "/manager/settings",
};
const OF_ONE_ROLE = new Set(["Questions", "Settings"]);

/** The tabs keep the chosen role, or the kill switch that is one click away would be another agent's. */
export function managerSection(
  { href, mayOpen }: Visit,
  tab: keyof typeof TABS,
  content: Child,
  agent?: string,
): Content {
  const tabs = Object.entries(TABS).flatMap(([name, to]) =>
    mayOpen(to) ? [{ name, to: href(to, OF_ONE_ROLE.has(name) ? { agent } : {}), current: name === tab }] : [],
  );
  const body = [<Heading title="Manager" />, <Tabs label="Manager" tabs={tabs} />, content];
  return { title: `${tab} · Manager`, section: "Manager", body };
}
