import type { Channels } from "../contracts/channels.ts";
import type { Courier } from "../contracts/mailbox.ts";
import type { MailBindings } from "./mail/send.ts";
import { sendPost } from "./mattermost/send.ts";

export const createCourier = ({ bots, chatReaders, senders }: Channels, bindings: MailBindings): Courier => ({
  async send(message, answer, attempt) {
    const { origin } = message;
    const text = [answer, ...(("left_out" in origin && origin.left_out) || [])].join("\n\n");
    if (origin.channel === "mattermost") {
      return sendPost(bots.get(message.agent), chatReaders, message, origin, text, attempt);
    }
    if (origin.channel === "email") {
      return (await import("./mail/send.ts")).sendMail(bindings, senders, origin, text, attempt);
    }
    // A reply to the inbox, or to another role, is sent by being in the outbox.
    return "sent";
  },
});
