import { Command, CommanderError } from "@commander-js/extra-typings";
import { messageOf } from "../shared/core/refusal.ts";
import { loadCommands } from "./commands/index.ts";
import { EXIT, EXIT_HELP } from "./exit.ts";
import { warn } from "./output.ts";
import { ROOT, VERSION } from "./package.ts";
import { isStopping } from "./stop.ts";

/** Runs the command that the arguments name, and leaves its result in `process.exitCode`. */
export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("mazda")
    .description("Keeps a small nonprofit's books from its paperwork, and learns from your corrections.")
    .version(VERSION)
    // Or it would take a command's argument that begins with -V for its own flag.
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", `\nThe manual (README.md, docs/) and the examples/ are in ${ROOT}`)
    .addHelpText("afterAll", EXIT_HELP)
    .exitOverride();

  for (const command of await loadCommands(args)) program.addCommand(command.copyInheritedSettings(program));

  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    } else if (!isStopping()) {
      warn(...`mazda: ${messageOf(error)}`.split("\n"));
      process.exitCode = EXIT.failed;
    }
  }
}
