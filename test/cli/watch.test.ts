import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { kindOfFolder } from "../../src/cli/files.ts";
import { ROOT } from "../../src/cli/local/build.ts";
import { useMazda } from "./mazda.ts";

const { cwd, serve } = useMazda();

test.each([
  ["/scans/Bank Statements/2026/a.csv", "statement"],
  ["/receipts/Ledger-Documents/a.txt", "moms_ledger"],
  ["/scans/receipts", undefined],
])("%s has the kind %s", (file, kind) => expect(kindOfFolder(file)).toBe(kind));

test("a watched folder is sent once the server is up, in whole files and without temporary ones", async () => {
  const folder = join(cwd, "Receipts");
  mkdirSync(folder);
  writeFileSync(join(folder, "old.txt"), "Pike Books\n03/14/2026\nSubtotal 4.00\nTax 0.40\nTotal 4.40");
  writeFileSync(join(folder, "scan.tmp"), "half");
  const args = [join(ROOT, "bin/mazda.js"), "ingest", "--watch", folder, "--settle", "1", "--json"];
  // As on a network share, the system tells of no change.
  const deaf = join(cwd, "deaf.cjs");
  writeFileSync(
    deaf,
    `require("node:fs").watch = () => Object.assign(new (require("node:events"))(), { close() {} });
    require("node:module").syncBuiltinESMExports();`,
  );
  const env = { PATH: process.env.PATH, NODE_OPTIONS: `--require "${deaf}"` };
  const child = spawn(process.execPath, args, { cwd, env });
  onTestFinished(() => void child.kill());
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (seen[name] += text));
  const patience = { timeout: 40_000 };
  await expect.poll(() => seen.stderr, patience).toContain("No server");

  await serve(["--port", "0"]);
  writeFileSync(join(folder, "new.txt"), "Elm Cafe\n03/15/2026\nSubtotal 9.00\n");
  await sleep(100);
  appendFileSync(join(folder, "new.txt"), "Tax 0.72\nTotal 9.72");
  await expect.poll(() => seen.stdout.trim().split("\n").length, patience).toBe(2);
  child.kill("SIGTERM");
  expect((await once(child, "close"))[0]).toBe(0);
  const documents = seen.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).document);
  expect(documents.map(({ kind, fields }) => `${kind} ${fields.total_cents}`).sort()).toEqual([
    "receipt 440",
    "receipt 972",
  ]);
}, 90_000);
