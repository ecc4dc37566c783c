import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { Letter, MAX_MESSAGE_CHARACTERS, Reply } from "../../../src/shared/agents/manager/contracts/mailbox.ts";
import { changeControls } from "../../../src/shared/agents/manager/controls.ts";
import { isManager } from "../../../src/shared/agents/manager/roles.ts";
import { EntityKey } from "../../../src/shared/books/contracts/entities.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { Controls } from "../../../src/shared/loop/contracts/controls.ts";
import { type Api, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";

export const inbox = router();

const Label = z.string().min(1).max(320);
const Message = z.object({
  id: z.union([Label, z.int()]).describe("Sent again, it is not answered again"),
  from: Label,
  text: z.string().trim().min(1).max(MAX_MESSAGE_CHARACTERS),
  thread: Label.optional().describe("Messages that share it are one conversation; its own id unless given"),
});
const SelectedBooks = z.object({
  entity: EntityKey.optional().describe("The books to answer from. Unless given, its thread's, or those that it names"),
});
const Received = z.object({ id: z.string(), duplicate: z.boolean().describe("Whether the id had been seen") });
const Exchange = z.object({ message: Letter, reply: Reply.nullable() }).meta({ id: "Exchange" });
const ThreadQuery = PageQuery.extend({ thread: Label.optional() });
const ControlsNow = z.object({ ...Controls.shape, impact_today_cents: z.int() });

/** The name of the manager that the path names. */
export async function managerOf(c: Context<Api>): Promise<string> {
  const { name, profile } = (await runtimeOf(c)).package;
  if (isManager(profile)) return name;
  throw new Refusal(409, `${name} has no mailbox. An agent has one when its profile's evaluation is "figures".`);
}

inbox.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/inbox",
    summary: "Send a manager a message; an id is handled once",
    request: { params: AgentParam, query: SelectedBooks, body: jsonBody(Message) },
    responses: { 202: jsonReply(Received, "Stored, and to be answered"), ...refusals },
  },
  async (c) => {
    const { id: given, from, text, thread } = c.req.valid("json");
    const id = String(given);
    const letter = { agent: await managerOf(c), id, from, text, thread: thread ?? id, ...c.req.valid("query") };
    const fresh = await c.var.services.mailboxes.receive({ ...letter, origin: { channel: "inbox" } });
    return c.json({ id, duplicate: !fresh }, 202);
  },
);

inbox.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/inbox",
    summary: "A manager's messages, newest first, each with its reply",
    request: { params: AgentParam, query: ThreadQuery },
    responses: { 200: jsonReply(pageOf(Exchange), "A page of exchanges"), ...refusals },
  },
  async (c) => c.json(await c.var.services.mailboxes.list(await managerOf(c), c.req.valid("query")), 200),
);

inbox.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/inbox/{id}",
    summary: "A message with its reply, or with what it waits for",
    request: { params: AgentParam.extend({ id: z.string() }) },
    responses: { 200: jsonReply(Exchange, "The exchange"), ...refusals },
  },
  async (c) => {
    const address = { agent: await managerOf(c), id: c.req.valid("param").id };
    const exchange = await c.var.services.mailboxes.get(address);
    if (!exchange) throw new Refusal(404, `${address.agent} has no message ${address.id}.`);
    return c.json(exchange, 200);
  },
);

inbox.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/replies",
    summary: "A manager's replies, that of the newest message first",
    request: { params: AgentParam, query: ThreadQuery },
    responses: { 200: jsonReply(pageOf(Reply), "A page of replies"), ...refusals },
  },
  async (c) => {
    const page = await c.var.services.mailboxes.list(await managerOf(c), { ...c.req.valid("query"), answered: true });
    return c.json({ ...page, items: page.items.flatMap(({ reply }) => reply ?? []) }, 200);
  },
);

inbox.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/controls",
    summary: "An agent's mode, kill switch and impact cap",
    request: { params: AgentParam },
    responses: { 200: jsonReply(ControlsNow, "The controls"), ...refusals },
  },
  async (c) => c.json(await (await runtimeOf(c)).persistence.state.controls(), 200),
);

inbox.openapi(
  {
    method: "patch",
    path: "/v1/agents/{agent}/controls",
    summary: "Go live or back to shadow mode, throw the kill switch, or set the impact cap. It is audited",
    request: { params: AgentParam, body: jsonBody(Controls.partial()) },
    responses: { 200: jsonReply(ControlsNow, "The controls"), ...refusals },
  },
  async (c) => {
    const { package: agent, persistence } = await runtimeOf(c);
    await changeControls(c.var.services, agent.name, c.req.valid("json"), c.var.actor);
    return c.json(await persistence.state.controls(), 200);
  },
);
