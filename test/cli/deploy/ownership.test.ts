import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { workersApi } from "../../../src/cli/deploy/api.ts";
import { attachDomain, workerConflicts } from "../../../src/cli/deploy/ownership.ts";
import { startCloudflare } from "../../support/cloudflare.ts";
import type { Json } from "../../support/server.ts";
import { useMazda } from "../mazda.ts";

const cloudflare = await startCloudflare();
const { workers, hostnames } = cloudflare;
const mazda = useMazda();
afterAll(cloudflare.close);

const DOMAIN = "books.example.org";
const withBindings = (...bindings: object[]) => ({ metadata: { bindings }, secrets: {} });

beforeEach(() => {
  hostnames.clear();
  workers.clear();
  // As release 0.1.0 deployed it.
  workers.set("mazda-api", withBindings({ name: "BOOKS", class_name: "Books" }));
});

function api() {
  for (const name of ["CLOUDFLARE_API_BASE_URL", "CLOUDFLARE_ACCOUNT_ID"]) vi.stubEnv(name, cloudflare.variables[name]);
  return workersApi({ run: async () => JSON.stringify({ token: "stand-in" }) } as Json);
}

test("with no terminal, a deploy that would replace a DNS record and another's Worker changes nothing", async () => {
  hostnames.set(DOMAIN, "dns");
  workers.set("mazda-judge", withBindings({ name: "CARS" }));
  const variables = { MAZDA_TOKEN: "operator", MAZDA_DOMAIN: "Books.example.org", XDG_CONFIG_HOME: mazda.cwd };
  const { code, stderr } = await mazda.run(["deploy"], { ...cloudflare.variables, ...variables });
  expect(stderr).toMatch(/Nothing was deployed.*--replace mazda-judge.*DNS record.*--replace books.example.org/s);
  expect([code, cloudflare.changes, cloudflare.strays, hostnames.get(DOMAIN)]).toEqual([1, [], [], "dns"]);
});

test.for([
  ["a DNS record", DOMAIN, "dns"],
  ["another Worker's domain", DOMAIN, "website"],
  ["the api's other domain", "old.example.org", "mazda-api"],
])("%s is replaced only when it is named", async ([, hostname, owner]) => {
  hostnames.set(hostname, owner);
  await expect(attachDomain(await api(), DOMAIN, ["mazda-api"])).rejects.toThrow(`--replace ${hostname}`);
  expect([...hostnames]).toEqual([[hostname, owner]]);
  await attachDomain(await api(), DOMAIN, [hostname]);
  expect([...hostnames]).toEqual([[DOMAIN, "mazda-api"]]);
});

test("a record that appears after the look is not replaced either", async () => {
  const real = await api();
  const racing: typeof real = (...asked) => real(...asked).finally(() => hostnames.set(DOMAIN, "dns"));
  await expect(attachDomain(racing, DOMAIN, [])).rejects.toThrow("409");
  expect(workers.get("mazda-api").domains).toBeUndefined();
});

test("Mazda's own domain and Workers, and names that are free, need no asking", async () => {
  hostnames.set(DOMAIN, "mazda-api");
  await attachDomain(await api(), DOMAIN, []);
  for (const name of ["mazda-api", "mazda-judge"]) expect(await workerConflicts(await api(), name)).toEqual([]);
});
