import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describePlan, pinned, planOf, readConfigs } from "../../../src/cli/deploy/plan.ts";
import { isRead, missingFaults, READS, valueFaults } from "../../../src/cli/deploy/settings.ts";

const configs = readConfigs();
const VPC = { MAZDA_VPC_SERVICE_ID: "0a1b2c3d-0000-4000-8000-000000000000" };
const byName = (variables, pick) =>
  Object.fromEntries(planOf(configs, variables).workers.map((worker) => [worker.name, pick(worker)]));

test("each Worker comes after those that it is bound to, however the configs are listed", () => {
  const order = (list) => planOf(list, {}).workers.map((worker) => worker.name);
  expect(order(configs)).toEqual(["mazda-objects", "mazda-reader", "mazda-judge", "mazda-scheduler", "mazda-api"]);
  expect(order(configs.toReversed()).slice(0, 3)).toEqual(["mazda-reader", "mazda-objects", "mazda-judge"]);
  const bound = (name, service) => ({ name, services: [{ binding: "X", service }] });
  expect(() => order([bound("a", "b"), bound("b", "a")])).toThrow(/cycle/);
});

test("the resources are those that the configs name, each once", () => {
  const more = { name: "more", queues: { consumers: [{ queue: "new", dead_letter_queue: "dead" }] } };
  const { databases, buckets, queues } = planOf([...configs, more], {});
  expect([databases, buckets]).toEqual([[{ name: "mazda", migrated_by: "mazda-api" }], ["mazda-files"]]);
  expect(queues).toEqual(expect.arrayContaining(["mazda-intake", "mazda-notices", "new", "dead"]));
  expect(new Set(queues).size).toBe(queues.length);
  const ids = configs.flatMap((config) => pinned(config, new Map([["mazda", "id"]])).d1_databases ?? []);
  expect(ids.map((each) => each.database_id)).toEqual(["id", "id", "id"]);
});

test("a secret goes only to the Workers that read it, and is in no config and no plan", () => {
  const names = ["MAZDA_TOKEN", "MAZDA_MODEL_KEY", "MAZDA_NOTIFY_SECRET", "MAZDA_LETTA_TOKEN"];
  const variables = Object.fromEntries(names.map((name) => [name, "hush"]));
  expect(byName(variables, (worker) => Object.keys(worker.secrets))).toEqual({
    "mazda-objects": [],
    "mazda-judge": [],
    "mazda-reader": [],
    "mazda-scheduler": ["MAZDA_MODEL_KEY", "MAZDA_NOTIFY_SECRET"],
    "mazda-api": ["MAZDA_TOKEN", "MAZDA_MODEL_KEY"],
  });
  const described = describePlan(planOf(configs, variables)).join("\n");
  expect(described).toMatch(/Not sent.*\n +MAZDA_LETTA_TOKEN/);
  expect(described + JSON.stringify(byName(variables, (worker) => worker.config))).not.toContain("hush");
});

test("every variable that a Worker reads is declared as one that a deploy sends", () => {
  // Only the executor connects to Letta.
  const sources = globSync("src/shared/**/*.ts", { exclude: ["src/shared/fleet/letta/index.ts"] }).map((file) =>
    readFileSync(file, "utf8"),
  );
  const declared = [...sources.join("\n").matchAll(/^ +(MAZDA_\w+)\?: string;/gm)].map((match) => match[1]);
  expect(declared).toEqual(expect.arrayContaining(["MAZDA_TOKEN", "MAZDA_NOTIFY_URL"]));
  expect(declared.filter((name) => !isRead(name))).toEqual([]);
});

test("a domain closes workers.dev, and the VPC binding goes where the executor is called", () => {
  const planned = byName({ ...VPC, MAZDA_DOMAIN: "books.example.org" }, (worker) => worker);
  expect(planned["mazda-api"].config.routes).toBeUndefined();
  expect(planned["mazda-scheduler"].secrets.MAZDA_PUBLIC_URL).toBe("https://books.example.org");
  const workers = Object.values(planned);
  expect(workers.filter(({ config }) => config.workers_dev !== false || config.preview_urls !== false)).toEqual([]);
  expect(workers.filter(({ config }) => config.vpc_services).map(({ name }) => name)).toEqual([
    "mazda-scheduler",
    "mazda-api",
  ]);
});

test.for([
  [{ MAZDA_EXECUTOR_URL: "http://localhost:8788" }, /names this machine/],
  [{ MAZDA_MODEL_URL: "http://127.0.0.1:8080/v1", ...VPC }, /names this machine/],
  [{ MAZDA_EXECUTOR_URL: "http://host.example.org" }, /in the clear/],
  [{ MAZDA_EXECUTOR_URL: "host.example.org" }, /begins https/],
  [{ MAZDA_EXECUTOR_URL: "https://host.example.org", MAZDA_DOMAIN: "host.example.org" }, /own hostname/],
  [{ MAZDA_DOMAIN: "https://books.example.org" }, /bare hostname/],
  [{ MAZDA_VPC_SERVICE_ID: "executor" }, /vpc service list/],
  [{ MAZDA_TOKEN: "x".repeat(6_000) }, /5 KB/],
])("a value that could not work once deployed is refused (%#)", ([variables, fault]) => {
  expect(valueFaults(variables)).toEqual([expect.stringMatching(fault)]);
});

const ADDRESSES = [...new Set(Object.values(READS).flat())].filter((name) => name.endsWith("_URL"));

test.for([
  ...["203.0.113.7", "10.0.0.5:8443", "0x7f.1", "2130706433", "0300.0250.0.1", "203.0.113.7.", "１０.0.0.1", "0"],
  ...["[2001:db8::1]", "[::ffff:10.0.0.1]", "LOCALHOST.", "api.localhost", "ollama", "nas.local", "box.home.arpa"],
  ...["host.docker.internal", "chat.lan.", "books.example.org@10.0.0.1"],
])("no address may be at %s, and the refusal says what to use", (host) => {
  expect(ADDRESSES).toContain("MAZDA_MODEL_URL");
  for (const name of ADDRESSES) {
    expect(valueFaults({ [name]: `https://${host}/v1` })).toEqual([expect.stringMatching(/Use a public hostname/)]);
  }
  expect(valueFaults({ MAZDA_DOMAIN: host })).toHaveLength(1);
});

test("a public name is taken, whatever it begins with, but only over https", () => {
  for (const host of ["10.example.org", "localhost.example.org", "local.example.org:8443"]) {
    expect(valueFaults({ MAZDA_MODEL_URL: `https://${host}/v1` })).toEqual([]);
    expect(valueFaults({ MAZDA_MODEL_URL: `http://${host}/v1` })).toEqual([expect.stringMatching(/in the clear/)]);
  }
});

test("a VPC service may be reached at a private address", () => {
  expect(valueFaults({ ...VPC, MAZDA_EXECUTOR_URL: "http://localhost:8788" })).toEqual([]);
});

test("secrets that are deployed need not be given again, but a domain must", () => {
  expect(missingFaults({}, [])).toEqual([expect.stringMatching(/^Set MAZDA_TOKEN/)]);
  expect(missingFaults({}, ["MAZDA_TOKEN"])).toEqual([]);
  expect(missingFaults({ MAZDA_TUNNEL_CLIENT_ID: "id" }, ["MAZDA_TOKEN", "MAZDA_DOMAIN"])).toEqual([
    "MAZDA_TUNNEL_CLIENT_ID needs MAZDA_TUNNEL_CLIENT_SECRET too.",
    expect.stringMatching(/last deploy had MAZDA_DOMAIN/),
  ]);
});

test("only a deploy with an e-mail address asks for the binding, and a later one cannot drop it unawares", () => {
  const bound = (variables) => planOf(configs, variables).workers.flatMap(({ config }) => config.send_email ?? []);
  expect([bound({}), bound({ MAZDA_EMAIL_ADDRESS: "books@example.net" })]).toEqual([[], [{ name: "EMAIL" }]]);
  expect(missingFaults({}, ["MAZDA_TOKEN", "MAZDA_EMAIL_ADDRESS"])).toEqual([
    expect.stringMatching(/last deploy had MAZDA_EMAIL_ADDRESS/),
  ]);
});
