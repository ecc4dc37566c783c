import { z } from "zod";
import { Outage } from "../../core/outage.ts";
import type { Tool } from "../../loop/contracts/agent-package.ts";
import type { ToolDescription } from "../../loop/contracts/wrapper.ts";
import type { SuzukiDeps } from "./contracts/deps.ts";
import { Action, Tree, type Workshop } from "./contracts/workshop.ts";

export type ActionName = Action["tool"];

export const READING: ActionName[] = ["list_files", "read_file", "search"];
export const WRITING: ActionName[] = ["write_file", "edit_file", "delete_file"];

const DESCRIPTIONS: Record<ActionName, string> = {
  list_files: "Lists the files under a folder of the clone.",
  read_file: "Reads a file of the clone, from a line on.",
  search: "Finds the lines of the clone that hold this exact text.",
  write_file: "Creates or replaces a file of the clone.",
  edit_file: "Replaces the one place in a file where `find` stands.",
  delete_file: "Deletes a file of the clone.",
  run_command: "Runs one of the repository's own commands in the clone, and gives its exit code and output.",
};

/** The task says which worktree. If the model did, a report could steer it into another hunt's. */
const Placed = z.object({ tree: Tree });

export function workshopOf({ workshop }: SuzukiDeps): Workshop {
  if (workshop) return workshop;
  const reason = "It waits for an executor: set MAZDA_EXECUTOR_URL and MAZDA_EXECUTOR_TOKEN.";
  throw new Outage({ reason, retry_after_seconds: null });
}

export async function whyNoRepository(services: SuzukiDeps, path: string): Promise<string | null> {
  const found = await workshopOf(services).find(path);
  if (!found) return `It waits for ${path} to be added to the executor's repositories. No other can be hunted.`;
  return found.problems.length > 0 ? `It waits for ${path}. ${found.problems.join(" ")}` : null;
}

export const describeActions = (names: ActionName[]): ToolDescription[] =>
  names.map((name) => ({ name, description: DESCRIPTIONS[name] }));

/** They are `PURE` because a scratch clone is no part of the world: an experiment may change one freely. */
export const workshopTools = (services: SuzukiDeps, names: ActionName[]): Tool[] =>
  Action.options
    .filter(({ shape }) => names.includes(shape.tool.value))
    .map(({ shape: { tool, ...input } }) => ({
      name: tool.value,
      class: "PURE",
      input: z.object(input),
      async run(given, _, task) {
        const action = Action.parse({ ...(given as object), tool: tool.value });
        const { refused, text } = await workshopOf(services).act(Placed.parse(task.input).tree, action);
        return refused ? { error: text } : { text };
      },
    }));
