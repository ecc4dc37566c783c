import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { constants, homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const WANTED_MAJOR = 24;
const WINDOWS = process.platform === "win32";

/** @type {{ program: string, args: (folder: string) => string[], node: string }[]} */
const SOURCES = [
  {
    program: "micromamba",
    args: (folder) => ["create", "-q", "-y", "-p", folder, "-c", "conda-forge", `nodejs=${WANTED_MAJOR}`],
    node: WINDOWS ? "node.exe" : "bin/node",
  },
  {
    program: "npm",
    args: (folder) => ["install", "--silent", "--prefix", folder, `node@${WANTED_MAJOR}`],
    node: `node_modules/node/bin/${WINDOWS ? "node.exe" : "node"}`,
  },
];

/** @returns {string} The path of a current Node, installed once into the user's cache folder. */
function cachedNode() {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mazda");
  const home = join(cache, `node-${WANTED_MAJOR}`);
  /** @type {() => string | undefined} */
  const installed = () => SOURCES.map((source) => join(home, source.node)).find(existsSync);
  for (const source of SOURCES) {
    if (installed()) break;
    mkdirSync(cache, { recursive: true });
    // Installed aside and then moved, so that an interrupted or simultaneous install never looks finished.
    const scratch = mkdtempSync(join(cache, "install-"));
    try {
      const folder = join(scratch, "node");
      console.error(`Node ${process.versions.node} is too old; trying ${source.program} for Node ${WANTED_MAJOR}.`);
      execFileSync(source.program, source.args(folder), { stdio: "ignore", shell: WINDOWS });
      renameSync(folder, home);
    } catch {
      console.error(`${source.program} could not install it.`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  const node = installed();
  if (node) return node;
  console.error(`Mazda needs Node ${WANTED_MAJOR} or later. Install it, and run this again.`);
  return process.exit(1);
}

/**
 * Runs a script on a Node that is new enough, and ends as it does.
 * @param {string[]} args The script and its arguments.
 * @param {{ tied?: boolean }} [options] `tied` gives the script a channel that closes if this process is killed.
 * @returns {void}
 */
export function launch(args, { tied = false } = {}) {
  const node = Number.parseInt(process.versions.node, 10) >= WANTED_MAJOR ? process.execPath : cachedNode();
  const child = spawn(node, ["--disable-warning=ExperimentalWarning", ...args], {
    stdio: tied ? ["inherit", "inherit", "inherit", "ipc"] : "inherit",
    env: { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` },
  });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  // npm passes a signal on, since our scripts `exec`. If it is killed outright, all that shows is a new parent.
  if (tied && process.env.npm_lifecycle_script?.includes("bin/mazda.js")) {
    const npm = process.ppid;
    setInterval(() => process.ppid === npm || child.kill("SIGTERM"), 250);
  }
  child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
}
