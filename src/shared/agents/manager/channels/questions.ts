import { type Chat, type ChatUser, isListed, type Post, type Room } from "../contracts/channels.ts";
import { MAX_MESSAGE_CHARACTERS, type NewLetter } from "../contracts/mailbox.ts";

export interface Bot {
  agent: string;
  chat: Chat;
  me: ChatUser;
  allowed: string[];
  /** As in `BotState`. It is added to. */
  holders: Record<string, string>;
}

const FILES_UNREAD =
  "Not filed: what was attached, since files in chat are not read. Upload a receipt in the dashboard.";

/** As Mattermost counts one: the whole name, in any case, outside code, and perhaps at a sentence's end. */
function mentions(message: string, username: string): boolean {
  const name = `@${username.toLowerCase()}`;
  const words =
    message
      .replace(/`[^`]*`/g, " ")
      .toLowerCase()
      .match(/(?<![a-z0-9])@[\w.-]+/g) ?? [];
  return words.some((word) => word.startsWith(name) && /^[._-]*$/.test(word.slice(name.length)));
}

const isByPerson = ({ type, props }: Post): boolean =>
  type === "" && ![props?.from_bot, props?.from_webhook].map(String).includes("true");

function mayAsk({ allowed, holders }: Bot, { id, username, is_bot }: ChatUser): boolean {
  if (is_bot || !isListed(allowed, id, username)) return false;
  if (allowed.includes(id)) return true;
  if (!Object.hasOwn(holders, username)) holders[username] = id;
  return holders[username] === id;
}

/** The posts that a person, who may, addressed to the bot. */
export async function questionsIn(bot: Bot, room: Room, posts: Post[]): Promise<NewLetter[]> {
  const { agent, chat, me } = bot;
  const isDirect = room.type === "D";
  const asked = posts.filter(
    (post) =>
      post.user_id !== me.id &&
      post.delete_at === 0 &&
      isByPerson(post) &&
      (isDirect ? post.message.trim() !== "" || post.file_ids?.length : mentions(post.message, me.username)),
  );
  if (asked.length === 0) return [];
  const authors = await chat.users([...new Set(asked.map((post) => post.user_id))]);
  const people = authors.filter((author) => mayAsk(bot, author));
  return asked.flatMap((post): NewLetter[] => {
    const author = people.find(({ id }) => id === post.user_id);
    if (!author) return [];
    const root_id = post.root_id || post.id;
    const left_out = post.file_ids?.length ? [FILES_UNREAD] : [];
    const text = [post.message, ...left_out.map((each) => `[${each}]`)].filter(Boolean).join("\n\n");
    return [
      {
        agent,
        id: `mattermost-${post.id}`,
        from: `@${author.username}`,
        text: text.slice(0, MAX_MESSAGE_CHARACTERS),
        // In a direct message people follow up without opening the thread.
        thread: `mattermost-${isDirect ? room.id : root_id}`,
        origin: { channel: "mattermost", channel_id: room.id, root_id, user_id: author.id, left_out },
      },
    ];
  });
}
