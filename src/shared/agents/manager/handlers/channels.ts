import { sentFile } from "../../../../../workers/api/upload.ts";
import { type Handler, handlerFor } from "../../../core/handler.ts";
import { slicePage } from "../../../core/page.ts";
import { receiveMail } from "../channels/mail.ts";
import { channelStates } from "../channels/states.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/channels.ts";

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.listChannels, async (services, { query }) => slicePage(await channelStates(services), query)),
  handle(ops.receiveEmail, async (services, { request, query }) => {
    const { bytes } = await sentFile(request);
    return await receiveMail(services, { raw: bytes, ...query });
  }),
];
