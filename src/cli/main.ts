import { runProgram } from "./program.ts";
import { watchForStop } from "./stop.ts";

// `npm run` moves to the project's folder. Whatever it starts inherits INIT_CWD, so check that the script is ours.
const { INIT_CWD, npm_lifecycle_script } = process.env;
if (INIT_CWD && npm_lifecycle_script?.includes("bin/mazda.js")) process.chdir(INIT_CWD);

watchForStop();
// A reader that has seen enough, such as `head`, is no reason to crash.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

await runProgram(process.argv.slice(2));
