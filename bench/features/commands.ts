// Commands, each started as a user starts it. They are named one by one, since some would deploy or never end.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { YEAR } from "../../simulation/year/model.ts";
import { loadCommands } from "../../src/cli/commands/index.ts";
import { startInstance } from "../../src/cli/local/instance.ts";
import { AGENT, casesOf, expenseTable, MONTH, receiptOf } from "./inputs.ts";
import type { Feature, Site } from "./site.ts";

export const NOTHING = "--version";

export const declaredCommands = async (): Promise<Feature[]> =>
  (await loadCommands())
    .flatMap((command) =>
      command.commands.length > 0 ? command.commands.map((own) => `${command.name()} ${own.name()}`) : command.name(),
    )
    .map((name) => ({ via: "command", name }));

const named = (names: string, ...args: string[]): [string, string[]][] => names.split(" ").map((name) => [name, args]);

/** Those whose work grows with what the server holds, or that wait for it. The rest make one call of a route. */
const COMMANDS: [name: string, args: string[]][] = [
  ...named("status review documents expenses income rows accounts months vendors lessons history report"),
  ...named("progress snapshot audit agents trainer escalations"),
  ...named("activities cash functional-expenses payee-totals giver-totals", "--year", String(YEAR)),
  ...named("cases runs proposals", "--agent", AGENT),
  ["export", ["zip", "--year", String(YEAR), "--output", "year.zip"]],
  ["packet", [MONTH, "--output", "packet.html"]],
  ["add-expense", ["--date", `${MONTH}-03`, "--amount", "12.34", "--vendor", "Roofer"]],
  ["ingest", ["receipt.txt"]],
  ["import", ["expenses.csv"]],
  ["import-cases", ["cases.jsonl", "--agent", "own-0"]],
  ["run", ["Is it open?", "--agent", AGENT]],
  ["ask", ["How are the books?"]],
];

export async function runCommands({ command, folder, idle, seed, scale }: Site): Promise<void> {
  const cases = casesOf(seed, "file", 200 * scale).map((each) => JSON.stringify(each));
  writeFileSync(join(folder, "receipt.txt"), receiptOf(seed, "ingested"));
  writeFileSync(join(folder, "expenses.csv"), expenseTable(seed, "by command", 20));
  writeFileSync(join(folder, "cases.jsonl"), cases.join("\n"));
  for (const [name, args] of COMMANDS) await command(name, args).then(idle);
}

export async function doNothing({ command }: Site): Promise<void> {
  await command(NOTHING);
}

export async function backUpAndRestore({ command }: Site): Promise<void> {
  await command("backup", ["backup.tar.gz"]);
  const empty = await startInstance({ variables: { MAZDA_EXECUTOR_URL: "" } });
  await command("restore", ["backup.tar.gz"], { on: empty }).finally(empty.close);
}
