import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "../../src/cli/api.ts";
import { calling, MANAGER, resultsOf } from "../support/manager.ts";
import { startModel } from "../support/model.ts";
import { useMazda } from "./mazda.ts";

const { cwd, run, json, serve } = useMazda();
const DATA = ["--data", "books"];
const read = (name) => readFileSync(join(cwd, "books", name), "utf8");
const FLAG = calling("flag_reconciliation_break", {
  entity: "default",
  gl_account: "Bank",
  expected: 900,
  actual: 700,
});

test("a server that is killed in mid-reply answers once, and files its suggestion once", async () => {
  const midReply = Promise.withResolvers();
  const model = await startModel((asked) => (resultsOf(asked).length > 0 ? new Promise(midReply.resolve) : FLAG));
  onTestFinished(model.close);
  const variables = { ...model.variables, MAZDA_EXECUTOR_URL: "" };
  const first = await serve(["--port", "0", ...DATA], variables);
  const api = createApi({ url: first.url.origin, token: read("token").trim() });
  expect((await json(["controls", "--mode", "live", ...DATA])).body).toMatchObject({ mode: "live", stopped: false });
  const message = { id: "m1", from: "treasurer", text: "Does the bank agree?" };
  await api.post(`${MANAGER}/inbox`, message);
  await midReply.promise;
  process.kill(JSON.parse(read("server.json")).pid, "SIGKILL");
  await first.ended;

  model.script = (asked) => (resultsOf(asked).length > 0 ? "It waits for your approval." : FLAG);
  await serve(["--port", first.url.port, ...DATA], variables);
  await api.idle();
  await api.post(`${MANAGER}/inbox`, message);
  await api.idle();
  expect(await api.list(`${MANAGER}/replies`)).toMatchObject([{ message_id: "m1", delivery: "sent" }]);
  expect(await api.list(`${MANAGER}/runs`)).toHaveLength(1);
  expect(await api.list("/v1/actions")).toHaveLength(1);

  expect(await run(["ask", "And", "now?", ...DATA])).toMatchObject({
    code: 0,
    stdout: "It waits for your approval.\n",
  });
  await api.patch(MANAGER, { profile: { provider: "anthropic" } });
  expect(await run(["ask", "Anyone?", ...DATA])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("No model is configured"),
  });
});
