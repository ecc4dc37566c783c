import { type Chat, type ChatUser, type Cursor, POSTS_A_PAGE, type Post, type Room } from "../contracts/channels.ts";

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
export async function firstCursor(chat: Chat, me: ChatUser, room: Room, began_at: number): Promise<Cursor> {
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
export async function* pagesAfter(chat: Chat, room: string, cursor: Cursor): AsyncGenerator<[Post[], Cursor]> {
  let page = await firstPage(chat, room, cursor);
  for (let newest = page.at(-1); newest; newest = page.at(-1)) {
    const { create_at } = newest;
    // `after` compares times, and a full page may end between two posts of one millisecond. So pages overlap.
    const last = (page.length === POSTS_A_PAGE && page.findLast((post) => post.create_at < create_at)) || newest;
    yield [page.filter((post) => post.create_at > cursor.at), { at: last.create_at, post_id: last.id }];
    page = await chat.posts(room, { after: last.id });
  }
}
