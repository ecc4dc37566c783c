import { afterAll, expect, test } from "vitest";
import { MANAGER, useManager } from "../../support/manager.ts";
import { startMattermost } from "../../support/mattermost.ts";
import type { Json } from "../../support/server.ts";

const chat = await startMattermost();
const direct = chat.channel("D", "direct", [chat.user("books", "bot-token")]);
const { server } = useManager(() => ({
  MAZDA_EXECUTOR_URL: "",
  MAZDA_MATTERMOST_URL: chat.url,
  MAZDA_MATTERMOST_TOKEN: "bot-token",
}));
afterAll(chat.close);

test("with nobody named the bot answers nobody, and the operator is told what to set", async () => {
  await server.ok("PATCH", `${MANAGER}/controls`, { mode: "live" });
  const visitor = chat.user("visitor");
  for (const text of ["Hello", "What did we spend?"]) {
    chat.say(direct, visitor, text);
    await server.fire("* * * * *");
    await server.idle();
  }
  expect((await server.get(`${MANAGER}/inbox`)).items).toEqual([]);
  expect(chat.requests).not.toContain("POST /api/v4/posts");
  const detail = expect.stringContaining("MAZDA_MATTERMOST_USERS");
  const { items } = await server.get("/v1/channels");
  expect(items.find(({ channel }: Json) => channel === "mattermost")).toMatchObject({
    state: "not_configured",
    detail,
  });
  expect((await server.get("/v1/notices")).items).toContainEqual(expect.objectContaining({ detail }));
});
