import { Command, type CommandUnknownOpts, Help } from "@commander-js/extra-typings";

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

/** Each heading, and a file whose commands stand under it. */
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

/** What is known of a command without loading it: its place in FILES, and its line of --help. */
type Outline = { name: string; file: number; heading: string; term: string; description: string }[];

/** The build defines it, as JSON, since loading every command would be most of a short run's time. */
declare const OUTLINE: string | undefined;

/** In the order of --help. */
async function loadAll(): Promise<{ command: CommandUnknownOpts; file: number }[]> {
  const loaded = await Promise.all(
    FILES.map(async ([own, load], file) =>
      (await load()).commands.map((command) => {
        const heading = Object.keys(MOVED).find((each) => MOVED[each]?.includes(command.name())) ?? own;
        const shown = OPERATORS.includes(heading) ? `For the operator, ${heading.toLowerCase()}:` : `${heading}:`;
        return { command: command.helpGroup(shown), file, heading };
      }),
    ),
  );
  const headings = [...TREASURERS, ...OPERATORS];
  const step = (command: CommandUnknownOpts): number => MOVED["Start here"]?.indexOf(command.name()) ?? -1;
  return loaded
    .flat()
    .sort((a, b) => headings.indexOf(a.heading) - headings.indexOf(b.heading) || step(a.command) - step(b.command));
}

export async function outlineCommands(): Promise<Outline> {
  const help = new Help();
  return (await loadAll()).map(({ command, file }) => ({
    name: command.name(),
    file,
    heading: command.helpGroup(),
    term: help.subcommandTerm(command),
    description: help.subcommandDescription(command),
  }));
}

/** After these, Commander prints the list of commands or the version, and runs nothing. */
const onlyLists = ([word = "help", ...rest]: string[]): boolean =>
  rest.length === 0 && ["help", "--help", "-h", "--version", "-V"].includes(word);

/** All the commands; or, in a build, no more than these arguments need. */
export async function loadCommands(args?: string[]): Promise<CommandUnknownOpts[]> {
  if (args && typeof OUTLINE !== "undefined") {
    const outline: Outline = JSON.parse(OUTLINE);
    if (onlyLists(args)) {
      return outline.map(({ term, description, heading }) =>
        new Command(term).description(description).helpGroup(heading),
      );
    }
    const named = outline.find(({ name }) => name === args[0]);
    const own = named && (await FILES[named.file]?.[1]());
    if (own) return own.commands;
  }
  return (await loadAll()).map(({ command }) => command);
}
