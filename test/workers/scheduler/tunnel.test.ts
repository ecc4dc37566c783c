import { afterAll, expect, test, vi } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { MAX_ATTEMPTS } from "../../../src/shared/work/contracts/lease.ts";
import { drawReceipt } from "../../support/pictures.ts";
import { useServer } from "../../support/server.ts";
import { SERVICE_TOKEN, startTunnel } from "../../support/tunnel.ts";

const executor = await startExecutor({ port: 0, token: "t", hold_ms: 50_000 });
const tunnel = await startTunnel(executor.url);
afterAll(() => Promise.all([tunnel.close(), executor.close()]));
const server = useServer({
  variables: {
    MAZDA_EXECUTOR_URL: tunnel.url,
    MAZDA_EXECUTOR_TOKEN: "t",
    MAZDA_TUNNEL_CLIENT_ID: SERVICE_TOKEN.client_id,
    MAZDA_TUNNEL_CLIENT_SECRET: SERVICE_TOKEN.client_secret,
  },
});

const OUTAGE = [
  ["tunnel_down", /1033/],
  ["origin_down", /HTTP 502/],
  ["redirect", /redirects/],
  ["access", /Access turned/],
  ["slow", /HTTP 524/],
  ["sign_in_page", /something else/],
  ["dropped", /cannot be reached/],
] as const;

async function notice() {
  await server.fire("* * * * *");
  return (await server.get("/v1/notices")).items.find(({ title }) => title.includes("for the executor"));
}

test("pictures wait through every fault of the Tunnel, and each is read once when it is back", async () => {
  expect(OUTAGE.length).toBeGreaterThan(MAX_ATTEMPTS);
  tunnel.down = "tunnel_down";
  const ids = [];
  for (const [entity, paper] of Object.entries({ first: "white", second: "#f4f4f4" })) {
    ids.push(await server.upload(await drawReceipt({ paper }), `entity=${entity}`));
  }
  const scans = await server.miniflare.getQueueProducer("SCANS");
  /** Delivers them again and again, as a queue may, so that no backoff is waited out. */
  const all = (state) =>
    vi.waitFor(
      async () => {
        for (const id of ids) await scans.send(id);
        const documents = await Promise.all(ids.map((id) => server.get(`/v1/documents/${id}`)));
        expect(documents).toMatchObject([state, state]);
      },
      { timeout: 90_000, interval: 200 },
    );

  for (const [fault, reason] of OUTAGE) {
    tunnel.down = fault;
    await all({ reason: expect.stringMatching(reason) });
    expect(await notice()).toMatchObject({ kind: "outage", detail: expect.stringMatching(reason) });
  }

  // The executor reads both, and its answers are lost on the way back.
  Object.assign(tunnel, { down: null, spoil: Array(10_000).fill("cut_short") });
  await all({ reason: expect.stringMatching(/cut short/) });
  tunnel.spoil = [];
  await all({ status: "posted" });

  await server.idle();
  expect(tunnel.delivered.filter(({ status }) => status === 200)).toHaveLength(2);
  expect((await server.get("/v1/agents/mazda/runs")).items).toHaveLength(2);
  for (const entity of ["first", "second"]) {
    expect((await server.get(`/v1/expenses?entity=${entity}`)).items).toHaveLength(1);
  }
  expect(await notice()).toBeUndefined();
}, 180_000);
