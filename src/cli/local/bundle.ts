import { rmSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";

const OUTPUT = "dist/workers";

/** What the `rules` in wrangler.toml say to wrangler. */
const LOADERS = {
  ".css": "text",
  ".asset.js": "text",
  ".txt": "binary",
  ".csv": "binary",
  ".png": "binary",
  ".pdf": "binary",
} as const;

export const entryOf = (name: string): string => `${OUTPUT}/${name}.js`;

/** `z.locales` keeps zod's messages in every language in the bundle, for each Worker to parse at start. */
const englishOnly: Plugin = {
  name: "english-only",
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export { default as en } from "./en.js";' })),
};

/** An entry's own module, and then every one that it may come to import. */
function modulesOf({ outputs }: Metafile, name: string): string[] {
  const found = new Set([entryOf(name)]);
  for (const module of found) {
    for (const { path, external } of outputs[module]?.imports ?? []) if (!external) found.add(path);
  }
  return [...found];
}

/**
 * Wrangler's own bundler and export conditions, called directly: four runs of `wrangler deploy --dry-run` take 10 s.
 * Takes each Worker's source by its name, and gives a function from that name to its modules.
 */
export async function bundle(root: string, entryPoints: Record<string, string>): Promise<(name: string) => string[]> {
  rmSync(join(root, OUTPUT), { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: OUTPUT,
    tsconfig: "tsconfig.workers.json",
    bundle: true,
    // workerd compiles a module when it is first imported, and most of the bytes are libraries that few requests need.
    splitting: true,
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [englishOnly],
    metafile: true,
    loader: LOADERS,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*", ...builtinModules],
    // A CommonJS package asks for Node's built-in modules with `require`, which a module lacks.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire("/");',
    },
    logLevel: "error",
  });
  return (name) => modulesOf(metafile, name);
}
