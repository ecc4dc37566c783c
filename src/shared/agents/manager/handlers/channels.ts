import { type Handler, handlerFor } from "../../../core/handler.ts";
import { slicePage } from "../../../core/page.ts";
import { Refusal } from "../../../core/refusal.ts";
import { receiveMail } from "../channels/mail.ts";
import { channelStates } from "../channels/states.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/channels.ts";

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.listChannels, async (services, { query }) => slicePage(await channelStates(services), query)),
  handle(ops.receiveEmail, async (services, { read, query }) => {
    const raw = await read();
    if (raw.length === 0) throw new Refusal(422, "The file is empty. Send its bytes as the request's body.");
    return receiveMail(services, { raw, ...query });
  }),
];
