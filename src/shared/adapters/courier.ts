import type { Channels } from "../contracts/channels.ts";
import type { Courier } from "../contracts/mailbox.ts";
import type { MailBindings } from "./mail/send.ts";
import { sendPost } from "./mattermost/send.ts";

export const createCourier = ({ bots, chatReaders, senders }: Channels, bindings: MailBindings): Courier => ({
  async send(message, text, attempt) {
    const { origin } = message;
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
