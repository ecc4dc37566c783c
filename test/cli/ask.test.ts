import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createApi } from "../../src/cli/api.ts";
import { ACCOUNTING_MANAGER } from "../../src/shared/agents/manager/contracts/mailbox.ts";
import { listActions, listChannels, listReplies, sendMessage } from "../../src/shared/agents/manager/operations.ts";
import { configureAgent, listRuns } from "../../src/shared/loop/operations.ts";
import { calling, resultsOf } from "../support/manager.ts";
import { startMattermost } from "../support/mattermost.ts";
import { startModel } from "../support/model.ts";
import { useMazda } from "./mazda.ts";

const { cwd, run, json, serve } = useMazda({ inProcess: true });
const MANAGER = { agent: ACCOUNTING_MANAGER };
const DATA = ["--data", "books"];
const read = (name) => readFileSync(join(cwd, "books", name), "utf8");
const FLAG = calling("flag_reconciliation_break", {
  entity: "default",
  gl_account: "Bank",
  expected: 900,
  actual: 700,
});

/** The next start then finds the minute's cron overdue, and polls at once. */
function missAMinute() {
  mkdirSync(join(cwd, "books"), { recursive: true });
  writeFileSync(join(cwd, "books", "crons.json"), JSON.stringify({ "* * * * *": new Date(Date.now() - 120_000) }));
}

function kill(server) {
  process.kill(JSON.parse(read("server.json")).pid, "SIGKILL");
  return server.ended;
}

test("a server that is killed in mid-reply, and in mid-post, answers once and files its suggestion once", async () => {
  const chat = await startMattermost();
  onTestFinished(chat.close);
  const bot = chat.user("books", "bot-token");
  const direct = chat.channel("D", "direct", [bot]);
  const midReply = Promise.withResolvers();
  const model = await startModel((asked) => (resultsOf(asked).length > 0 ? new Promise(midReply.resolve) : FLAG));
  onTestFinished(model.close);
  const mattermost = {
    MAZDA_MATTERMOST_URL: chat.url,
    MAZDA_MATTERMOST_TOKEN: "bot-token",
    MAZDA_MATTERMOST_USERS: "chair",
  };
  const variables = { ...model.variables, ...mattermost, MAZDA_EXECUTOR_URL: "" };
  missAMinute();
  const first = await serve(["--port", "0", ...DATA], variables);
  const api = createApi({ url: first.url.origin, token: read("token").trim() });
  await vi.waitUntil(async () => (await api.call(listChannels)).items.some((each) => each.polled_at), {
    timeout: 30_000,
  });
  expect((await json(["controls", "--mode", "live", ...DATA])).body).toMatchObject({ mode: "live", stopped: false });
  const message = { id: "m1", from: "treasurer", text: "Does the bank agree?" };
  await api.call(sendMessage, MANAGER, message);
  await midReply.promise;
  await kill(first);

  model.script = (asked) => (resultsOf(asked).length > 0 ? "It waits for your approval." : FLAG);
  const midPost = Promise.withResolvers();
  chat.pauses.push({ on: /^POST \/api\/v4\/posts/, until: () => new Promise(midPost.resolve) });
  const question = chat.say(direct, chat.user("chair"), "Does the bank agree?");
  missAMinute();
  const second = await serve(["--port", first.url.port, ...DATA], variables);
  await midPost.promise;
  await kill(second);

  await serve(["--port", first.url.port, ...DATA], variables);
  await api.idle();
  await api.call(sendMessage, MANAGER, message);
  await api.idle();
  expect(await api.list(listReplies, MANAGER)).toMatchObject([
    { message_id: `mattermost-${question.id}`, delivery: "sent" },
    { message_id: "m1", delivery: "sent" },
  ]);
  expect(chat.posts.filter((post) => post.user_id === bot.id)).toMatchObject([{ root_id: question.id }]);
  expect(await api.list(listRuns, MANAGER)).toHaveLength(2);
  expect(await api.list(listActions)).toHaveLength(1);

  expect(await run(["ask", "And", "now?", ...DATA])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^Suggested: Record a break of … in account Bank .* It waits for a person's approval\./,
    ),
  });
  await api.call(configureAgent, MANAGER, { profile: { provider: "anthropic" } });
  expect(await run(["ask", "Anyone?", ...DATA])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("No model is configured"),
  });
});
