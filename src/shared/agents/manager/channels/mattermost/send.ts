import { Outage } from "../../../../core/outage.ts";
import { HALTED } from "../../../../loop/contracts/controls.ts";
import { type Chat, ChatFault, type ChatReaders, isListed } from "../../contracts/channels.ts";
import type { Attempt, Letter, Origin } from "../../contracts/mailbox.ts";

type ChatOrigin = Extract<Origin, { channel: "mattermost" }>;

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

/** A channel's members, now and later, read what is posted there. So unless it is named, the asker alone is answered. */
async function placeFor(
  chat: Chat,
  me: string,
  { rooms }: ChatReaders,
  { channel_id, root_id, user_id }: ChatOrigin,
): Promise<{ channel_id: string; root_id: string }> {
  const room = (await chat.rooms()).find(({ id }) => id === channel_id);
  if (room && (room.type === "D" || isListed(rooms, room.id, room.name))) return { channel_id, root_id };
  if (!user_id) throw new Error("It was asked in a channel that MAZDA_MATTERMOST_USERS does not name.");
  return { channel_id: await chat.directRoom(me, user_id), root_id: "" };
}

/**
 * Mattermost has no idempotency key, so each post carries a mark, and the thread is always read first: even an
 * attempt that was plainly refused may have posted the first part of a long reply.
 */
export async function sendPost(
  chat: Chat | undefined,
  readers: ChatReaders,
  { id, from }: Letter,
  origin: ChatOrigin,
  text: string,
  { isAllowed }: Attempt,
): Promise<"sent"> {
  if (!chat) {
    const reason = "Mattermost is not configured. Set MAZDA_MATTERMOST_URL and MAZDA_MATTERMOST_TOKEN.";
    throw new Outage({ reason, retry_after_seconds: null });
  }
  if (!isListed(readers.users, origin.user_id, from.slice(1))) {
    throw new Outage({ reason: `${from} is not in MAZDA_MATTERMOST_USERS.`, retry_after_seconds: null });
  }
  let mayHavePosted = false;
  try {
    const me = await chat.me();
    const { channel_id, root_id } = await placeFor(chat, me.id, readers, origin);
    const earlier = await (root_id ? chat.thread(root_id) : chat.posts(channel_id));
    const ours = earlier.filter((post) => post.user_id === me.id);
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
