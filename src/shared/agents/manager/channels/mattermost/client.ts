import { z } from "zod";
import { retryAfterSeconds } from "../../../../core/http.ts";
import type { Clock } from "../../../../core/time.ts";
import { type Chat, ChatFault, ChatUser, POSTS_A_PAGE, Post, Room } from "../../contracts/channels.ts";

const TIMEOUT_MS = 10_000;
const DEFAULT_WAIT_SECONDS = 5;
/** The limit is counted by the second, so a longer wait is more likely a wrong clock. */
const MAX_WAIT_SECONDS = 60;
const SMALLEST_EPOCH = 1e9;

const PostList = z.object({ order: z.array(z.string()), posts: z.record(z.string(), Post) });

/** X-Ratelimit-Reset is documented both as a Unix time and as the seconds that are left. */
function waitOf({ headers }: Response, now: Date): number {
  const reset = Number(headers.get("x-ratelimit-reset") ?? Number.NaN);
  if (Number.isNaN(reset)) return retryAfterSeconds(headers, now, MAX_WAIT_SECONDS) ?? DEFAULT_WAIT_SECONDS;
  const serverNow = Date.parse(headers.get("date") ?? "") || now.getTime();
  const seconds = reset < SMALLEST_EPOCH ? reset : reset - serverNow / 1_000;
  return Math.min(Math.max(Math.ceil(seconds), 1), MAX_WAIT_SECONDS);
}

function faultOf(response: Response, now: Date): ChatFault {
  const { status } = response;
  if (status === 429) return new ChatFault("throttled", "Mattermost asks us to slow down.", waitOf(response, now));
  if (status === 401) return new ChatFault("setup", "Mattermost refuses MAZDA_MATTERMOST_TOKEN (HTTP 401).");
  if (status < 400) {
    return new ChatFault("setup", `MAZDA_MATTERMOST_URL redirects (HTTP ${status}). Set it to the final address.`);
  }
  return new ChatFault(status < 500 && status !== 408 ? "refused" : "down", `Mattermost answered HTTP ${status}.`);
}

export function mattermostChat(url: string, token: string, clock: Clock): Chat {
  async function call<Shape extends z.ZodType>(path: string, shape: Shape, body?: unknown): Promise<z.output<Shape>> {
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
      throw new ChatFault("setup", "MAZDA_MATTERMOST_URL is not an http or https address.");
    }
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const unreached = (): never => {
      throw new ChatFault("down", `Mattermost ${signal.aborted ? "did not answer in time" : "cannot be reached"}.`);
    };
    const response = await fetch(`${url.replace(/(\/api\/v4)?\/?$/, "")}/api/v4${path}`, {
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      // A followed redirect would hand the token to an address that nobody configured.
      redirect: "manual",
      signal,
    }).catch(unreached);
    if (!response.ok) {
      await response.body?.cancel();
      throw faultOf(response, clock.now());
    }
    const answer = shape.safeParse(await response.json().catch(() => (signal.aborted ? unreached() : null)));
    if (!answer.success) throw new ChatFault("down", "MAZDA_MATTERMOST_URL does not answer as Mattermost does.");
    return answer.data;
  }

  return {
    me: () => call("/users/me", ChatUser),
    rooms: () => call("/users/me/channels", z.array(Room)),
    users: (ids) => call("/users/ids", z.array(ChatUser), ids),

    // Never `since`: it brings back old posts that were edited, and may leave out new ones.
    async posts(room, beside) {
      const query = new URLSearchParams({ per_page: String(POSTS_A_PAGE), ...beside });
      const { order, posts } = await call(`/channels/${encodeURIComponent(room)}/posts?${query}`, PostList);
      // `posts` also holds the rest of each thread, however old. Only `order` says what is on the page.
      return order.flatMap((id) => posts[id] ?? []).sort((a, b) => a.create_at - b.create_at);
    },

    directRoom: async (...members) => (await call("/channels/direct", Room.pick({ id: true }), members)).id,

    thread: async (root) => Object.values((await call(`/posts/${encodeURIComponent(root)}/thread`, PostList)).posts),

    async post(post) {
      await call("/posts", Post, post);
    },
  };
}
