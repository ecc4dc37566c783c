import { globSync, readFileSync } from "node:fs";
import PostalMime from "postal-mime";
import { afterAll, describe, expect, test, vi } from "vitest";
import { MANAGER, plainReply, useManager } from "../../support/manager.ts";
import { startMattermost } from "../../support/mattermost.ts";
import { RECEIPT_ROWS, writePdf } from "../../support/pictures.ts";
import type { Json } from "../../support/server.ts";

const [BOOKS, TREASURER] = ["books@example.org", "treasurer@example.org"];
const chat = await startMattermost();
const bot = chat.user("books", "bot-token");
const [treasurer, chair, visitor, auditor] = ["treasurer", "chair", "visitor", "auditor"].map((name) =>
  chat.user(name),
);
const robot = chat.user("robot", "robot-token");
const finance = chat.channel("O", "finance", [bot]);
const direct = chat.channel("D", "direct", [bot]);

const { server, model } = useManager(
  () => ({
    MAZDA_EXECUTOR_URL: "",
    MAZDA_MATTERMOST_URL: `${chat.url}/`,
    MAZDA_MATTERMOST_TOKEN: "bot-token, it-manager = robot-token",
    MAZDA_MATTERMOST_USERS: `@Treasurer, chair, robot, books, ~finance, ${auditor.id}`,
    MAZDA_EMAIL_ADDRESS: BOOKS,
    MAZDA_EMAIL_SENDERS: `The Treasurer <Treasurer@example.org>, ${BOOKS}`,
  }),
  // Without its local outbox, mail goes to the binding that it has on Cloudflare.
  {
    openHandlers: true,
    rewire: (workers) =>
      workers.map(({ serviceBindings: { LOCAL_MAIL: _, ...serviceBindings } = {}, ...worker }) => ({
        ...worker,
        serviceBindings,
      })),
  },
);
afterAll(chat.close);

const setMode = (mode: string) => server.ok("PATCH", `${MANAGER}/controls`, { mode });
const inbox = async (): Promise<Json[]> => (await server.get(`${MANAGER}/inbox?limit=1000`)).items.reverse();
const stateOf = async (name: string) =>
  (await server.get("/v1/channels")).items.find(({ channel }: Json) => channel === name);
const answers = (root: Json) => chat.posts.filter((post) => post.user_id === bot.id && post.root_id === root.id);

/** Fires the minute's cron, and gives the texts that it brought in. */
async function poll() {
  const before = (await inbox()).length;
  await server.fire("* * * * *");
  await server.idle();
  return (await inbox()).slice(before).map(({ message }) => message.text);
}

/** Fires the cron, sees a job wait for this reason, and ends its wait. */
async function pollThrough(reason: RegExp) {
  await server.fire("* * * * *");
  const job = await vi.waitUntil(
    async () => (await server.get("/v1/jobs?status=queued")).items.find((one: Json) => reason.test(one.reason)),
    { timeout: 30_000 },
  );
  await server.call("POST", `/v1/jobs/${encodeURIComponent(job.id)}/retry`);
  await server.idle();
}

describe("Mattermost", () => {
  const old = chat.say(finance, treasurer, "@books an old question");
  chat.say(direct, treasurer, "an old direct message");

  test("the first start answers no old post, nor one that is edited later", async () => {
    expect(await stateOf("mattermost")).toMatchObject({ state: "starting" });
    expect(await poll()).toEqual([]);
    chat.edit(old, "@books an old question, edited");
    chat.say(finance, chair, "a remark in its thread", { root_id: old.id });
    expect(await poll()).toEqual([]);
    expect(await stateOf("mattermost")).toMatchObject({ state: "ready" });
  });

  test("in shadow mode a reply is stored, and nothing is posted", async () => {
    chat.say(direct, treasurer, "Anything new?");
    expect(await poll()).toEqual(["Anything new?"]);
    expect((await inbox()).at(-1).reply).toMatchObject({ text: plainReply("Noted."), delivery: "shadow" });
    expect(chat.requests).not.toContain("POST /api/v4/posts");
  });

  test("when live it answers once, in the thread, alerts nobody and never answers itself", async () => {
    await setMode("live");
    model.script = () => "@books says hello to @channel, @ALL and @here. [[none]]";
    const asked = chat.say(finance, treasurer, "What now, @BOOKS.", { root_id: old.id });
    expect(await poll()).toEqual([asked.message]);
    chat.edit(asked, "What now, @books?");
    expect(await poll()).toEqual([]);
    expect(answers(old).map(({ message }) => message)).toEqual([
      plainReply("@books says hello to @\u200bchannel, @\u200bALL and @\u200bhere."),
    ]);
    expect((await inbox()).at(-1).reply.delivery).toBe("sent");
    model.script = () => "Noted. [[none]]";
  });

  test("whoever sends a file is told that it was not filed", async () => {
    const asked = chat.say(direct, treasurer, "", { file_ids: ["receipt"] });
    await poll();
    expect(answers(asked)).toMatchObject([{ message: expect.stringContaining("Not filed: what was attached") }]);
  });

  test("only a mention by a person who is allowed is a question", async () => {
    for (const text of ["@bookshop", "@books.keeper", "me@books", "`@books`", "books"]) chat.say(finance, chair, text);
    chat.say(finance, visitor, "@books not allowed");
    chat.say(finance, robot, "@books a bot");
    chat.say(finance, chair, "@books a webhook", { props: { from_webhook: "true" } });
    chat.say(finance, chair, "@books a header", { type: "system_header_change" });
    chat.say(finance, chair, "@books deleted", { delete_at: 1 });
    expect(await poll()).toEqual([]);
  });

  test("a listed name or id that somebody else takes as their username gives them no right to ask", async () => {
    for (const name of ["treasurer", auditor.id]) chat.say(finance, chat.user(name), "@books in another's name");
    chat.say(finance, auditor, "@books listed by id");
    expect(await poll()).toEqual(["@books listed by id"]);
  });

  test("a question in a channel that is not named is answered once, to its asker alone", async () => {
    const [square, own] = [chat.channel("O", "town-square", [visitor]), chat.channel("D", "own", [bot, auditor])];
    chat.invite(square, visitor, bot);
    chat.say(square, auditor, "@books what did we spend?");
    chat.faults.push({ on: /^POST \/api\/v4\/posts/, status: 504, after: true });
    await pollThrough(/HTTP 504/);
    const said = (room: Json) => chat.posts.filter((post) => post.user_id === bot.id && post.channel_id === room.id);
    expect([said(square), said(own)]).toMatchObject([[], [{ message: expect.stringContaining("Noted.") }]]);
  });

  test("a channel's history is skipped when it joins, but a new direct message is answered", async () => {
    const board = chat.channel("P", "board", []);
    chat.say(board, chair, "@books before it joined");
    chat.invite(board, chair, bot);
    chat.say(board, chair, "@books welcome");
    chat.say(chat.channel("D", "new", [bot]), chair, "a first message");
    expect(await poll()).toEqual(["a first message", "@books welcome"]);
  });

  test("after downtime it misses no post, even at a page's edge or behind a purged one", async () => {
    const chatter = (count: number) => Array.from({ length: count }, () => chat.say(finance, chair, "chatter")).at(-1);
    chat.say(finance, chair, "@books first");
    chat.say(finance, chair, "@books in the same millisecond", { create_at: chatter(199).create_at });
    chatter(250);
    chat.say(finance, chair, "@books last");
    expect(await poll()).toEqual(["@books first", "@books in the same millisecond", "@books last"]);

    const purged = chatter(1);
    await poll();
    chat.posts.splice(chat.posts.indexOf(purged), 1);
    chat.say(finance, chair, "@books after the purge");
    expect(await poll()).toEqual(["@books after the purge"]);
  });

  test.each([
    ["seconds", () => ({ "x-ratelimit-reset": "30" })],
    ["a time", () => ({ "x-ratelimit-reset": String(chat.now() / 1_000 + 30) })],
    ["absent", () => ({})],
  ])("a 429 whose Reset is %s delays a question and does not lose it", async (_, headers) => {
    const asked = chat.say(direct, treasurer, "Are you there?");
    chat.faults.push({ on: /users\/ids/, status: 429, headers: headers() });
    await pollThrough(/slow down/);
    expect(answers(asked)).toHaveLength(1);
  });

  test("a long reply is split, and a post that timed out after it was made is not made again", async () => {
    const long = "word ".repeat(5_000).trim();
    model.script = () => `${long} [[none]]`;
    const asked = chat.say(direct, treasurer, "Tell me everything.");
    chat.faults.push({ on: /^POST \/api\/v4\/posts/, status: 504, after: true });
    await pollThrough(/HTTP 504/);
    const parts = answers(asked).map(({ message }) => message);
    expect([parts.length, parts.join(" ")]).toEqual([2, plainReply(long)]);
    model.script = () => "Noted. [[none]]";
  });

  test("the kill switch stops a reply whose thread is being read, and it goes out once afterwards", async () => {
    const stop = (stopped: boolean) => server.ok("PATCH", `${MANAGER}/controls`, { stopped });
    const asked = chat.say(direct, treasurer, "Still there?");
    chat.pauses.push({ on: /thread/, until: () => stop(true) });
    await poll();
    const posted = answers(asked).length;
    await stop(false).then(server.idle);
    expect([posted, answers(asked).length]).toEqual([0, 1]);
  });

  test("a channel that fails blocks no other, and is caught up later", async () => {
    chat.say(finance, chair, "@books behind the fault");
    chat.say(direct, treasurer, "beside the fault");
    chat.faults.push({ on: new RegExp(finance.id), status: 500 });
    expect(await poll()).toEqual(["beside the fault"]);
    expect(await stateOf("mattermost")).toMatchObject({ state: "failing", detail: expect.stringMatching(/^finance/) });
    expect(await poll()).toEqual(["@books behind the fault"]);
  });

  test.each([
    [401, /MAZDA_MATTERMOST_TOKEN/],
    [302, /redirects/],
  ])("HTTP %i raises a notice, which closes when it ends", async (status, cause) => {
    const open = async () =>
      (await server.get("/v1/notices")).items.filter(({ id }: Json) => /^mattermost:acc/.test(id));
    chat.faults.push({ on: /users\/me/, status, headers: { location: `${chat.url}/elsewhere` } });
    await poll();
    expect(await open()).toMatchObject([{ detail: expect.stringMatching(cause) }]);
    await poll();
    expect(await open()).toEqual([]);
    expect(chat.requests).not.toContain("GET /elsewhere");
  });

  test("a second role answers as its own bot, once it exists", async () => {
    const { items } = await server.get("/v1/channels");
    expect(items).toContainEqual(expect.objectContaining({ detail: "There is no manager called it-manager." }));
    const profile = { llm: "model", evaluation: "figures" };
    await server.ok("POST", "/v1/agents", { name: "it-manager", profile, wrapper: { system_message: "You run IT." } });
    await server.ok("PATCH", "/v1/agents/it-manager/controls", { mode: "live" });
    await poll();
    const asked = chat.say(chat.channel("D", "it", [robot]), chair, "Is the printer up?");
    expect(await poll()).toEqual([]);
    expect(chat.posts.filter((post) => post.root_id === asked.id)).toMatchObject([{ user_id: robot.id }]);
  });
});

describe("e-mail", () => {
  const part = (headers: string, bytes: Uint8Array | string) =>
    `--b\r\n${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(bytes).toString("base64")}\r\n`;
  const file = (name: string, bytes: Uint8Array | string) =>
    part(`Content-Type: application/pdf\r\nContent-Disposition: attachment; filename="${name}"`, bytes);

  function mail(id: string, text: string, headers: Json = {}, ...parts: string[]) {
    const passed = { "Authentication-Results": "mx.cloudflare.net; dmarc=pass header.from=example.org" };
    const all = {
      ...passed,
      From: TREASURER,
      To: BOOKS,
      Subject: "Spending",
      "Message-ID": `<${id}@example.org>`,
      ...headers,
    };
    const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
    const body = [part("Content-Type: text/plain; charset=utf-8", text), ...parts].join("");
    return `${head.join("")}Content-Type: multipart/mixed; boundary=b\r\n\r\n${body}--b--\r\n`;
  }

  /** Through the Worker's own `email` handler. Gives the reason of a rejection. */
  async function arrive(body: string, from = TREASURER, to = BOOKS) {
    const query = new URLSearchParams({ from, to });
    const response = await fetch(`${server.url}/cdn-cgi/local/email?${query}`, { method: "POST", body });
    const said = await response.text();
    await server.idle();
    return response.ok ? null : said;
  }

  async function post(body: string) {
    const receipt: Json = await (await server.send("/v1/channels/email", { method: "POST", body })).json();
    await server.idle();
    return receipt;
  }

  async function outbox() {
    const folder = /a file in (.+)outbox\.$/.exec((await stateOf("email")).detail)?.[1];
    return Promise.all(globSync(`${folder}/tmp/**/*.eml`).map((path) => PostalMime.parse(readFileSync(path))));
  }

  test("in shadow mode attachments are filed, a logo is not, a bad one loses nothing, and no mail goes out", async () => {
    await setMode("shadow");
    const logo = part("Content-Type: image/png\r\nContent-Disposition: inline", "a small picture");
    const files = [file("torn.pdf", "%PDF-1.7 torn"), file("empty.pdf", ""), logo];
    const pdf = file("receipt.pdf", await writePdf({ rows: RECEIPT_ROWS }));
    expect(await arrive(mail("one", "Is this one in?\n\nSent from my iPhone", {}, ...files, pdf))).toBeNull();
    expect((await server.get("/v1/documents")).items).toMatchObject([
      { name: "torn.pdf", status: "failed" },
      { name: "receipt.pdf", status: "posted" },
    ]);
    expect(JSON.stringify(await server.get("/v1/notices"))).toContain("empty.pdf");
    const { message, reply } = (await inbox()).at(-1);
    expect(message.text).toMatch(/^Subject: Spending\n\nIs this one in\?\n\n\[Attached/);
    expect(reply.delivery).toBe("shadow");
    expect(await outbox()).toEqual([]);
  });

  test("when live a mail is answered once, in its thread, and to its sender alone", async () => {
    await setMode("live");
    model.script = () => "Café: nothing new. [[none]]";
    const second = mail("two", "And now?\n> Noted.", {
      References: "<one@example.org>",
      "Reply-To": "other@example.net",
      Subject: "=?utf-8?Q?Re:_Caf=C3=A9=0D=0ABcc:_other@example.net?=",
    });
    await arrive(second);
    await post(second);
    const [earlier, later] = (await inbox()).slice(-2);
    expect([later.message.thread, later.reply.delivery]).toEqual([earlier.message.thread, "sent"]);
    await expect.poll(outbox).toHaveLength(1);
    const [sent] = await outbox();
    expect(sent).toMatchObject({
      from: { address: BOOKS },
      to: [{ address: TREASURER }],
      subject: "Re: Café Bcc: other@example.net",
      inReplyTo: "<two@example.org>",
      references: "<one@example.org> <two@example.org>",
      headers: expect.arrayContaining([expect.objectContaining({ key: "auto-submitted", value: "auto-replied" })]),
    });
    expect([sent?.text?.trim(), sent?.bcc]).toEqual([plainReply("Café: nothing new."), undefined]);
  });

  test("attachments alone, an auto-reply and our own mail get no answer, and others are rejected", async () => {
    const before = (await inbox()).length;
    const only = await post(mail("a", "", {}, file("again.pdf", await writePdf({ rows: RECEIPT_ROWS }))));
    expect(only).toMatchObject({ message_id: null, document_ids: [expect.any(String)] });
    expect(await arrive(mail("b", "I am away.", { "Auto-Submitted": "auto-replied" }))).toBeNull();
    expect(await arrive(mail("c", "Hello?", { From: BOOKS }), BOOKS)).toBeNull();
    expect(await arrive(mail("d", "Hello?"), "other@example.net")).toMatch(/only from the senders/);
    expect(await arrive(mail("e", "Hello?", { From: "other@example.net" }))).toMatch(/only from the senders/);
    expect(await arrive(mail("f", "Hello?"), TREASURER, "nobody@example.org")).toMatch(/no mailbox/);
    const failed = { "Authentication-Results": "mx.cloudflare.net; dmarc=fail" };
    expect(await arrive(mail("g", "Hello?", failed))).toMatch(/DMARC/);
    expect(await inbox()).toHaveLength(before);
  });

  test("a mail with no result from Cloudflare is taken only from an operator who vouches for it", async () => {
    const bare = mail("bare", "", {}, file("bare.txt", "A note.")).replace(/^Authentication-Results.*\r\n/, "");
    const handIn = async (query: string, body = bare) =>
      (await server.send(`/v1/channels/email${query}`, { method: "POST", body })).status;
    expect(await arrive(bare)).toMatch(/did not report/);
    expect([await handIn(""), await handIn("?vouched=false")]).toEqual([403, 403]);
    expect(JSON.stringify(await server.get("/v1/documents"))).not.toContain("bare.txt");
    expect(await handIn("?vouched=true", bare.replace(TREASURER, "other@example.net"))).toBe(403);
    expect(await handIn("?vouched=true")).toBe(202);
    await server.idle();
  });

  test("a mail that may have gone out before a crash is not sent again", async () => {
    const { id, agent } = (await inbox()).at(-1).message;
    const db = await server.miniflare.getD1Database("DB");
    const crashed = "update letters set reply = json_set(reply, '$.status', 'sending') where agent = ? and id = ?";
    await db.prepare(crashed).bind(agent, id).run();
    await post(mail("two", "And now?"));
    expect((await inbox()).at(-1).reply).toMatchObject({ status: "failed", reason: expect.stringMatching(/may have/) });
    expect(await outbox()).toHaveLength(1);
  });
});
