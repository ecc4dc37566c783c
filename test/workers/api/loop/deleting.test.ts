import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { useMazda } from "../../../cli/mazda.ts";
import { concluded, newAgent, obedient } from "../../../support/experiments.ts";
import { startModel } from "../../../support/model.ts";
import { type Json, useServer, withClient } from "../../../support/server.ts";
import { borrowInstance } from "../../../support/spare.ts";

const model = await startModel(obedient);
const server = useServer({ variables: model.variables });
const mazda = useMazda({ inProcess: true });
afterAll(() => model.close());

const casesOf = async (path: string): Promise<Json[]> => (await server.get(`${path}/cases`)).items;

test("a deleted train case never comes back in the holdout, under any id or identity", async () => {
  const { path, add } = await newAgent(server);
  await add(["train", "hard", 1], ["holdout", "hard", 1]);
  const [seen, held] = await casesOf(path);
  expect((await server.call("POST", `${path}/case-deletions`, { ids: [seen.id, "none"] })).status).toBe(404);
  expect(await server.ok("POST", `${path}/case-deletions`, { ids: [seen.id, held.id] })).toEqual({
    deleted: 2,
    retired: 0,
  });
  expect(await casesOf(path)).toEqual([]);
  const again = { input: seen.input, expected: "right" };
  const cases = Array.from({ length: 12 }, (_, n) => ({ ...again, id: `again-${n}`, identity: `other-${n}` }));
  await server.ok("POST", `${path}/cases`, { cases });
  expect(new Set((await casesOf(path)).map(({ split }) => split))).toEqual(new Set(["train"]));
});

test("an input that was on train never reaches the holdout when a file's rows are numbered anew", async () => {
  const { path } = await newAgent(server);
  const seen = new Set<string>();
  for (const shift of [0, 1, 0, 30]) {
    const cases = Array.from({ length: 40 }, (_, n) => ({ id: `row-${n + shift}`, input: `item ${n}`, expected: "x" }));
    await server.ok("POST", `${path}/cases`, { cases });
    const stored = (await server.get(`${path}/cases?limit=100`)).items;
    for (const { split, input } of stored) if (split === "train") seen.add(input);
    const held = stored.flatMap(({ split, input }: Json) => (split === "holdout" ? input : []));
    expect(held.filter((input: string) => seen.has(input))).toEqual([]);
    if (shift < 30) expect(held).not.toEqual([]);
  }
});

test("deleting the cases that an edit lost gives it no proof and no try back", { timeout: 60_000 }, async () => {
  const { path, add, file } = await newAgent(server);
  await add(["train", "hard", 4], ["holdout", "hard", 10]);
  const lost = await add(["holdout", "easy", 4]);
  const edit = "Mend hard. Break easy.";
  const first = await concluded(server, await file(edit));
  expect(first.status).not.toBe("awaiting_approval");

  const refused = await server.call("DELETE", `${path}/cases/${lost[0]}`);
  expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining("retire_holdout")]);
  const { unproven } = (await server.get(path)).tries;
  const { retired } = await server.ok("POST", `${path}/case-deletions`, { ids: lost, retire_holdout: true });
  expect(retired).toBe(10);
  expect((await server.get(`/v1/proposals/${first.id}`)).status).toMatch(/superseded|rejected/);
  expect((await server.get(path)).tries.unproven).toBe(unproven);
  expect((await concluded(server, await file(edit))).status).toBe("inconclusive");
});

test("a deleted agent leaves only the audit, and its name starts afresh", { timeout: 60_000 }, async () => {
  const [{ name, path, add, file }, other] = [await newAgent(server), await newAgent(server)];
  await other.add(["train", "hard", 1]);
  await add(["train", "hard", 4], ["holdout", "hard", 12]);
  const cases = (await casesOf(path)).map(({ id, identity, input, expected }) => ({ id, identity, input, expected }));
  const proven = await concluded(server, await file("Mend hard."));
  await server.ok("DELETE", `${path}/cases/${cases[0]?.id}`);
  expect((await server.get(`/v1/proposals/${proven.id}`)).status).toBe("awaiting_approval");
  const run = await server.ok("POST", `${path}/runs`, { input: "hard item" });
  await file("Idle.");

  expect(await server.ok("DELETE", path)).toEqual({ name, status: "deleted" });
  await server.idle();
  for (const gone of [path, `/v1/proposals/${proven.id}`, `/v1/runs/${run.id}`]) {
    expect((await server.call("GET", gone)).status).toBe(404);
  }
  for (const list of ["jobs", "notices", "failures"]) expect((await server.get(`/v1/${list}`)).items).toEqual([]);
  expect(JSON.stringify(await server.get("/v1/audit?limit=1000"))).toContain("agent.deleted");
  expect(await casesOf(other.path)).toHaveLength(1);

  // It is right from the start, which the old agent's runs of the same cases would hide.
  const wrapper = { system_message: "Mend hard." };
  await server.ok("POST", "/v1/agents", { name, profile: { llm: "model", evaluation: "exact" }, wrapper });
  expect(await server.get(`${path}/wrapper`)).toMatchObject(wrapper);
  for (const list of ["cases", "runs", "proposals"]) expect((await server.get(`${path}/${list}`)).items).toEqual([]);
  await server.ok("POST", `${path}/cases`, { cases });
  expect((await concluded(server, await file("Idle."))).experiment.train.wins).toBe(0);
});

test("a built-in agent cannot be deleted", async () => {
  for (const name of ["mazda", "suzuki", "accounting-manager"]) {
    await server.ok("PATCH", `/v1/agents/${name}`, { settings: { concurrency: 2 } });
    expect((await server.call("DELETE", `/v1/agents/${name}`)).status).toBe(409);
  }
  expect((await server.call("DELETE", "/v1/agents/nobody")).status).toBe(404);
});

test("a backup holds nothing of a deleted agent, and remembers a deleted train case", { timeout: 60_000 }, async () => {
  const [gone, kept] = [await newAgent(server), await newAgent(server)];
  await gone.add(["train", "secret", 2]);
  await concluded(server, await gone.file("Mend secret."));
  await server.ok("POST", `${gone.path}/regressions`);
  await server.ok("POST", `${gone.path}/improve`);
  await server.idle();
  await server.ok("DELETE", gone.path);
  const [id] = await kept.add(["train", "hard", 1]);
  await server.ok("DELETE", `${kept.path}/cases/${id}`);

  const copy = withClient(await borrowInstance({ variables: model.variables }));
  onTestFinished(() => copy.close());
  const file = join(mazda.cwd, "all.tar.gz");
  for (const [verb, { url, token }] of [
    ["backup", server],
    ["restore", copy],
  ] as const) {
    expect(await mazda.run([verb, file], { MAZDA_URL: url, MAZDA_TOKEN: token })).toMatchObject({ code: 0 });
  }
  const held = gunzipSync(readFileSync(file)).toString();
  expect([held.includes("hard item"), held.includes("secret item"), held.includes(`/${gone.name}/`)]).toEqual([
    true,
    false,
    false,
  ]);
  expect((await copy.call("GET", gone.path)).status).toBe(404);
  const [other] = await kept.add(["holdout", "hard", 1]);
  await copy.ok("POST", `${kept.path}/cases`, { cases: [{ id, identity: other, input: "New", expected: "right" }] });
  expect((await copy.get(`${kept.path}/cases`)).items).toMatchObject([{ split: "train" }]);
});
