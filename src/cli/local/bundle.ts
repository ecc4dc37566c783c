import { builtinModules } from "node:module";
import { basename } from "node:path";
import { build, type Plugin } from "esbuild";
import { ROOT } from "../package.ts";
import { brandLicence, brandTable } from "./brand-table.ts";

/** `z.locales` keeps zod's messages in every language in the bundle, for each Worker to parse at start. */
export const englishOnly: Plugin = {
  name: "english-only",
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export { default as en } from "./en.js";' })),
};

/** A page's script is served as text. It is bundled first, so that it can share code with the server. */
const pageScripts: Plugin = {
  name: "page-scripts",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.asset\.js$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        absWorkingDir: ROOT,
        entryPoints: [path],
        bundle: true,
        format: "esm",
        write: false,
      });
      return { contents: outputFiles[0]?.text, loader: "text" };
    }),
};

/** The index of brands is 12 MB, of which a build keeps a small table and the licence. */
export const brandsAsText: Plugin = {
  name: "brands-as-text",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^#brand-table$/ }, ({ path }) => ({ path, namespace: "brands" }));
    onLoad({ filter: /./, namespace: "brands" }, () => ({
      contents: `/*! ${brandLicence()} */ export const brandTable = () => ${JSON.stringify(brandTable())};`,
    }));
  },
};

/** Writes a Worker's modules into a folder, and gives their paths from the project's root, `index.js` first. */
export async function bundle(source: string, outdir: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: { index: source },
    outdir,
    tsconfig: "tsconfig.workers.json",
    bundle: true,
    // workerd compiles a module when it is first imported, and most of the bytes are libraries that few requests need.
    splitting: true,
    minifyWhitespace: true,
    lineLimit: 200,
    inject: ["src/shared/core/platform/log.ts"],
    plugins: [pageScripts, englishOnly, brandsAsText],
    metafile: true,
    loader: { ".css": "text" },
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*", ...builtinModules],
    // A CommonJS package asks for Node's built-in modules with `require`, which a module lacks.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire("/");',
    },
    logLevel: "error",
  });
  const isMain = (path: string): number => Number(basename(path) === "index.js");
  return Object.keys(metafile.outputs).sort((a, b) => isMain(b) - isMain(a));
}
