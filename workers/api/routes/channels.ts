import { z } from "@hono/zod-openapi";
import { receiveMail } from "../../../src/shared/agents/manager/channels/mail.ts";
import { channelStates } from "../../../src/shared/agents/manager/channels/states.ts";
import { ChannelState, MailReceipt } from "../../../src/shared/agents/manager/contracts/channels.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { jsonReply, refusals, router } from "../router.ts";
import { sentFile } from "../upload.ts";

const Envelope = z.object({
  from: z.string().max(320).optional().describe("The envelope's sender; otherwise the From header"),
  to: z.string().max(320).optional().describe("The mailbox; needed only where there are several"),
  vouched: z.stringbool().optional().describe("You answer for its sender, so it needs no result from Cloudflare"),
});

export const channels = router();

channels.openapi(
  {
    method: "get",
    path: "/v1/channels",
    summary: "The state of each way to reach a manager",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(ChannelState), "Every channel"), ...refusals },
  },
  async (c) => c.json(slicePage(await channelStates(c.var.services), c.req.valid("query")), 200),
);

channels.openapi(
  {
    method: "post",
    path: "/v1/channels/email",
    summary: "Take in an e-mail, as if Cloudflare had delivered it",
    request: { query: Envelope },
    requestBody: {
      description: "The raw message, up to 25 MB",
      content: { "message/rfc822": { schema: { type: "string", format: "binary" } } },
    },
    responses: { 202: jsonReply(MailReceipt, "What became of it"), ...refusals },
  },
  async (c) => {
    const { bytes } = await sentFile(c.req.raw);
    return c.json(await receiveMail(c.var.services, { raw: bytes, ...c.req.valid("query") }), 202);
  },
);
