import type { CommandUnknownOpts } from "@commander-js/extra-typings";

/** The headings of --help, in the order of the dashboard's menu. */
const TREASURERS = [
  "Start here",
  "Review",
  "Documents",
  "Expenses",
  "Income and funds",
  "Bank rows and matching",
  "Accounts and months",
  "Reports",
  "Import and export",
  "Lessons",
  "Manager",
  "Settings",
];
const OPERATORS = ["Running", "Access", "Agents", "Improvement", "Watching", "The fleet", "Escalations"];

/** Commands that stand under another heading than their file's. */
const MOVED: Record<string, string[]> = {
  "Start here": ["serve", "demo", "sign-in", "setup", "ingest"],
  Review: ["review", "sort", "correct", "resolve"],
  Documents: ["reclassify", "split", "join"],
  Reports: ["report"],
  Settings: ["settings", "categories"],
};

/** In the order of loading: each heading, and a file whose commands stand under it. */
const FILES: [heading: string, load: () => Promise<{ commands: CommandUnknownOpts[] }>][] = [
  ["Running", () => import("./running.ts")],
  ["Documents", () => import("./documents/documents.ts")],
  ["Review", () => import("./documents/refile.ts")],
  ["Expenses", () => import("./books/expenses.ts")],
  ["Expenses", () => import("./books/editing.ts")],
  ["Income and funds", () => import("./books/income.ts")],
  ["Bank rows and matching", () => import("./books/matching.ts")],
  ["Lessons", () => import("./books/lessons.ts")],
  ["Settings", () => import("./books/organising.ts")],
  ["Access", () => import("./tokens.ts")],
  ["Accounts and months", () => import("./books/closing.ts")],
  ["Reports", () => import("./books/reports.ts")],
  ["Manager", () => import("./manager/library.ts")],
  ["Import and export", () => import("./books/exchange.ts")],
  ["Manager", () => import("./manager/quickbooks.ts")],
  ["Running", () => import("./backup.ts")],
  ["Agents", () => import("./loop/agents.ts")],
  ["Agents", () => import("./loop/cases.ts")],
  ["Agents", () => import("./loop/runs.ts")],
  ["Agents", () => import("./loop/check.ts")],
  ["Manager", () => import("./manager/ask.ts")],
  ["Improvement", () => import("./documents/progress.ts")],
  ["Improvement", () => import("./loop/improving.ts")],
  ["Improvement", () => import("./documents/eval.ts")],
  ["The fleet", () => import("./fleet/fleet.ts")],
  ["The fleet", () => import("./fleet/team.ts")],
  ["The fleet", () => import("./fleet/hunt.ts")],
  ["Escalations", () => import("./fleet/escalations.ts")],
  ["Watching", () => import("./watching.ts")],
];

/** The command of that name alone, since loading is most of a short run's time. For any other word, all of them. */
export async function loadCommands(word?: string): Promise<CommandUnknownOpts[]> {
  const groups = new Map([...TREASURERS, ...OPERATORS].map((heading): [string, CommandUnknownOpts[]] => [heading, []]));
  for (const [heading, load] of FILES) {
    const { commands } = await load();
    const named = commands.find((command) => command.name() === word);
    if (named) return [named];
    for (const command of commands) {
      const own = Object.keys(MOVED).find((each) => MOVED[each]?.includes(command.name())) ?? heading;
      groups.set(own, [...(groups.get(own) ?? []), command]);
    }
  }
  const first = MOVED["Start here"] ?? [];
  groups.get("Start here")?.sort((one, other) => first.indexOf(one.name()) - first.indexOf(other.name()));
  return [...groups].flatMap(([heading, commands]) => {
    const shown = OPERATORS.includes(heading) ? `For the operator, ${heading.toLowerCase()}:` : `${heading}:`;
    return commands.map((command) => command.helpGroup(shown));
  });
}
