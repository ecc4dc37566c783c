import { readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { startReceiver } from "../../support/receiver.ts";
import { type Server, useServer } from "../../support/server.ts";

const [MINUTE, NIGHT] = ["* * * * *", "0 8 * * *"];
const SECRET = `whsec_${btoa("thirty-two bytes of test secret!")}`;
const PATIENTLY = { timeout: 60_000 };
const receiver = await startReceiver();
const model = await startModel(() => "YES");
afterAll(() => [receiver, model].forEach((service) => void service.close()));
const mazda = useMazda({ inProcess: true });

const envOf = (server: Server) => ({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const database = (server: Server) => server.miniflare.getD1Database("DB");
const open = async (server: Server, id: string) =>
  (await server.get("/v1/notices")).items.find((notice) => notice.id.startsWith(id));

async function onceFired(server: Server, cron: string, id: string) {
  await server.fire(cron);
  await server.idle();
  return open(server, id);
}

describe("with a receiver", () => {
  const notify = {
    MAZDA_NOTIFY_URL: receiver.url,
    MAZDA_NOTIFY_SECRET: SECRET,
    MAZDA_PUBLIC_URL: "https://books.example",
  };
  const server = useServer({ variables: { ...notify, ...model.variables, MAZDA_EXECUTOR_URL: "" } });
  beforeEach(() => void receiver.received.splice(0));

  test("held documents are one signed message, which stays dismissed until another comes and closes itself", async () => {
    const hold = async (cents: number) => (await server.ingest(receipt({ cents, total: 99_999 }))).id;
    const ids = [await hold(2_000)];
    await onceFired(server, MINUTE, "documents");
    const [{ body, headers }] = receiver.received;
    expect(new Webhook(SECRET).verify(body, headers)).toMatchObject({
      text: expect.stringContaining(`https://books.example/documents/${ids[0]}`),
      notice: { kind: "held" },
    });
    ids.push(await hold(3_000));
    expect(await onceFired(server, MINUTE, "documents")).toMatchObject({
      title: "2 documents need a person",
      delivery: { status: "sent" },
    });
    expect(receiver.received).toHaveLength(1);

    expect((await mazda.run(["notices", "--dismiss", "documents"], envOf(server))).code).toBe(0);
    expect(await onceFired(server, MINUTE, "documents")).toBeUndefined();
    ids.push(await hold(4_000));
    expect(await onceFired(server, MINUTE, "documents")).toBeDefined();
    expect(receiver.received).toHaveLength(2);

    await server.ok("POST", `/v1/documents/${ids.pop()}/void`, { reason: "Not ours." });
    for (const id of ids) await server.ok("POST", `/v1/documents/${id}/correction`, {});
    expect(await onceFired(server, MINUTE, "documents")).toBeUndefined();
    expect((await server.call("POST", "/v1/notices/nothing/dismiss")).status).toBe(404);
  });

  test("a refused message is sent again under its id, never to a redirect, and is not pending meanwhile", async () => {
    receiver.answers.push([429, { "retry-after": "3" }], [307, { location: `${receiver.url}/elsewhere` }]);
    await server.ok("POST", "/v1/notices/test");
    await server.idle();
    expect((await open(server, "trial")).delivery.status).toBe("owed");
    await server.fire(MINUTE);
    await expect
      .poll(async () => (await open(server, "trial")).delivery, PATIENTLY)
      .toMatchObject({ status: "sent", attempts: 3 });
    const [first, second] = receiver.received;
    expect(second.at - first.at).toBeGreaterThan(2_400);
    expect(new Set(receiver.received.map(({ path, headers }) => path + headers["webhook-id"])).size).toBe(1);
  });

  test("the digest follows the night's work, once a day, with spend and missed crons", async () => {
    const profile = { llm: "model", evaluation: "exact" };
    await server.ok("POST", "/v1/agents", { name: "helper", profile, wrapper: { system_message: "Agree." } });
    await server.ok("POST", "/v1/agents/helper/cases", { cases: [{ id: "a", input: "Well?", expected: "YES" }] });
    await server.ingest(receipt({ cents: 5_000, total: 99_999 }));
    await server.fire(MINUTE);
    await (await database(server)).exec("update cron_firings set last_at = last_at - 600000, missed = 0");
    await server.fire(MINUTE);

    const { detail, raised_at } = await onceFired(server, NIGHT, "digest");
    expect(detail).toMatch(
      /Waiting: 1 held document\.\n.*\nSpent so far today: helper .* calls?\.\n.*\nMissed crons: 9 minute sweeps/,
    );
    expect((await server.get("/v1/agents/helper/regressions")).items[0].finished_at <= raised_at).toBe(true);
    await onceFired(server, NIGHT, "digest");
    expect(receiver.received.filter(({ body }) => JSON.parse(body).notice.kind === "digest")).toHaveLength(1);

    await (await database(server)).exec(`update cron_firings set last_at = last_at - 1e8 where cron = '${NIGHT}'`);
    expect(await onceFired(server, MINUTE, "cron:nightly")).toBeDefined();
  });

  test("a receiver that never answers holds up no document and no job", async () => {
    receiver.answers.push(null);
    await server.ok("POST", "/v1/notices/test");
    const id = await server.upload(receipt({ cents: 6_000 }));
    await server.ok("POST", "/v1/audits/references");
    await expect.poll(async () => (await server.get(`/v1/documents/${id}`)).status, PATIENTLY).toBe("posted");
    await expect.poll(async () => (await server.get("/v1/jobs")).items, PATIENTLY).toEqual([]);
    expect((await open(server, "trial")).delivery).toEqual({ status: "owed", attempts: 1, reason: null });
  });
});

describe("with no receiver", () => {
  const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

  test("the command says that notices go nowhere", async () => {
    const { code, stderr } = await mazda.run(["notices", "--test"], envOf(server));
    expect([code, stderr]).toEqual([1, expect.stringContaining("MAZDA_NOTIFY_URL is not set")]);
  });

  test("a job that gave up is a notice until it is retried", async () => {
    await (await database(server)).exec(
      `insert into jobs (id, kind, payload, status, reason, attempts, next_attempt_at) values ('improve:mazda', 'improve', '{"agent":"mazda"}', 'failed', 'The disk was full.', 5, 0)`,
    );
    expect((await onceFired(server, MINUTE, "job:")).detail).toContain("The disk was full.");
    expect((await server.get("/v1/jobs?status=failed")).items).toMatchObject([{ id: "improve:mazda" }]);
    expect((await mazda.run(["jobs", "--retry", "improve:mazda"], envOf(server))).code).toBe(0);
    await server.idle();
    expect([await open(server, "job:"), (await server.get("/v1/jobs")).items]).toEqual([undefined, []]);
    expect((await server.call("POST", "/v1/jobs/improve:mazda/retry")).status).toBe(404);
  });

  test("a picture that waits for the executor is a notice", async () => {
    await server.ingest(readFileSync("test/fixtures/sideways-receipt.heic"));
    expect(await onceFired(server, MINUTE, "executor")).toMatchObject({
      kind: "outage",
      delivery: { status: "not_configured" },
    });
  });

  test("a lost file is a notice until it is uploaded again", async () => {
    await server.ingest(receipt());
    const files = await server.miniflare.getR2Bucket("FILES");
    for (const { key, size } of (await files.list()).objects) if (size === receipt().length) await files.delete(key);
    expect((await onceFired(server, NIGHT, "references")).title).toContain("1 supporting document is missing");
    await server.ingest(receipt());
    expect(await onceFired(server, NIGHT, "references")).toBeUndefined();
  });
});
