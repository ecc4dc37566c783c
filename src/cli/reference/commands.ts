import type { CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { loadCommands } from "../commands/index.ts";
import { EXIT_MEANINGS } from "../exit.ts";
import { serverCommand } from "../options.ts";
import { code, page, table } from "./markdown.ts";

const CONVENTIONS = `In a clone, \`mazda\` stands for \`npm run -s mazda --\`. \`mazda COMMAND --help\` explains each argument and flag,
and for some commands the file's format.

- A command talks to the server that is running on \`--data\` (\`.mazda\` in the current folder). For another server, set
  \`MAZDA_TOKEN\` and give \`--url\` or \`MAZDA_URL\`.
- \`--json\` leaves only JSON on stdout. Errors and progress bars go to stderr.
- Commands that talk to a server take \`--url\`, \`--data\` and \`--json\`, so those are not repeated below.
- \`--entity\` chooses the books, where a server keeps several. \`--agent\` is \`mazda\` unless given, or for \`ask\` and
  \`controls\` the accounting manager.
- Dates are \`2026-03-31\`, months are \`2026-03\`, and amounts are \`12.50\`. Where a bank row is wanted, the id of its
  expense also does.`;

const flagsOf = (options: readonly Option[]): string[] => options.map(({ flags }) => flags);
const SHARED = flagsOf(serverCommand("").options);

function rowsOf(command: CommandUnknownOpts, before: string[] = []): string[][] {
  const words = [...before, command.name()];
  const needs = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const flags = flagsOf(command.options.filter(({ hidden }) => !hidden));
  const own = SHARED.every((flag) => flags.includes(flag)) ? flags.filter((flag) => !SHARED.includes(flag)) : flags;
  const names = own.map((flag) => code(flag.replace(/ [<[].*/, "")));
  return [
    [code([...words, ...needs].join(" ")), command.description(), names.join(" ")],
    ...command.commands.flatMap((inner) => rowsOf(inner, words)),
  ];
}

export async function commandsPage(): Promise<string> {
  const groups = Map.groupBy(await loadCommands(), (command) => command.helpGroup().replace(/:$/, ""));
  return page("Commands", [
    CONVENTIONS,
    table(["Exit code", "Meaning"], Object.entries(EXIT_MEANINGS)),
    ...[...groups].flatMap(([heading, commands]) => [
      `## ${heading}`,
      table(
        ["Command", "What it does", "Flags"],
        commands.flatMap((command) => rowsOf(command)),
      ),
    ]),
  ]);
}
