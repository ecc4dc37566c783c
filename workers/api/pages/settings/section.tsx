import type { Child } from "hono/jsx";
import type { Content } from "../frame.tsx";
import { Heading, Tabs } from "../parts/blocks.tsx";
import type { Visit } from "../visit.ts";

const TABS = {
  Books: "/settings",
  Vendors: "/settings/vendors",
  Categories: "/settings/categories",
  Agents: "/settings/agents",
  Fleet: "/fleet",
  Operations: "/settings/operations",
  Access: "/settings/access",
  History: "/settings/history",
  "Audit log": "/settings/audit",
};

export function settingsSection({ href, mayOpen }: Visit, tab: keyof typeof TABS, content: Child): Content {
  const tabs = Object.entries(TABS).flatMap(([name, to]) =>
    mayOpen(to) ? [{ name, to: href(to), current: name === tab }] : [],
  );
  const body = [<Heading title="Settings" />, <Tabs label="Settings" tabs={tabs} />, content];
  return { title: `${tab} · Settings`, section: "Settings", body };
}
