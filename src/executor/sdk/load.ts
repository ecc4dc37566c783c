import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Outage } from "../../shared/core/outage.ts";
import { messageOf } from "../../shared/core/refusal.ts";

export const SDK_PACKAGE = "@anthropic-ai/claude-agent-sdk";
/** The one that the live tests prove the confinement on. */
export const SDK_VERSION = "0.3.358";

/** The little that we use of it. Its own types are not there unless it is installed. */
export interface Sdk {
  query(call: { prompt: string; options: Record<string, unknown> }): AsyncIterable<unknown>;
}

const INSTALL = `Run "npm install --prefix FOLDER --ignore-scripts ${SDK_PACKAGE}@${SDK_VERSION}" on the executor's host, and start it with MAZDA_SDK_PATH=FOLDER.`;

/** Its program is an optional dependency for each platform, and npm says nothing when it leaves one out. */
function lacksProgram(entry: string): boolean {
  const require = createRequire(entry);
  const programs = Object.keys(require(join(dirname(entry), "package.json")).optionalDependencies ?? {});
  const folders = require.resolve.paths(SDK_PACKAGE) ?? [];
  return programs.length > 0 && !programs.some((name) => folders.some((folder) => existsSync(join(folder, name))));
}

export async function loadSdk(folder: string | null): Promise<Sdk> {
  try {
    const entry = createRequire(folder ? join(folder, "package.json") : import.meta.url).resolve(SDK_PACKAGE);
    if (lacksProgram(entry)) throw new Error("it was installed without its optional dependencies");
    return await import(pathToFileURL(entry).href);
  } catch (error) {
    const absent = (error as NodeJS.ErrnoException).code === "MODULE_NOT_FOUND";
    const fault = absent ? `is not installed${folder ? ` in ${folder}` : ""}` : `does not load (${messageOf(error)})`;
    throw new Outage({ reason: `The Claude Agent SDK ${fault}. ${INSTALL}`, retry_after_seconds: null });
  }
}
