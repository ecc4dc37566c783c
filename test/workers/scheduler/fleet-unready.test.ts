import { afterAll, expect, test } from "vitest";
import { startLetta } from "../../support/letta.ts";
import { useServer } from "../../support/server.ts";

const letta = await startLetta({ script: () => ({ text: "" }) });
const server = useServer({ variables: letta.variables });
afterAll(() => letta.close());

test("with no SDK, the page's Set it up is refused, and receipts are still read by the rules", async () => {
  expect(await (await server.send("/fleet")).text()).toMatch(/name="if_ready" value="true"/);
  const { status, body } = await server.call("POST", "/v1/fleet/setup", { if_ready: true });
  expect([status, body.detail]).toEqual([409, expect.stringContaining("every receipt would then wait")]);
  expect(letta.agents.size).toBe(0);
  expect((await server.get("/v1/agents/mazda")).profile.llm).toBe("rules");
});
