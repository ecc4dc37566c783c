// Wrangler runs this before it reads a Worker's code. It builds the Workers for a command that only looks at them, and
// stops a command that would run or deploy one of them alone.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { launch } from "./launch.js";

const DEV = `Mazda is several Workers with a migrated database, a token and an executor, and \`wrangler dev\` starts one Worker alone.
Run \`npm start\` (or \`mazda serve\`) instead. It runs the same build on the same runtime.`;

const DEPLOY = `Nothing was deployed. Wrangler alone would skip the migrations and the other Workers, drop the VPC binding, and open workers.dev.
Run \`npm run deploy\` (or \`mazda deploy\`) instead. \`wrangler deploy --dry-run\` shows what that uploads.`;

/**
 * Wrangler tells a build step "deploy" for a dry run too, so only its command line tells the two apart.
 * @param {string} pid
 * @returns {string[]}
 */
function argumentsOf(pid) {
  if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  if (process.platform === "win32") return [];
  return execFileSync("ps", ["-ww", "-o", "args=", "-p", pid], { encoding: "utf8" }).split(/\s+/);
}

/** @returns {string | null} */
function refusal() {
  const { WRANGLER_COMMAND: command } = process.env;
  if (command === "dev") return DEV;
  if (command === "types") return null;
  const onlyLooks = / (--dry-run(=true)?(?! false)|check startup) /.test(
    `${argumentsOf(process.argv[2] ?? "").join(" ")} `,
  );
  return onlyLooks ? null : DEPLOY;
}

const refused = refusal();
if (refused) {
  console.error(refused);
  process.exit(1);
}

// An installed package is built already, and has no sources.
const build = new URL("../src/cli/local/build.ts", import.meta.url);
if (existsSync(build)) launch(["--eval", `import(${JSON.stringify(build)}).then((own) => own.buildWorkers())`]);
