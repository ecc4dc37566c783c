import { createRequire } from "node:module";

/** Required, because `import` reads through these megabytes of CommonJS twice more, and no cache keeps that work. */
export const { CoreHeaders, convertV4MiniflareOptions, Miniflare, MiniflareCoreError }: typeof import("miniflare") =
  createRequire(import.meta.url)("miniflare");
