import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

const WANTED_MAJOR = 24;
export const NEW_ENOUGH = Number.parseInt(process.versions.node, 10) >= WANTED_MAJOR;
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

/** @returns {string} */
export const cacheFolder = () => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mazda");

/** An npm that runs us passes these on, and the one that installs Node would obey them. */
const OWN_FLAGS = { npm_config_global: "false", npm_config_dry_run: "false" };

/** @returns {string} The path of a current Node, installed once into the user's cache folder. */
function cachedNode() {
  const cache = cacheFolder();
  const home = join(cache, `node-${WANTED_MAJOR}`);
  /** @type {() => string | undefined} */
  const installed = () => SOURCES.map((source) => join(home, source.node)).find(existsSync);
  for (const source of SOURCES) {
    if (installed()) break;
    console.error(`Node ${process.versions.node} is too old; trying ${source.program} for Node ${WANTED_MAJOR}.`);
    // Installed aside and then moved, so that an interrupted or simultaneous install never looks finished.
    let scratch;
    try {
      mkdirSync(cache, { recursive: true });
      scratch = mkdtempSync(join(cache, "install-"));
      const folder = join(scratch, "node");
      const env = { ...process.env, ...OWN_FLAGS };
      execFileSync(source.program, source.args(folder), { stdio: "ignore", shell: WINDOWS, env });
      renameSync(folder, home);
    } catch {
      if (!installed()) console.error(`${source.program} could not install it in ${cache}.`);
    } finally {
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    }
  }
  const node = installed();
  if (node) return node;
  console.error(`Mazda needs Node ${WANTED_MAJOR} or later. Install it, and run this again.`);
  return process.exit(1);
}

/**
 * Or a fresh clone, and a pull that added a dependency, would end in a stack trace.
 * @returns {void}
 */
export function requireDependencies() {
  const require = createRequire(import.meta.url);
  const folders = require.resolve.paths("any-package") ?? [];
  /** @type {(name: string) => boolean} */
  const absent = (name) => !folders.some((folder) => existsSync(`${folder}/${name}`));
  if (!Object.keys(require("../package.json").dependencies).some(absent)) return;
  // npm hands --global on to the install that prepares a git URL, which then only links to a temporary clone.
  if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
    console.error("npm cannot build a git URL for a global install. Run `npm pack URL`, and install that tarball.");
  } else {
    const mend = existsSync(join(ROOT, "package-lock.json")) ? `Run \`npm ci\` in ${ROOT}` : "Install Mazda again";
    console.error(`Mazda's dependencies are not all installed. ${mend}, and then run this again.`);
  }
  process.exit(1);
}

/**
 * npm passes a signal on, since our scripts `exec`. If it is killed outright, all that shows is a new parent.
 * The same shows when npx is told to stop: it signals only the shell that it put between us.
 * @param {() => void} stop
 * @returns {void}
 */
export function whenNpmEnds(stop) {
  const { npm_lifecycle_script: script, npm_command: command } = process.env;
  if (script?.includes("bin/mazda.js") || (command === "exec" && /^["']?mazda\b/.test(script ?? ""))) {
    const npm = process.ppid;
    setInterval(() => process.ppid === npm || stop(), 250).unref();
  }
}

/**
 * @param {string} node
 * @returns {string} A PATH on which programs that we start find this Node first.
 */
export const pathWith = (node) => `${dirname(node)}${delimiter}${process.env.PATH}`;

/**
 * Runs a script on a Node that is new enough, and ends as it does.
 * @param {string[]} args The script and its arguments.
 * @param {{ tied?: boolean }} [options] `tied` gives the script a channel that closes if this process is killed.
 * @returns {void}
 */
export function launch(args, { tied = false } = {}) {
  // `tool.js --version` only installs Node, and may run before `npm ci` has ended.
  if (args[0] !== "--version") requireDependencies();
  const node = NEW_ENOUGH ? process.execPath : cachedNode();
  const child = spawn(node, ["--disable-warning=ExperimentalWarning", ...args], {
    stdio: tied ? ["inherit", "inherit", "inherit", "ipc"] : "inherit",
    env: { ...process.env, PATH: pathWith(node) },
  });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  if (tied) whenNpmEnds(() => child.kill("SIGTERM"));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
}
