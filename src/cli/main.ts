import { EXIT } from "./exit.ts";
import { warn } from "./output.ts";
import { runProgram } from "./program.ts";
import { isServing, watchForStop } from "./stop.ts";

// `npm run` moves to the project's folder. Whatever it starts inherits INIT_CWD, so check that the script is ours.
const { INIT_CWD, npm_lifecycle_script } = process.env;
if (INIT_CWD && npm_lifecycle_script?.includes("bin/mazda.js")) process.chdir(INIT_CWD);

watchForStop();
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no reason to stop, and nor is a server's log on a full disk.
  if (error.code === "EPIPE" || isServing()) return;
  warn(`mazda: the output could not be written: ${error.message}`);
  process.exit(EXIT.failed);
});
// There is nowhere left to say it.
process.stderr.on("error", () => {});

await runProgram(process.argv.slice(2));
