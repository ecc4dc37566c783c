import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const compatibility_date = "2026-12-01";
const compatibility_flags = ["nodejs_compat"];

/** Bundles extract-worker.ts as a deploy would, and runs it in workerd. */
export async function startExtraction() {
  const folder = mkdtempSync(join(tmpdir(), "mazda-extract-"));
  const wrangler = [
    here("../../node_modules/wrangler/bin/wrangler.js"),
    "deploy",
    here("extract-worker.ts"),
    "--dry-run",
  ];
  const settings = [
    "--name=extract",
    `--outdir=${folder}`,
    `--compatibility-date=${compatibility_date}`,
    `--compatibility-flags=${compatibility_flags}`,
  ];
  execFileSync(process.execPath, [...wrangler, ...settings], {
    cwd: folder,
    env: {
      ...process.env,
      WRANGLER_SEND_METRICS: "false",
      WRANGLER_SEND_ERROR_REPORTS: "false",
      WRANGLER_HIDE_BANNER: "true",
    },
  });
  const script = readFileSync(join(folder, "extract-worker.js"), "utf8");
  rmSync(folder, { recursive: true });
  const modules = [{ type: "ESModule" as const, path: "extract-worker.js", contents: script }];
  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules,
      compatibilityDate: compatibility_date,
      compatibilityFlags: compatibility_flags,
    }),
  );
  const post = async (body: Uint8Array | string, headers = {}) =>
    (await runtime.dispatchFetch("http://localhost/", { method: "POST", body, headers })).json();
  return {
    extract: (body: Uint8Array | string) => post(body),
    ocr: (body: Uint8Array, executor: object) => post(body, { executor: JSON.stringify(executor) }),
    close: () => runtime.dispose(),
  };
}
