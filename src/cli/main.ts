import { Command, CommanderError } from "commander";
import { messageOf } from "../shared/contracts/refusal.ts";
import { loadCommands } from "./commands/index.ts";
import { EXIT, EXIT_HELP } from "./exit.ts";
import { warn } from "./output.ts";
import { VERSION } from "./package.ts";
import { isStopping, watchForStop } from "./stop.ts";

// `npm run` moves to the project's folder. Whatever it starts inherits INIT_CWD, so check that the script is ours.
const { INIT_CWD, npm_lifecycle_script } = process.env;
if (INIT_CWD && npm_lifecycle_script?.includes("bin/mazda.js")) process.chdir(INIT_CWD);

watchForStop();
// A reader that has seen enough, such as `head`, is no reason to crash.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const program = new Command("mazda")
  .description("Keeps a small nonprofit's books from its paperwork, and learns from your corrections.")
  .version(VERSION)
  // Or it would take a command's argument that begins with -V for its own flag.
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.")
  .addHelpText("afterAll", EXIT_HELP)
  .exitOverride();

for (const command of await loadCommands(process.argv[2])) program.addCommand(command.copyInheritedSettings(program));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else if (!isStopping()) {
    warn(...`mazda: ${messageOf(error)}`.split("\n"));
    process.exitCode = EXIT.failed;
  }
}
