import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createCanvas } from "@napi-rs/canvas";
import { afterAll, expect, test } from "vitest";
import { useServer } from "../../../support/server.ts";

const executor = createServer((_, response) => response.writeHead(502).end());
await once(executor.listen(0, "127.0.0.1"), "listening");
afterAll(() => void executor.close());
const server = useServer({
  variables: { MAZDA_EXECUTOR_URL: `http://127.0.0.1:${(executor.address() as AddressInfo).port}` },
});
const home = async () => (await server.send("/")).text();

test("a dead executor shows as stopped, with an alert that stays until it is dismissed", async () => {
  const id = await server.upload(createCanvas(40, 40).toBuffer("image/png"));
  while ((await server.get(`/v1/documents/${id}`)).reason === null) await sleep(50);
  await server.fire("* * * * *");
  expect(await home()).toMatch(/Stopped.*The executor is not working/s);
  expect(await home()).not.toMatch(/>(Reading|In line)</);

  const [notice] = (await server.get("/v1/notices")).items;
  expect(await (await server.send("/expenses")).text()).toContain(notice.title);
  await server.ok("POST", `/v1/notices/${encodeURIComponent(notice.id)}/dismiss`);
  expect(await home()).not.toContain(notice.title);
});

test("the automation switch shows on Home for as long as it is off", async () => {
  for (const automation of [false, true]) {
    await server.ok("PATCH", "/v1/agents/mazda", { settings: { automation } });
    expect((await home()).includes("Automation is off")).toBe(!automation);
  }
});
