import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createApi } from "../../../src/cli/api.ts";
import { useMazda } from "../../cli/mazda.ts";
import { concluded, failedGates, isBaseline, newAgent, obedient, until } from "../../support/experiments.ts";
import { type Asked, type Scripted, startModel } from "../../support/model.ts";
import { startServer, useServer } from "../../support/server.ts";

const scripts = new Map<string, (asked: Asked) => Scripted | Promise<Scripted>>();
const model = await startModel((asked) => (scripts.get(asked.system.match(/agent-\d+/)?.[0] ?? "") ?? obedient)(asked));
const variables = { ...model.variables, MAZDA_EXECUTOR_URL: "" };
const mazda = useMazda();
afterAll(() => model.close());

function dataFolder() {
  const data = mkdtempSync(join(tmpdir(), "mazda-"));
  onTestFinished(() => rmSync(data, { recursive: true, force: true }));
  return data;
}

describe.concurrent("with a model that fails", () => {
  const server = useServer({ variables });

  test("an outage makes the experiment wait, and changes neither its signs nor the calls that count", async () => {
    const [steady, shaky] = [await newAgent(server), await newAgent(server)];
    for (const agent of [steady, shaky])
      await agent.add(["train", "hard", 2], ["holdout", "hard", 9], ["holdout", "easy", 4]);
    let [answered, down] = [0, true];
    scripts.set(shaky.name, (asked) => {
      if (down && answered >= 11) return { status: 503 };
      answered++;
      return obedient(asked);
    });
    const id = await shaky.file("Mend hard.");
    const waiting = await until(server, id, ({ experiment }) => experiment.waiting);
    expect(waiting).toMatchObject({
      status: "testing",
      experiment: { losses: 0, waiting: { until: expect.any(String) } },
    });
    expect(waiting.experiment.waiting.reason).toContain("503");
    down = false;
    const { status, experiment } = await concluded(server, id);
    const undisturbed = await concluded(server, await steady.file("Mend hard."));
    expect(status).toBe("awaiting_approval");
    expect(experiment).toMatchObject({ signs: undisturbed.experiment.signs, waiting: null, set_aside: [] });
    // The nine that it won were run twice, to look for noise.
    expect(answered).toBe(2 * (15 + 9));
  });

  test("a long Retry-After is honoured, however many proposals were filed", async () => {
    const agent = await newAgent(server, { concurrency: 1 });
    await agent.add(["train", "hard", 2]);
    scripts.set(agent.name, () => ({ status: 429, headers: { "retry-after": "3600" } }));
    const ids = await Promise.all([..."abc"].map((letter) => agent.file(`Idle ${letter}.`)));
    for (const id of ids) {
      const { experiment } = await until(server, id, (proposal) => proposal.experiment.waiting);
      expect(Date.parse(experiment.waiting.until) - Date.now()).toBeGreaterThan(3_000_000);
    }
    expect(agent.own(model.calls)).toHaveLength(1);
    // The calls that were waiting their turn gave their money back.
    expect(await server.get(`${agent.path}/spend`)).toMatchObject({ calls: 1, reserved_microdollars: 0 });
  });

  test.for([
    [false, "awaiting_approval", []],
    [true, "rejected", ["regression"]],
  ] as const)("a case that always fails is set aside (critical: %s)", async ([critical, status, failed]) => {
    const agent = await newAgent(server);
    const [stuck] = await agent.add(
      ["holdout", "stuck", 1, { critical }],
      ["train", "hard", 2],
      ["holdout", "hard", 7],
    );
    scripts.set(agent.name, (asked) =>
      asked.user.includes("stuck") && !isBaseline(asked) ? { status: 500 } : obedient(asked),
    );
    const proposal = await concluded(server, await agent.file("Mend hard."));
    expect(proposal).toMatchObject({
      status,
      experiment: { wins: 7, losses: 0, ties: 0, set_aside: [{ subject: stuck, side: "candidate" }] },
    });
    expect(failedGates(proposal)).toEqual(failed);
  });

  test("no case is set aside while every call fails", async () => {
    const agent = await newAgent(server, { concurrency: 1 });
    await agent.add(["train", "hard", 2]);
    // It stays down until another case has been tried as a control.
    scripts.set(agent.name, (asked) => {
      const earlier = agent.own(model.calls).slice(0, -1);
      return new Set(earlier.map(({ user }) => user)).size > 1 ? obedient(asked) : { status: 401 };
    });
    const { experiment } = await concluded(server, await agent.file("Mend hard."));
    expect(experiment).toMatchObject({ train: { wins: 2 }, set_aside: [] });
  });
});

test("a server that is killed pays again only for the calls that were under way", async () => {
  const data = dataFolder();
  const start = () => mazda.serve(["--port", "0", "--data", data], { ...variables, MAZDA_TOKEN: "test-token" });
  let running = await start();
  const api = () => createApi({ url: running.url.origin, token: "test-token" });
  const ok = (method, path, body) => api().call({ route: `${method} ${path}` }, {}, body);
  const client = { get: (path) => ok("GET", path), ok };
  const agent = await newAgent(client);
  await agent.add(["train", "hard", 12], ["holdout", "hard", 36]);
  const { promise: midway, resolve } = Promise.withResolvers<void>();
  scripts.set(agent.name, (asked) =>
    agent.own(model.calls).length < 60 ? obedient(asked) : new Promise(() => resolve()),
  );
  const id = await agent.file("Mend hard.");
  await midway;
  process.kill(JSON.parse(readFileSync(join(data, "server.json"), "utf8")).pid, "SIGKILL");
  await running.ended;

  scripts.delete(agent.name);
  running = await start();
  expect(await concluded(client, id)).toMatchObject({ status: "awaiting_approval", experiment: { wins: 36 } });
  expect(agent.own(model.calls).length).toBeLessThanOrEqual(2 * 48 + 24);
  expect((await client.get(agent.path)).tries.unproven).toBe(0);
  await running.stop();
});

test("it waits for a model to be configured, and proof under one default model does not count under another", async () => {
  const data = dataFolder();
  let server = await startServer({ data, variables: { MAZDA_EXECUTOR_URL: "" } });
  onTestFinished(() => server.close());
  async function restart(MAZDA_MODEL: string) {
    await server.close();
    server = await startServer({ data, variables: { ...variables, MAZDA_MODEL } });
  }
  const agent = await newAgent(server, { repeats: false });
  await agent.add(["train", "hard", 2], ["holdout", "hard", 7]);
  const id = await agent.file("Mend hard.");
  const { experiment } = await until(server, id, (proposal) => proposal.experiment.waiting);
  expect(experiment.waiting).toEqual({ reason: expect.stringContaining("MAZDA_MODEL_URL"), until: null });
  await server.idle();

  await restart("first");
  expect((await concluded(server, id)).status).toBe("awaiting_approval");
  await restart("second");
  expect((await server.call("POST", `/v1/proposals/${id}/approve`)).status).toBe(409);
  await server.idle();
  const { items } = await server.get(`${agent.path}/proposals`);
  expect(items.map(({ status }) => status)).toEqual(["awaiting_approval", "rejected"]);
  expect(agent.own(model.calls).filter(({ body }) => body.model === "second")).toHaveLength(18);
  expect(items.map(({ experiment }) => experiment.try_spent)).toEqual([true, true]);
});
