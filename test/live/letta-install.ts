import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mazda");
const VERSION = "0.32.18";
const PLACEHOLDER = "npm:@letta-ai/letta-client@1.12.1";

const MANIFEST = {
  private: true,
  dependencies: { "@letta-ai/letta-code": VERSION },
  scarfSettings: { enabled: false },
  // Some registries lack these three. The first is for Electron, the second for a tool we never offer, the third is bundled.
  overrides: {
    "@janhapke/sharp-electron": "0.35.4-electron.1",
    "@letta-ai/letta-agent-sdk": PLACEHOLDER,
    "@letta-ai/trajectory": PLACEHOLDER,
  },
};

/** The path of the App Server's script, installed from npm the first time. */
export function lettaCode() {
  const folder = join(CACHE, `letta-code-${VERSION}`);
  const script = join(folder, "node_modules", "@letta-ai", "letta-code", "letta.js");
  if (existsSync(script)) return script;
  mkdirSync(CACHE, { recursive: true });
  // Under another name until it is whole. Of two runs that race, the second finds the name taken and uses the first's.
  const part = mkdtempSync(`${folder}.part-`);
  try {
    writeFileSync(join(part, "package.json"), JSON.stringify(MANIFEST));
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: part, stdio: "inherit" });
    renameSync(part, folder);
  } catch (error) {
    if (!existsSync(script)) throw error;
  } finally {
    rmSync(part, { recursive: true, force: true });
  }
  return script;
}
