import { globSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import jsTokens from "js-tokens";

export type Pattern = { place: string; source: string; flags: string };

const ROOT = join(import.meta.dirname, "..");
const sources = (glob: string): string[] => globSync(glob, { cwd: ROOT }).sort();

export function literalPatterns(): Pattern[] {
  return sources("{src,workers,durable-objects}/**/*.{ts,tsx,js}").flatMap((file) => {
    const found: Pattern[] = [];
    let line = 1;
    for (const { type, value } of jsTokens(readFileSync(join(ROOT, file), "utf8"), { jsx: file.endsWith("x") })) {
      const end = value.lastIndexOf("/");
      if (type === "RegularExpressionLiteral") {
        found.push({ place: `${file}:${line}`, source: value.slice(1, end), flags: value.slice(end + 1) });
      }
      line += value.split("\n").length - 1;
    }
    return found;
  });
}

/** The patterns that our source passes to `new RegExp` while `src/shared` loads and `exercise` runs. */
export async function builtPatterns(exercise: () => Promise<void>): Promise<Pattern[]> {
  const found: Pattern[] = [];
  const Original = RegExp;
  globalThis.RegExp = new Proxy(Original, {
    construct(target, given: [string, string?]): RegExp {
      const built = new target(...given);
      const [, url, line] = /(file:.+):(\d+):\d+/.exec(new Error().stack?.split("\n")[2] ?? "") ?? [];
      const file = url ? relative(ROOT, fileURLToPath(url)) : "";
      if (file.startsWith("src")) found.push({ place: `${file}:${line}`, source: built.source, flags: built.flags });
      return built;
    },
  });
  try {
    for (const file of sources("src/shared/**/*.ts")) {
      if (readFileSync(join(ROOT, file), "utf8").includes("new RegExp(")) await import(join(ROOT, file));
    }
    await exercise();
  } finally {
    globalThis.RegExp = Original;
  }
  return found;
}

/** Notes the longest text that each pattern, by its source, is given while `exercise` runs. */
export async function longestInputs(longest: Map<string, number>, exercise: () => Promise<void>): Promise<void> {
  const { exec } = RegExp.prototype;
  // `test`, `match`, `replace` and `split` all go through it.
  RegExp.prototype.exec = function (this: RegExp, text: string): RegExpExecArray | null {
    const { length } = String(text);
    if (length > (longest.get(this.source) ?? -1)) longest.set(this.source, length);
    return exec.call(this, text);
  };
  try {
    await exercise();
  } finally {
    RegExp.prototype.exec = exec;
  }
}
