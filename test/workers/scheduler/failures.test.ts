import { expect, test } from "vitest";
import { receipt } from "../../support/receipts.ts";
import { type Json, useServer } from "../../support/server.ts";

const [MINUTE, NIGHT] = ["* * * * *", "0 8 * * *"];
const PATIENTLY = { timeout: 60_000, interval: 100 };
const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

const query = async (text: string): Promise<Json[]> =>
  (await (await server.miniflare.getD1Database("DB")).prepare(text).all()).results;
const failures = async (): Promise<Json[]> => (await server.get("/v1/failures")).items;
const retry = (id: string) => server.call("POST", `/v1/failures/${encodeURIComponent(id)}/retry`);

/** Makes D1 refuse some writes, until the function that it gives is called. */
async function refuse(write: string, when: string) {
  await query(`create trigger refusal before ${write} when ${when} begin select raise(abort, 'No room.'); end`);
  return () => query("drop trigger refusal");
}

/** Once a job has failed a first time, skips the backoff to its last attempt. */
async function exhaust(id: string, attempts = 4) {
  const hurry = `update jobs set attempts = ${attempts} where id = '${id}' and status = 'queued' and reason is not null returning id`;
  await expect.poll(() => query(hurry), PATIENTLY).toHaveLength(1);
  await server.ok("POST", `/v1/jobs/${id}/retry`);
  await server.idle();
}

async function mendedBy(mend: () => Promise<unknown>, expected: object) {
  const found = await failures();
  expect(found).toMatchObject([expected]);
  expect(await (await server.send("/settings/operations")).text()).toContain(encodeURIComponent(found[0].id));
  await mend();
  expect((await retry(found[0].id)).status).toBe(202);
  await server.idle();
  expect([await failures(), (await retry(found[0].id)).status]).toEqual([[], 404]);
}

const noRoom = expect.stringContaining("No room.");

test("a record that an object cannot copy to D1 is shown, and later ones pass it", async () => {
  const mend = await refuse("insert on audit", "instr(new.detail || new.subject, 'rchard')");
  await server.ok("POST", "/v1/vendors", { name: "Orchard Feed" });
  await server.ok("POST", "/v1/vendors", { name: "River Print" });
  await exhaust("outbox:books:default");
  const added = () => query("select 1 from audit where action = 'vendor.added'");
  expect(await added()).toHaveLength(1);
  await mendedBy(mend, { id: "job:outbox:books:default", reason: noRoom });
  expect(await added()).toHaveLength(2);
});

test("a review that cannot be made is set aside, and the others are made", async () => {
  const mend = await refuse("insert on reviews", "new.subject in (select id from documents where account = 'odd')");
  const odd = await server.upload(receipt({ cents: 1_000 }), "account=odd");
  const other = await server.upload(receipt({ cents: 2_000 }));
  await exhaust("trainer", 1);
  const reviewed = async (id: string) => (await server.call("GET", `/v1/runs/${id}/review`)).status;
  expect([await reviewed(odd), await reviewed(other)]).toEqual([404, 200]);
  await mendedBy(mend, { kind: "review", reason: noRoom });
  expect(await reviewed(odd)).toBe(200);
});

test("a document that cannot be read is shown, whichever books it is for", async () => {
  const text = receipt({ cents: 3_000 });
  const { id } = await server.ingest(text, "entity=shop");
  const files = await server.miniflare.getR2Bucket("FILES");
  const [{ sha256 }] = await query(`update documents set status = 'queued', lane = 'scans', attempts = 4,
    next_attempt_at = 0 where id = '${id}' returning sha256`);
  await files.delete(`files/${sha256}`);
  await server.fire(MINUTE);
  await server.idle();
  const reason = expect.stringContaining("missing from storage");
  await mendedBy(() => files.put(`files/${sha256}`, text), { id: `document:${id}`, reason });
  expect((await server.get(`/v1/documents/${id}`)).status).toBe("posted");
});

test("a notice that was given up is sent again", async () => {
  await server.ok("POST", "/v1/notices/test");
  await server.idle();
  const trial = "where id like 'trial%'";
  await query(`update notices set delivery = 'failed', delivery_reason = 'Gone.', attempts = 35 ${trial}`);
  await mendedBy(async () => {}, { kind: "notice", reason: "Gone." });
  await expect
    .poll(() => query(`select delivery, attempts from notices ${trial}`), PATIENTLY)
    .toEqual([{ delivery: "not_configured", attempts: 1 }]);
});

test("a step of a cron that fails stops none after it, and is a notice until it succeeds", async () => {
  const steps = async () => (await server.get("/v1/notices")).items.filter(({ id }: Json) => id.startsWith("step:"));
  const mend = await refuse("insert on cron_firings", "true");
  await expect(server.fire(NIGHT)).rejects.toThrow();
  await server.idle();
  expect(await steps()).toMatchObject([{ title: "The nightly work could not record its firing", detail: noRoom }]);
  expect((await server.call("GET", "/v1/audits/references")).status).toBe(200);
  await mend();
  await server.fire(NIGHT);
  expect(await steps()).toEqual([]);
  await server.idle();
});
