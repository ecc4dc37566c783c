import { z } from "zod";
import { operation, READERS } from "../../../core/operation.ts";
import { PageQuery, pageOf } from "../../../core/page.ts";
import { ChannelState, MailReceipt } from "../contracts/channels.ts";

const Envelope = z.object({
  from: z.string().max(320).optional().describe("The envelope's sender; otherwise the From header"),
  to: z.string().max(320).optional().describe("The mailbox; needed only where there are several"),
  vouched: z.stringbool().optional().describe("You answer for its sender, so it needs no result from Cloudflare"),
});

export const listChannels = operation({
  route: "GET /v1/channels",
  summary: "The state of each way to reach a manager",
  roles: READERS,
  query: PageQuery,
  output: pageOf(ChannelState),
  replies: { 200: "Every channel" },
});

export const receiveEmail = operation({
  route: "POST /v1/channels/email",
  summary: "Take in an e-mail, as if Cloudflare had delivered it",
  roles: [],
  query: Envelope,
  body: {
    description: "The raw message, up to 25 MB",
    content: { "message/rfc822": { schema: { type: "string", format: "binary" } } },
  },
  output: MailReceipt,
  replies: { 202: "What became of it" },
});
