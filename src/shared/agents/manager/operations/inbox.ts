import { z } from "zod";
import { EntityKey } from "../../../books/contracts/entities.ts";
import { operation, READERS } from "../../../core/operation.ts";
import { PageQuery, pageOf } from "../../../core/page.ts";
import { Controls } from "../../../loop/contracts/controls.ts";
import { AgentParam } from "../../../loop/operations.ts";
import { Letter, MAX_MESSAGE_CHARACTERS, Rating, Reply } from "../contracts/mailbox.ts";
import { NewRating } from "../ratings/rate.ts";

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

export const sendMessage = operation({
  route: "POST /v1/agents/{agent}/inbox",
  summary: "Send a manager a message; an id is handled once",
  roles: ["treasurer"],
  params: AgentParam,
  query: SelectedBooks,
  input: Message,
  output: Received,
  replies: { 202: "Stored, and to be answered" },
});

export const listMessages = operation({
  route: "GET /v1/agents/{agent}/inbox",
  summary: "A manager's messages, newest first, each with its reply",
  roles: READERS,
  params: AgentParam,
  query: ThreadQuery,
  output: pageOf(Exchange),
  replies: { 200: "A page of exchanges" },
});

export const getMessage = operation({
  route: "GET /v1/agents/{agent}/inbox/{id}",
  summary: "A message with its reply, or with what it waits for",
  roles: READERS,
  params: AgentParam.extend({ id: z.string() }),
  output: Exchange,
  replies: { 200: "The exchange" },
});

export const listReplies = operation({
  route: "GET /v1/agents/{agent}/replies",
  summary: "A manager's replies, that of the newest message first",
  roles: READERS,
  params: AgentParam,
  query: ThreadQuery,
  output: pageOf(Reply),
  replies: { 200: "A page of replies" },
});

export const getControls = operation({
  route: "GET /v1/agents/{agent}/controls",
  summary: "An agent's mode, kill switch and impact cap",
  roles: READERS,
  params: AgentParam,
  output: ControlsNow,
  replies: { 200: "The controls" },
});

export const changeControls = operation({
  route: "PATCH /v1/agents/{agent}/controls",
  summary: "Go live or back to shadow mode, throw the kill switch, or set the impact cap. It is audited",
  roles: [],
  params: AgentParam,
  input: Controls.partial(),
  output: ControlsNow,
  replies: { 200: "The controls" },
});

export const rateReply = operation({
  route: "POST /v1/agents/{agent}/replies/{message_id}/rating",
  summary: "Rate a reply, or change its rating. It makes a case",
  roles: [],
  params: z.object({ agent: z.string(), message_id: z.string() }),
  input: NewRating,
  output: Rating,
  replies: { 200: "The rating" },
});
