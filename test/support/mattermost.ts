import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json } from "./caller.ts";

type Answer = { status: number; body?: unknown; headers?: Record<string, string> };
/** Answers the next request that fits. With `after`, the request has its effect first. */
type Fault = Answer & { on: RegExp; after?: boolean };

/** Runs once the next request that fits has had its effect. The answer waits for it. */
type Pause = { on: RegExp; until: () => Promise<unknown> };

const MAX_POST = 16_383;
const refusal = (status: number): Answer => ({ status, body: { id: "api.error", status_code: status } });

/** The part of Mattermost's API v4 that a bot uses, on loopback. Its clock is years behind ours. */
export async function startMattermost() {
  let now = Date.UTC(2020, 0, 1);
  let serial = 0;
  const newId = () => (++serial * 7_919).toString(36).padEnd(20, "x") + String(serial).padStart(6, "0");
  const users: Json[] = [];
  const channels: Json[] = [];
  const posts: Json[] = [];
  const faults: Fault[] = [];
  const pauses: Pause[] = [];
  const requests: string[] = [];
  const tokens = new Map<string, Json>();

  function user(username: string, token?: string) {
    const made = { id: newId(), username, ...(token && { is_bot: true }) };
    users.push(made);
    if (token) tokens.set(token, made);
    return made;
  }

  function channel(type: string, name: string, members: Json[]) {
    channels.push({ id: newId(), type, name, members, last_post_at: 0, delete_at: 0 });
    return channels.at(-1);
  }

  function say(room: Json, author: Json, message: string, more: Json = {}) {
    now += 1_000;
    const made = { create_at: now, update_at: now, delete_at: 0, root_id: "", type: "", props: {}, ...more };
    posts.push({ id: newId(), channel_id: room.id, user_id: author.id, message, ...made });
    room.last_post_at = Math.max(room.last_post_at, made.create_at);
    return posts.at(-1);
  }

  function invite(room: Json, by: Json, added: Json) {
    room.members.push(added);
    say(room, by, `@${added.username} added`, { type: "system_add_to_channel", props: { addedUserId: added.id } });
  }

  const edit = (post: Json, message: string) => Object.assign(post, { message, update_at: ++now, edit_at: now });
  const threadOf = (root: string) => posts.filter((post) => !post.delete_at && [post.id, post.root_id].includes(root));

  /** Newest first, and with the rest of each thread in `posts` alone. */
  function list(page: Json[]): Answer {
    const shown = [...page, ...page.flatMap((post) => threadOf(post.root_id || post.id))];
    const order = page.map(({ id }) => id).reverse();
    return { status: 200, body: { order, posts: Object.fromEntries(shown.map((post) => [post.id, post])) } };
  }

  function pageOf(room: Json, query: URLSearchParams): Answer {
    const all = posts.filter((post) => post.channel_id === room.id && !post.delete_at);
    if (query.has("since")) {
      if (query.size > 1) return refusal(400);
      const modified = all.filter((post) => post.update_at > Number(query.get("since")));
      return list(modified.filter((_, at) => at % 50 !== 49).slice(0, 1_000));
    }
    const size = Math.min(Number(query.get("per_page") ?? 60), 200);
    const skip = Number(query.get("page")) * size;
    const timeOf = (name: string) => posts.find(({ id }) => id === query.get(name))?.create_at;
    if (query.has("after"))
      return list(all.filter((post) => post.create_at > timeOf("after")).slice(skip, skip + size));
    const earlier = query.has("before") ? all.filter((post) => post.create_at < timeOf("before")) : all;
    return list(
      earlier
        .toReversed()
        .slice(skip, skip + size)
        .reverse(),
    );
  }

  function answer(method: string, { pathname, searchParams }: URL, me: Json, body: Json): Answer {
    if (!me) return refusal(401);
    const mine = channels.filter(({ members }) => members.includes(me));
    const call = `${method} ${pathname.replace("/api/v4", "")}`;
    const [, , id = ""] = call.split("/");
    if (call === "GET /users/me") return { status: 200, body: me };
    if (call === "GET /users/me/channels") return { status: 200, body: mine.map(({ members: _, ...room }) => room) };
    if (call === "POST /users/ids") return { status: 200, body: users.filter((one) => body.includes(one.id)) };
    if (call === "POST /channels/direct") {
      const members = users.filter((one) => body.includes(one.id));
      const known = mine.find((one) => one.type === "D" && members.every((member) => one.members.includes(member)));
      return { status: 201, body: { id: (known ?? channel("D", body.join("__"), members)).id } };
    }
    if (call === `GET /posts/${id}/thread`) return threadOf(id).length > 0 ? list(threadOf(id)) : refusal(404);
    const room = mine.find((one) => one.id === (body?.channel_id ?? id));
    if (call === `GET /channels/${id}/posts`) return room ? pageOf(room, searchParams) : refusal(403);
    if (call !== "POST /posts") return refusal(404);
    if (!room) return refusal(403);
    const { message, root_id, props } = body;
    const isRoot = posts.some((post) => post.id === root_id && !post.root_id && !post.delete_at);
    if ((root_id && !isRoot) || [...message].length > MAX_POST) return refusal(400);
    return { status: 201, body: say(room, me, message, { root_id, props: { ...props, from_bot: "true" } }) };
  }

  const server = createServer(async (request, response) => {
    const { method = "", url = "" } = request;
    const sent = JSON.parse((await text(request)) || "null");
    const me = tokens.get(request.headers.authorization?.replace("Bearer ", "") ?? "");
    requests.push(`${method} ${url}`);
    const fault = faults.find(({ on }) => on.test(`${method} ${url}`));
    if (fault) faults.splice(faults.indexOf(fault), 1);
    const own = !fault || fault.after ? answer(method, new URL(url, "http://127.0.0.1"), me, sent) : fault;
    const { status, body, headers } = fault ?? own;
    const pause = pauses.findIndex(({ on }) => on.test(`${method} ${url}`));
    if (pause >= 0) await pauses.splice(pause, 1)[0]?.until();
    response.writeHead(status, { date: new Date(now).toUTCString(), ...headers });
    response.end(status === 429 ? "limit exceeded\n" : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function close() {
    server.closeAllConnections();
    server.close();
  }
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, posts, faults, pauses, requests, tokens, user, channel, say, invite, edit, close, now: () => now };
}
