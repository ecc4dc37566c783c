import { expect, test } from "vitest";
import { ask, MANAGER, useManager } from "../../../support/manager.ts";

const { server, model } = useManager();

test("a message is answered once, in shadow mode", async () => {
  const { reply } = await ask(server, "Hello?", { id: "m/1" });
  expect(reply).toMatchObject({ message_id: "m/1", text: "Noted.", delivery: "shadow", status: "stored" });
  await ask(server, "Hello again?", { id: "m/1" });
  expect((await server.get(`${MANAGER}/replies`)).items).toEqual([reply]);
  expect(model.calls).toHaveLength(1);
});
