import { setTimeout as sleep } from "node:timers/promises";
import { createCanvas } from "@napi-rs/canvas";
import { expect, test } from "vitest";
import { useServer } from "../../../support/server.ts";

// Nothing listens on this port of the loopback address.
const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "http://127.0.0.1:9" } });
const home = async () => (await server.send("/")).text();

test("a dead executor shows as stopped, with an alert that stays until it is dismissed", async () => {
  const id = await server.upload(createCanvas(40, 40).toBuffer("image/png"));
  while ((await server.get(`/v1/documents/${id}`)).reason === null) await sleep(50);
  await server.fire("* * * * *");
  expect(await home()).toMatch(/Stopped.*The executor cannot be reached/s);
  expect(await home()).not.toMatch(/>(Reading|In line)</);

  const [notice] = (await server.get("/v1/notices")).items;
  expect(await (await server.send("/expenses")).text()).toContain(notice.title);
  await server.ok("POST", `/v1/notices/${encodeURIComponent(notice.id)}/dismiss`);
  expect(await home()).not.toContain(notice.title);
});
