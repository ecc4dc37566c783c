import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createApi } from "../../src/cli/api.ts";
import { ROOT } from "../../src/cli/local/build.ts";
import { getSettings } from "../../src/shared/documents/operations/books.ts";
import { getAgent } from "../../src/shared/loop/operations.ts";
import { getHealth } from "../../src/shared/work/operations.ts";
import { useMazda } from "./mazda.ts";

const { cwd, launch, json, serve } = useMazda();
const inData = (name: string) => join(cwd, "books", name);

test("a server has its folder and port to itself, and gives both back however it ends", async () => {
  const npmStart = ["npm", "--no-update-notifier", "--prefix", ROOT, "start", "--"];
  mkdirSync(inData("state"), { recursive: true, mode: 0o755 });
  const first = await serve(["--port", "0", "--data", "books"], { MAZDA_TOKEN: "" }, npmStart);
  const token = readFileSync(inData("token"), "utf8").trim();
  const api = createApi({ url: first.url.origin, token });
  expect(first.seen.stdout).toContain(token);
  expect(statSync(inData("token")).mode & 0o777).toBe(0o600);
  for (const name of ["state", "tmp"]) expect(statSync(inData(name)).mode & 0o777, name).toBe(0o700);
  await json(["settings", "--data", "books", "--currency", "eur"]);

  const [sameFolder, samePort] = await Promise.all([
    launch(["serve", "--port", "0", "--data", "books"]),
    launch(["serve", "--port", first.url.port, "--data", "other"]),
  ]);
  expect(sameFolder).toMatchObject({ code: 1, stderr: expect.stringContaining("Another server is already using") });
  expect(samePort).toMatchObject({ code: 1, stderr: expect.stringMatching(/is already in use.*npm start -- --port/) });

  expect(await first.stop("SIGTERM")).toMatchObject({ code: 0 });
  await expect(api.call(getHealth)).rejects.toThrow("No answer");

  writeFileSync(inData("crons.json"), JSON.stringify({ "0 8 * * *": "2020-01-01T00:00:00.000Z" }));
  const again = ["--port", first.url.port, "--data", "books"];
  const second = await serve(again);
  const lastStudy = async () => (await api.call(getAgent, { agent: "mazda" })).last_study;
  await expect.poll(lastStudy, { timeout: 60_000, message: "the missed night is made up" }).toBeTruthy();

  process.kill(JSON.parse(readFileSync(inData("server.json"), "utf8")).pid, "SIGKILL");
  await second.ended;
  expect((await launch(["settings", "--data", "books"])).stderr).toContain("No server is running");

  const third = await serve(again);
  expect(await api.call(getSettings)).toMatchObject({ currency: "EUR" });
  expect(await third.stop("SIGINT")).toMatchObject({ code: 0 });
});

test("the executor does not start without its token", async () => {
  const { code, stderr } = await launch(["executor", "--port", "0"]);
  expect(code).toBe(1);
  expect(stderr).toContain("MAZDA_EXECUTOR_TOKEN");
});
