import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { CONFIGS } from "../../src/cli/local/build.ts";
import { ROOT, VERSION } from "../../src/cli/package.ts";

const top = mkdtempSync(join(tmpdir(), "mazda install "));
afterAll(() => rmSync(top, { recursive: true, force: true }));
const clone = join(top, "clone");
const tarball = join(clone, `mazda-${VERSION}.tgz`);
const gitUrl = `git+${pathToFileURL(ROOT)}`;

/** The user's own: the Node that ran npm, and nothing that npm, the launcher or vitest added. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|MAZDA_|INIT_CWD|NODE_(ENV|PATH|COMPILE))/.test(name)),
  ),
  // Named, so that nothing is fetched from the models' hub.
  MAZDA_OCR_MODELS:
    process.env.MAZDA_OCR_MODELS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mazda/ocr-models"),
  PATH: [
    dirname(process.env.npm_node_execpath ?? process.execPath),
    ...process.env.PATH.split(delimiter).filter((part) => !part.includes("node_modules")),
  ].join(delimiter),
};

function start(cwd: string, [program, ...args]: string[], more = {}) {
  const child = spawn(program, args, { cwd, env: { ...env, ...more } });
  const seen = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  return { child, seen, ended: once(child, "close").then(([code]) => ({ code, ...seen })) };
}

async function run(cwd: string, command: string[]) {
  const { code, stdout, stderr } = await start(cwd, command).ended;
  expect(code, `${command.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

async function listen(cwd: string, command: string[], more = {}) {
  const server = start(cwd, [...command, "--port", "0"], more);
  onTestFinished(() => void server.child.kill());
  const failed = server.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  while (!server.seen.stdout.includes("listening")) await Promise.race([once(server.child.stdout, "data"), failed]);
  return { ...server, url: server.seen.stdout.match(/http:\S+/)[0] };
}

const stamps = (folder: string) =>
  globSync(["**", "**/.*"], { cwd: folder }).map((path) => `${path} ${statSync(join(folder, path)).mtimeMs}`);

test("a fresh clone says what `npm pack` needs, and then packs only the product", async () => {
  console.log(`npm runs on Node ${await run(top, ["node", "--version"])}`);
  await run(top, ["git", "clone", "--quiet", ROOT, clone]);
  expect(await start(clone, ["npm", "pack"]).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Run `npm ci`"),
  });
  await run(clone, ["npm", "ci"]);
  await run(clone, ["npm", "pack"]);
  await run(top, ["tar", "xzf", tarball]);
  const files = globSync("package/**/*.*", { cwd: top });
  expect(files.filter((file) => /\.(tsx?|map|lock)$|cache|\/test\//.test(file) && !file.endsWith(".d.ts"))).toEqual([]);
  expect(files.filter((file) => readFileSync(join(top, file)).includes(top))).toEqual([]);
  // About 18 MB of it is ONNX Runtime.
  expect(statSync(tarball).size).toBeLessThan(25_000_000);
});

describe.each([
  { name: "the tarball, in a project", source: tarball, global: false },
  { name: "the tarball, globally", source: tarball, global: true },
  { name: "a git URL, in a project", source: gitUrl, global: false },
])("from $name", ({ name, source, global }) => {
  const cwd = join(top, name);
  const prefix = join(top, "prefix");
  const installed = global ? join(prefix, "lib/node_modules/mazda") : join(cwd, "node_modules/mazda");
  const mazda = global ? [join(prefix, "bin/mazda")] : ["npx", "--no", "--", "mazda"];
  let before: string[];

  test("it installs, with the runtime that is tested here", async () => {
    mkdirSync(cwd);
    await run(cwd, ["npm", "install", ...(global ? ["--global", "--prefix", prefix] : ["--prefix", cwd]), source]);
    before = stamps(installed);
    expect(await run(cwd, [...mazda, "--version"])).toBe(`${VERSION}\n`);
    const version = (root) => JSON.parse(readFileSync(join(root, "node_modules/workerd/package.json"), "utf8")).version;
    expect(version(global ? installed : cwd)).toBe(version(ROOT));
  });

  test("the demo runs", async () => {
    expect(await run(cwd, [...mazda, "demo"])).toContain(join(installed, "docs/guide/first-month.md"));
  });

  test("the server reads a picture and a PDF, shows them, answers over MCP, and stops on SIGTERM", async () => {
    const server = await listen(cwd, [...mazda, "serve"]);
    expect(server.seen.stderr).not.toContain("Building");
    const receipts = ["cafe-scan.png", "printer-invoice.pdf"].map((file) => join(installed, "examples/receipts", file));
    await run(cwd, [...mazda, "ingest", ...receipts]);
    expect(JSON.parse(await run(cwd, [...mazda, "expenses", "--json"])).items).toHaveLength(2);
    const headers = { authorization: `Bearer ${readFileSync(join(cwd, ".mazda/token"), "utf8").trim()}` };
    expect(await (await fetch(`${server.url}/expenses`, { headers })).text()).toContain("<table");

    expect(await run(cwd, [...mazda, "doctor"])).toMatch(/workerd .* runs.*PP-OCR read an example picture.*is up/s);

    const client = new Client({ name: "test", version: "0" });
    await client.connect(new StdioClientTransport({ command: mazda[0], args: [...mazda.slice(1), "mcp"], cwd, env }));
    expect((await client.listTools()).tools).toHaveLength(4);
    await client.close();

    server.child.kill("SIGTERM");
    // Its output ends only when the last process under it has.
    const { code } = await server.ended;
    await expect(fetch(`${server.url}/health`)).rejects.toThrow();
    // Otherwise the code is npx's own.
    if (global) expect(code).toBe(0);
  });

  test("the executor runs alone", async () => {
    const { url } = await listen(cwd, [...mazda, "executor"], { MAZDA_EXECUTOR_TOKEN: "hush" });
    expect((await fetch(url)).status).toBe(405);
  });

  test("a deploy can be rehearsed", async () => {
    expect((await run(cwd, [...mazda, "deploy", "--dry-run"])).match(/gzip/g)).toHaveLength(CONFIGS.length);
  });

  test("nothing was written into the package", () => {
    expect(stamps(installed)).toEqual(before);
  });
});
