import type { CommandUnknownOpts } from "@commander-js/extra-typings";

/** In the order of --help: each heading, and a file whose commands stand under it. */
const FILES: [heading: string, load: () => Promise<{ commands: CommandUnknownOpts[] }>][] = [
  ["Running", () => import("./running.ts")],
  ["Documents", () => import("./documents/documents.ts")],
  ["Documents", () => import("./documents/refile.ts")],
  ["Books", () => import("./books/expenses.ts")],
  ["Editing", () => import("./books/editing.ts")],
  ["Matching", () => import("./books/matching.ts")],
  ["Lessons", () => import("./books/lessons.ts")],
  ["Organising", () => import("./books/organising.ts")],
  ["Access", () => import("./tokens.ts")],
  ["Closing", () => import("./books/closing.ts")],
  ["What the manager reads", () => import("./manager/library.ts")],
  ["In and out", () => import("./books/exchange.ts")],
  ["In and out", () => import("./manager/quickbooks.ts")],
  ["In and out", () => import("./backup.ts")],
  ["Agents", () => import("./loop/agents.ts")],
  ["Agents", () => import("./loop/cases.ts")],
  ["Agents", () => import("./loop/runs.ts")],
  ["Agents", () => import("./loop/check.ts")],
  ["The manager", () => import("./manager/ask.ts")],
  ["Improving", () => import("./documents/progress.ts")],
  ["Improving", () => import("./loop/improving.ts")],
  ["Improving", () => import("./documents/eval.ts")],
  ["The fleet", () => import("./fleet/fleet.ts")],
  ["The fleet", () => import("./fleet/team.ts")],
  ["The fleet", () => import("./fleet/hunt.ts")],
  ["Escalating", () => import("./fleet/escalations.ts")],
  ["Watching", () => import("./watching.ts")],
];

/** The command of that name alone, since loading is most of a short run's time. For any other word, all of them. */
export async function loadCommands(word?: string): Promise<CommandUnknownOpts[]> {
  const all: CommandUnknownOpts[] = [];
  for (const [heading, load] of FILES) {
    const { commands } = await load();
    const named = commands.find((command) => command.name() === word);
    if (named) return [named];
    all.push(...commands.map((command) => command.helpGroup(`${heading}:`)));
  }
  return all;
}
