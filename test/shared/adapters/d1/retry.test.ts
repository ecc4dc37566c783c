import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { ReplyLost, retrying } from "../../../../src/shared/core/platform/retry.ts";
import { type Json, useServer } from "../../../support/server.ts";

const LOST = "D1_ERROR: Network connection lost.";

/** Every write fails the first time that it is sent. One that stores an upload named `reply-lost` is applied first. */
const dropping = (main: string) => `
  import { env } from "cloudflare:workers";
  export * from "./${main}";
  export { default } from "./${main}";
  const seen = new Set();
  const session = Object.getPrototypeOf(env.DB.withSession());
  const send = session._send;
  session._send = async function (...given) {
    const sent = JSON.stringify(given.slice(1, 3));
    if (!/^\\[+"(insert|update|delete)/.test(sent) || seen.has(sent)) return send.apply(this, given);
    seen.add(sent);
    if (sent.includes("reply-lost")) await send.apply(this, given);
    throw new Error("${LOST}");
  };`;

const server = useServer({
  rewire: (workers) =>
    workers.map((worker: Json) => {
      if (!worker.d1Databases?.DB) return worker;
      const { path } = worker.modules[0];
      const entry = { type: "ESModule", path: `${path}.dropping.js`, contents: dropping(basename(path)) };
      return { ...worker, modules: [entry, ...worker.modules] };
    }),
});

test("a receipt is posted once, though the upload's reply is lost and every other write fails at first", async () => {
  const body = readFileSync("examples/receipts/grocery.txt");
  const response = await server.send("/v1/documents?name=reply-lost.txt", { method: "POST", body });
  expect(response.status).toBe(202);
  await server.idle();
  expect((await server.get("/v1/documents")).items).toMatchObject([{ status: "posted" }]);
  expect((await server.get("/v1/expenses")).items).toHaveLength(1);
});

describe("a write", () => {
  /** D1, which meets the next batches with these faults, and a table of the test's own. */
  async function faulty(table: string, faults: { applied: boolean; message?: string }[]) {
    const real: Json = await server.miniflare.getD1Database("DB");
    await real.batch([
      real.prepare(`create table ${table} (n integer unique)`),
      real.prepare(`insert into ${table} values (0)`),
    ]);
    async function batch(statements: Json[]) {
      const fault = faults.shift();
      const results = (fault?.applied ?? true) ? await real.batch(statements) : null;
      if (fault) throw new Error(fault.message ?? LOST);
      return results;
    }
    const rows = async () => (await real.prepare(`select n from ${table} order by n`).raw()).flat();
    return { db: retrying({ prepare: (sql) => real.prepare(sql), batch } as Json), rows };
  }

  test("that never arrived is sent again, and gives its rows", async () => {
    const reset = "D1_ERROR: D1 DB reset because its code was updated.";
    const { db, rows } = await faulty("a", [{ applied: false }, { applied: false, message: reset }]);
    expect(await db.prepare("update a set n = n + ? returning n").bind(5).raw()).toEqual([[5]]);
    expect(await rows()).toEqual([5]);
  });

  test("whose reply was lost is not applied twice", async () => {
    const { db, rows } = await faulty("b", [{ applied: true }]);
    await db.prepare("update b set n = n + 1").run();
    expect(await rows()).toEqual([1]);
  });

  test("whose repeat collides with its own row has not failed", async () => {
    const { db, rows } = await faulty("c", [{ applied: true }]);
    await db.prepare("insert into c values (7)").run();
    expect(await rows()).toEqual([0, 7]);
  });

  test("whose rows were lost says so, and does not pass for one that matched nothing", async () => {
    const { db, rows } = await faulty("d", [{ applied: true }]);
    await expect(db.prepare("update d set n = 1 where n = 0 returning n").raw()).rejects.toThrow(ReplyLost);
    expect(await rows()).toEqual([1]);
  });

  test("is not sent again to an overloaded database, nor without end", async () => {
    const overloaded = await faulty("e", [{ applied: false, message: "D1_ERROR: D1 DB is overloaded." }]);
    await expect(overloaded.db.prepare("delete from e").run()).rejects.toThrow(/overloaded/);
    const down = await faulty("f", Array(20).fill({ applied: false }));
    await expect(down.db.prepare("delete from f").run()).rejects.toThrow(LOST);
    expect([await overloaded.rows(), await down.rows()]).toEqual([[0], [0]]);
  });
});
