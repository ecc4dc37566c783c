import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { startCrons } from "../../src/cli/crons.ts";
import { readNote } from "../../src/cli/data-folder.ts";
import { startServer, withClient } from "../support/server.ts";

const PATIENT = { timeout: 60_000, interval: 100 };
const FULL = { status: 507, body: { detail: expect.stringContaining("disk is full") } };
const EXPENSE = { date: "2025-03-01", amount_cents: 500, description: "Stamps" };
const receiptOf = (total: number) => `Elm Cafe\n2025-03-14\nSoup ${total}.00\nTOTAL ${total}.00\n`;

const folder = mkdtempSync(join(tmpdir(), "mazda-disk-"));
const isMounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=24m", "tmpfs", folder]).status === 0;
let child: ChildProcess | undefined;

async function stop() {
  if (child?.exitCode === null && child.kill()) await once(child, "exit");
}

afterAll(async () => {
  await stop();
  if (isMounted) spawnSync("umount", ["-l", folder]);
  rmSync(folder, { recursive: true, force: true });
});

test("writes are refused while the disk is said to be full, and reads go on", async () => {
  let room = 0;
  const LOCAL_DISK = () => Response.json(room);
  const server = await startServer({
    variables: { MAZDA_EXECUTOR_URL: "" },
    rewire: (workers) => workers.map((each) => ({ ...each, serviceBindings: { ...each.serviceBindings, LOCAL_DISK } })),
  });
  try {
    expect(await server.call("POST", "/v1/expenses", EXPENSE)).toMatchObject(FULL);
    expect((await server.get("/v1/expenses")).items).toEqual([]);
    room = 1_000;
    await expect(server.upload(receiptOf(3).padEnd(2_000))).rejects.toThrow("507");
    expect((await server.ingest(receiptOf(3))).status).toBe("posted");
  } finally {
    await server.close();
  }
});

test("the crons go on when their times cannot be saved", () => {
  const start = () => startCrons({ crons: ["* * * * *"], fire: async () => {} }, join(folder, "missing"))();
  expect(start).not.toThrow();
});

test.skipIf(!isMounted)(
  "a full disk loses nothing, even over a restart (skipped where no tmpfs can be mounted)",
  async () => {
    const [data, filler, token] = [join(folder, "data"), join(folder, "filler"), "t".repeat(32)];
    const log = openSync(join(folder, "log"), "a");
    const fill = () => expect(() => appendFileSync(filler, Buffer.alloc(30_000_000))).toThrow("ENOSPC");
    async function serve() {
      const env = { ...process.env, MAZDA_TOKEN: token };
      child = spawn(process.execPath, ["bin/mazda.js", "serve", "--port", "0", "--data", data], {
        env,
        stdio: ["ignore", log, log],
      });
      await expect.poll(() => readNote(data, "server.json"), PATIENT).toBeDefined();
      return withClient({ ...JSON.parse(readNote(data, "server.json")), token });
    }

    let server = await serve();
    await server.ingest(receiptOf(1));
    const ids = await Promise.all([2, 3, 4].map((total) => server.upload(receiptOf(total))));
    fill();
    await expect
      .poll(() => server.call("POST", "/v1/entities", { key: "other", name: "Other" }), PATIENT)
      .toMatchObject(FULL);
    expect((await server.get("/v1/documents")).items).toHaveLength(4);

    await stop();
    fill();
    server = await serve();
    expect(await server.call("POST", "/v1/expenses", EXPENSE)).toMatchObject(FULL);
    expect((await server.get("/v1/expenses")).items[0]).toMatchObject({ currency: "USD", date: "2025-03-14" });

    rmSync(filler);
    await server.ingest(receiptOf(5));
    for (const id of ids) expect((await server.get(`/v1/documents/${id}`)).status).toBe("posted");
    const { items } = await server.get("/v1/expenses");
    expect(items.map(({ amount_cents }) => amount_cents).sort()).toEqual([100, 200, 300, 400, 500]);
  },
  120_000,
);
