import { type Chat, ChatFault } from "../../contracts/channels.ts";
import { HALTED } from "../../contracts/controls.ts";
import type { Attempt, Letter, Origin } from "../../contracts/mailbox.ts";
import { Outage } from "../../contracts/model.ts";

const MAX_POST_CHARACTERS = 16_383;
/** Long enough for a post that the server was still writing to show in its thread. */
const RETRY_SECONDS = 20;

/** A zero-width space keeps the word as it reads, and notifies nobody. */
const defused = (text: string): string => text.replace(/@(?=(?:channel|all|here)(?![a-z0-9]))/gi, "@\u200b");

/** Cut at a line's end, or else between words, so that no figure is cut in two. */
function postsOf(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > MAX_POST_CHARACTERS) {
    const breaks = ["\n", " "].map((mark) => rest.lastIndexOf(mark, MAX_POST_CHARACTERS));
    const splitsPair = (rest.codePointAt(MAX_POST_CHARACTERS - 1) ?? 0) > 0xffff;
    const end = breaks.find((at) => at > MAX_POST_CHARACTERS / 2) ?? MAX_POST_CHARACTERS - Number(splitsPair);
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest].map((part) => part.trim()).filter(Boolean);
}

/**
 * Mattermost has no idempotency key, so each post carries a mark, and the thread is always read first: even an
 * attempt that was plainly refused may have posted the first part of a long reply.
 */
export async function sendPost(
  chat: Chat | undefined,
  { id }: Letter,
  { channel_id, root_id }: Extract<Origin, { channel: "mattermost" }>,
  text: string,
  { isAllowed }: Attempt,
): Promise<"sent"> {
  if (!chat) {
    const reason = "Mattermost is not configured. Set MAZDA_MATTERMOST_URL and MAZDA_MATTERMOST_TOKEN.";
    throw new Outage({ reason, retry_after_seconds: null });
  }
  let mayHavePosted = false;
  try {
    const me = await chat.me();
    const ours = (await chat.thread(root_id)).filter((post) => post.user_id === me.id);
    for (const [part, message] of postsOf(defused(text)).entries()) {
      const mazda_reply = `${id}#${part}`;
      if (ours.some(({ props }) => props?.mazda_reply === mazda_reply)) continue;
      if (!(await isAllowed())) throw new Outage({ reason: HALTED, retry_after_seconds: 0 }, mayHavePosted);
      mayHavePosted = true;
      await chat.post({ channel_id, root_id, message, props: { mazda_reply } });
    }
    return "sent";
  } catch (error) {
    if (!(error instanceof ChatFault)) throw error;
    if (error.kind === "refused") {
      throw new Error(`${error.message} The thread may be deleted, or the bot may no longer post in its channel.`);
    }
    const retry_after_seconds = error.kind === "setup" ? null : (error.wait_seconds ?? RETRY_SECONDS);
    throw new Outage({ reason: error.message, retry_after_seconds }, mayHavePosted);
  }
}
