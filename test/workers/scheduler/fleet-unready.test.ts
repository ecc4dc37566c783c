import { afterAll, expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { startLetta } from "../../support/letta.ts";
import { useServer } from "../../support/server.ts";

const letta = await startLetta({ script: () => ({ text: "" }) });
const server = useServer({ variables: letta.variables });
const mazda = useMazda({ inProcess: true });
afterAll(() => letta.close());

test("with no SDK, the page's Set it up is refused, and receipts are still read by the rules", async () => {
  expect(await (await server.send("/fleet")).text()).toMatch(/name="if_ready" value="true"/);
  const { status, body } = await server.call("POST", "/v1/fleet/setup", { if_ready: true });
  expect([status, body.detail]).toEqual([409, expect.stringContaining("every receipt would then wait")]);
  expect(letta.agents.size).toBe(0);
  expect((await server.get("/v1/agents/mazda")).profile.llm).toBe("rules");
});

test("with no SDK, the command is refused too, unless it is told to go on", async () => {
  const setUp = (...flags: string[]) =>
    mazda.run(["fleet", "setup", ...flags], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
  expect(await setUp()).toMatchObject({ code: 1, stderr: expect.stringContaining("--without-sdk") });
  expect(letta.agents.size).toBe(0);
  expect((await setUp("--without-sdk")).stdout).toContain("is not ready");
  expect((await server.get("/v1/agents/mazda")).profile.llm).toBe("letta");
});
