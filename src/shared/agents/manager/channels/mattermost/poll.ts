import type { JobStep } from "../../../../core/job.ts";
import { messageOf } from "../../../../core/refusal.ts";
import {
  type BotState,
  type Chat,
  ChatFault,
  type ChatUser,
  type Cursor,
  isListed,
  NO_CHAT_USERS,
  POSTS_A_PAGE,
  type Post,
  pollJob,
  type Room,
} from "../../contracts/channels.ts";
import type { ManagerDeps } from "../../contracts/deps.ts";
import { MAX_MESSAGE_CHARACTERS, type NewLetter } from "../../contracts/mailbox.ts";
import { roleFault } from "../../roles.ts";

const JOINS = ["system_join_channel", "system_join_team"];
const ADDITIONS = ["system_add_to_channel", "system_add_to_team"];

/** Walks back to the newest post that fits. Where none does, it gives the channel's first page. */
async function findBack(chat: Chat, room: string, fits: (post: Post) => boolean): Promise<Post | Post[]> {
  let page = await chat.posts(room);
  for (;;) {
    const found = page.findLast(fits);
    if (found) return found;
    const [oldest] = page;
    const earlier = oldest && page.length === POSTS_A_PAGE ? await chat.posts(room, { before: oldest.id }) : [];
    if (earlier.length === 0) return page;
    page = earlier;
  }
}

/**
 * Where to begin in a channel that was not there at the last poll. People add a bot and ask it at once, so that is at
 * the post which tells of its joining. It cannot have joined before `began_at`, which bounds the search.
 */
async function firstCursor(chat: Chat, me: ChatUser, room: Room, began_at: number): Promise<Cursor> {
  // Nobody joins one of these later, so it has no history from before the bot.
  if (room.type === "D" || room.type === "G") return { at: began_at, post_id: null };
  const isJoin = ({ type, user_id, props }: Post): boolean =>
    JOINS.includes(type) ? user_id === me.id : ADDITIONS.includes(type) && props?.addedUserId === me.id;
  const found = await findBack(chat, room.id, (post) => isJoin(post) || post.create_at < began_at);
  return !Array.isArray(found) && isJoin(found)
    ? { at: found.create_at, post_id: found.id }
    : { at: room.last_post_at, post_id: null };
}

async function firstPage(chat: Chat, room: string, { at, post_id }: Cursor): Promise<Post[]> {
  const page = post_id ? await chat.posts(room, { after: post_id }) : [];
  if (page.length > 0) return page;
  // Nothing comes after a post that has been purged, so an empty page does not show that nothing is new.
  const found = await findBack(chat, room, (post) => post.create_at <= at);
  return Array.isArray(found) ? found : chat.posts(room, { after: found.id });
}

/** The posts after a cursor, a page at a time, each with the cursor to keep once its posts are stored. */
async function* pagesAfter(chat: Chat, room: string, cursor: Cursor): AsyncGenerator<[Post[], Cursor]> {
  let page = await firstPage(chat, room, cursor);
  for (let newest = page.at(-1); newest; newest = page.at(-1)) {
    const { create_at } = newest;
    // `after` compares times, and a full page may end between two posts of one millisecond. So pages overlap.
    const last = (page.length === POSTS_A_PAGE && page.findLast((post) => post.create_at < create_at)) || newest;
    yield [page.filter((post) => post.create_at > cursor.at), { at: last.create_at, post_id: last.id }];
    page = await chat.posts(room, { after: last.id });
  }
}

interface Bot {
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
async function questionsIn(bot: Bot, room: Room, posts: Post[]): Promise<NewLetter[]> {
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

/** A step shares its queue with the answers, and its invocation's 1,000 D1 queries. */
const STEP_MS = 15_000;
const STEP_WRITES = 100;
/** A restart of the server is not worth a notice. */
const FAILURES_BEFORE_NOTICE = 5;

const UNSTARTED: BotState = {
  user: null,
  began_at: 0,
  cursors: {},
  room_faults: {},
  polled_at: null,
  fault: null,
  failures: 0,
};

export async function queuePolls({ channels, jobs }: ManagerDeps): Promise<void> {
  for (const agent of channels.bots.keys()) await jobs.nudge(pollJob(agent));
}

/** Forgets the channels that the bot has left: what is said while it is away is history when it comes back. */
function keepCursors(state: BotState, bot: Bot, rooms: Room[]): void {
  const isFirstStart = state.user?.id !== bot.me.id;
  if (isFirstStart) state.began_at = rooms.reduce((newest, room) => Math.max(newest, room.last_post_at), 0);
  const kept = rooms.map(({ id, last_post_at }) => [
    id,
    isFirstStart ? { at: last_post_at, post_id: null } : state.cursors[id],
  ]);
  state.cursors = Object.fromEntries(kept.filter(([, cursor]) => cursor));
  state.room_faults = Object.fromEntries(
    Object.entries(state.room_faults).filter(([id]) => rooms.some((room) => room.id === id)),
  );
  state.user = bot.me;
}

/** Brings `state` up to date as it goes, so that what it has done is kept when it throws. */
async function readRooms(services: ManagerDeps, agent: string, chat: Chat, state: BotState): Promise<JobStep> {
  const { channels, mailboxes } = services;
  const unfit = await roleFault(services, agent);
  if (unfit) throw new ChatFault("setup", unfit);
  const allowed = channels.chatReaders.users;
  if (allowed.length === 0) throw new ChatFault("setup", NO_CHAT_USERS);
  state.holders ??= {};
  const bot = { agent, chat, me: await chat.me(), allowed, holders: state.holders };
  const rooms = (await chat.rooms()).filter((room) => room.delete_at === 0);
  keepCursors(state, bot, rooms);

  const deadline = services.now().getTime() + STEP_MS;
  let writes = 0;
  // Another step follows at once only if this one got somewhere, or a slow server would be asked without end.
  let rest: JobStep = "done";
  const isSpent = (): boolean => writes >= STEP_WRITES || services.now().getTime() > deadline;
  const hasFailed = ({ id }: Room): boolean => id in state.room_faults;

  // One that failed last time goes last, so that its timeout delays no other. The others go newest first.
  for (const room of rooms.toSorted(
    (a, b) => Number(hasFailed(a)) - Number(hasFailed(b)) || b.last_post_at - a.last_post_at,
  )) {
    if (room.last_post_at <= (state.cursors[room.id]?.at ?? -1)) {
      delete state.room_faults[room.id];
      continue;
    }
    if (isSpent()) return hasFailed(room) ? "done" : rest;
    try {
      const from = state.cursors[room.id] ?? (await firstCursor(chat, bot.me, room, state.began_at));
      state.cursors[room.id] = from;
      for await (const [posts, cursor] of pagesAfter(chat, room.id, from)) {
        const letters = await questionsIn(bot, room, posts);
        for (const letter of letters) await mailboxes.receive(letter);
        state.cursors[room.id] = cursor;
        writes += letters.length;
        rest = "again";
        if (isSpent()) return rest;
      }
      delete state.room_faults[room.id];
    } catch (error) {
      if (!(error instanceof ChatFault) || error.kind === "setup" || error.kind === "throttled") throw error;
      if (!hasFailed(room)) rest = "again";
      state.room_faults[room.id] = `${room.name}: ${error.message}`;
    }
  }
  return "done";
}

/** A failure is recorded and not thrown: a job that gave up would never be polled again. */
export async function pollMattermost(services: ManagerDeps, agent: string): Promise<JobStep> {
  const { bots, botStates } = services.channels;
  const chat = bots.get(agent);
  if (!chat) return "done";
  const state = (await botStates.get(agent)) ?? structuredClone(UNSTARTED);
  let step: JobStep = "done";
  try {
    step = await readRooms(services, agent, chat, state);
    Object.assign(state, { polled_at: services.now().toISOString(), fault: null, failures: 0 });
  } catch (error) {
    const fault = error instanceof ChatFault ? error : null;
    if (fault?.kind === "throttled") step = { wait_seconds: fault.wait_seconds, reason: fault.message };
    state.fault = messageOf(error);
    state.failures += fault?.kind === "setup" ? FAILURES_BEFORE_NOTICE : 1;
  }
  await botStates.put(agent, state);

  const id = `mattermost:${agent}:down`;
  const notice = { id, kind: "outage", title: `${agent} cannot read Mattermost`, path: null, mark: 1 } as const;
  const isDown = state.failures >= FAILURES_BEFORE_NOTICE;
  await services.notices.stand(id, isDown ? [{ ...notice, detail: state.fault ?? "" }] : []);
  return step;
}
