import { expect, test } from "vitest";
import { useServer } from "../../support/server.ts";

const server = useServer();

test("a cron that fails says so", async () => {
  await expect(server.fire("1 2 3 4 5")).rejects.toThrow('"1 2 3 4 5" ended with: exception');
});

test("a caller on the port cannot fire a cron, even with the operator's token", async () => {
  const headers = { "mf-route-override": "mazda-trigger" };
  const reply = await server.send("/", { method: "POST", headers, body: "@reboot" });
  expect([reply.status, await reply.text()]).toEqual([404, ""]);
});
