import { z } from "zod";
import { AgentJob, job } from "../../../core/job.ts";

export const POSTS_A_PAGE = 200;
export const MAX_MAIL_ATTACHMENTS = 100;

/** Mattermost's own shapes, cut to what we read. Times are Unix milliseconds by its clock. */
export const ChatUser = z.object({ id: z.string(), username: z.string(), is_bot: z.boolean().default(false) });
export type ChatUser = z.infer<typeof ChatUser>;

export const Room = z.object({
  id: z.string(),
  /** O is public, P private, D a direct message and G a group's. */
  type: z.string(),
  name: z.string(),
  last_post_at: z.number(),
  delete_at: z.number().default(0),
});
export type Room = z.infer<typeof Room>;

export const Post = z.object({
  id: z.string(),
  user_id: z.string(),
  root_id: z.string().default(""),
  message: z.string(),
  type: z.string().default(""),
  create_at: z.number(),
  delete_at: z.number().default(0),
  props: z.record(z.string(), z.unknown()).nullish(),
  file_ids: z.array(z.string()).nullish(),
});
export type Post = z.infer<typeof Post>;

/** One bot's view of Mattermost. A call throws a `ChatFault`. */
export interface Chat {
  me(): Promise<ChatUser>;
  rooms(): Promise<Room[]>;
  users(ids: string[]): Promise<ChatUser[]>;
  /** One page, oldest first: the newest posts, or those next to the one named. */
  posts(room: string, beside?: { after: string } | { before: string }): Promise<Post[]>;
  /** The id of the bot's direct messages with a person. */
  directRoom(me: string, person: string): Promise<string>;
  thread(root: string): Promise<Post[]>;
  post(post: { channel_id: string; root_id: string; message: string; props: Record<string, string> }): Promise<void>;
}

/** Those whom the operator has named, in lower case. Nobody else may read the books through a bot. */
export interface ChatReaders {
  /** Usernames or ids. */
  users: string[];
  /** Names or ids of the channels in which an answer may be posted for all members to read. */
  rooms: string[];
}

export const NO_CHAT_USERS = "Nobody may ask. List the usernames or ids of those who may in MAZDA_MATTERMOST_USERS.";

/** An id never stands for a name, since anybody may choose another's id as their own name. */
export const isListed = (list: string[], id: string | undefined, name: string): boolean =>
  list.some((entry) => entry === (/^[a-z0-9]{26}$/.test(entry) ? id : name.toLowerCase()));

export class ChatFault extends Error {
  override readonly name = "ChatFault";
  /** `setup` lasts until the configuration changes. `refused` is about one channel or post. */
  readonly kind: "setup" | "throttled" | "refused" | "down";
  readonly wait_seconds: number | null;

  constructor(kind: ChatFault["kind"], reason: string, wait_seconds: number | null = null) {
    super(reason);
    this.kind = kind;
    this.wait_seconds = wait_seconds;
  }
}

/** Every post made up to `at` has been dealt with. `post_id` is one of them, to page on from. */
export interface Cursor {
  at: number;
  post_id: string | null;
}

export interface BotState {
  /** Null until the server has answered once. */
  user: ChatUser | null;
  /** The time of the newest post anywhere, at the first start. */
  began_at: number;
  cursors: Record<string, Cursor>;
  room_faults: Record<string, string>;
  /** The id of the first to ask under each listed username. A username can change hands, and the right to ask must not. */
  holders?: Record<string, string>;
  polled_at: string | null;
  fault: string | null;
  /** Polls in a row that failed. */
  failures: number;
}

/** Only a bot's own poll writes its state, and that job's lease lets one run at a time. */
export interface BotStates {
  get(agent: string): Promise<BotState | null>;
  put(agent: string, state: BotState): Promise<void>;
}

export const pollJob = job("mattermost", AgentJob, (agent: string) => [`mattermost:${agent}`, { agent }]);

export const MailReceipt = z
  .object({
    message_id: z.string().nullable().describe("In the agent's mailbox; null when there is nothing to answer"),
    document_ids: z.array(z.string()),
    left_out: z.array(z.string()).describe("What may have been a receipt and was not filed, and why"),
    note: z.string().nullable().describe("Why it will get no answer"),
  })
  .meta({ id: "MailReceipt" });
export type MailReceipt = z.infer<typeof MailReceipt>;

export interface Channels {
  /** By agent. */
  bots: Map<string, Chat>;
  botStates: BotStates;
  chatReaders: ChatReaders;
  /** Each agent's address. */
  addresses: Map<string, string>;
  senders: string[];
  /** On a local server, the folder that gets the mail in place of its recipient. */
  localOutbox: string | null;
}

export const ChannelState = z
  .object({
    channel: z.enum(["inbox", "mattermost", "email"]),
    agent: z.string().nullable(),
    state: z.enum(["ready", "not_configured", "starting", "failing"]),
    detail: z.string(),
    polled_at: z.iso.datetime().nullable(),
  })
  .meta({ id: "ChannelState" });
export type ChannelState = z.infer<typeof ChannelState>;
