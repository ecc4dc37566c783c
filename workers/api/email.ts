import { receiveMail } from "../../src/shared/agents/manager/channels/mail/receive.ts";
import { createApp, type Env } from "../../src/shared/app.ts";
import { rethrowForLog } from "../../src/shared/core/platform/log.ts";
import { isRefusal } from "../../src/shared/core/refusal.ts";
import { leaveRoom, SMALL_BYTES, takeRoom } from "./room.ts";

/** A rejection is final, so only a refusal is one. Any other error is thrown, and the delivery fails. */
export async function email(message: ForwardableEmailMessage, env: Env): Promise<void> {
  if (message.rawSize > SMALL_BYTES) await takeRoom(message, message.rawSize);
  try {
    const raw = await new Response(message.raw).bytes();
    await receiveMail(createApp(env), { raw, from: message.from, to: message.to });
  } catch (error) {
    if (!isRefusal(error)) rethrowForLog(error);
    message.setReject(error.message);
  } finally {
    leaveRoom(message);
  }
}
