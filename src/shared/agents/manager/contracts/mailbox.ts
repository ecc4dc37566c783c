import { z } from "zod";
import { job } from "../../../core/job.ts";
import type { Page, PageQuery } from "../../../core/page.ts";

export const ACCOUNTING_MANAGER = "accounting-manager";
export const MAX_MESSAGE_CHARACTERS = 50_000;

const LeftOut = z
  .array(z.string())
  .optional()
  .describe("What of the message was not filed, and why. The reply ends with it");

/** Where a reply goes. Only a channel's own code writes one: a message's text never chooses an address. */
export const Origin = z.discriminatedUnion("channel", [
  z.object({ channel: z.literal("inbox") }),
  z.object({ channel: z.literal("role"), agent: z.string(), hops: z.int() }),
  z.object({
    channel: z.literal("mattermost"),
    channel_id: z.string(),
    root_id: z.string(),
    left_out: LeftOut,
    user_id: z.string().optional(),
  }),
  z.object({
    channel: z.literal("email"),
    reply_to: z.string(),
    mailbox: z.string(),
    subject: z.string(),
    references: z.array(z.string()),
    left_out: LeftOut,
  }),
]);
export type Origin = z.infer<typeof Origin>;

export const Letter = z
  .object({
    agent: z.string(),
    id: z.string().describe("Handled once for each agent"),
    from: z.string(),
    text: z.string(),
    thread: z.string().describe("Messages that share it are one conversation"),
    entity: z.string().nullable().describe("The books that were selected when it was asked"),
    origin: Origin,
    received_at: z.iso.datetime(),
    status: z.enum(["queued", "answered", "failed"]),
    reason: z.string().nullable().describe("What it waits for, or why it failed"),
  })
  .meta({ id: "InboxMessage" });
export type Letter = z.infer<typeof Letter>;
export type NewLetter = Omit<Letter, "entity" | "received_at" | "status" | "reason"> & Partial<Pick<Letter, "entity">>;

export const Rating = z
  .object({
    verdict: z.enum(["good", "bad"]),
    comment: z.string().max(4_000).nullable(),
    better_text: z.string().max(MAX_MESSAGE_CHARACTERS).nullable().describe("What it should have said"),
    rated_by: z.string(),
  })
  .meta({ id: "Rating" });
export type Rating = z.infer<typeof Rating>;

export const NewRating = z.strictObject({
  verdict: Rating.shape.verdict,
  comment: Rating.shape.comment.optional(),
  better_text: Rating.shape.better_text.optional(),
});
export type NewRating = z.infer<typeof NewRating>;

export const Reply = z
  .object({
    agent: z.string(),
    message_id: z.string(),
    text: z.string(),
    delivery: z.enum(["shadow", "sent"]).describe("shadow until it has gone out"),
    status: z
      .enum(["stored", "held", "owed", "sending", "sent", "saved", "failed"])
      .describe(
        "stored: made in shadow mode. held: an earlier release would not pass it. owed: it waits for its channel. " +
          "saved: a local server wrote the e-mail to a file",
      ),
    reason: z.string().nullable(),
    run_id: z.string(),
    created_at: z.iso.datetime(),
    rating: Rating.nullable(),
  })
  .meta({ id: "Reply" });
export type Reply = z.infer<typeof Reply>;

export type Address = Pick<Letter, "agent" | "id">;

export interface Exchange {
  message: Letter;
  reply: Reply | null;
}

export const answerJob = job("answer", z.object({ agent: z.string(), id: z.string() }), ({ agent, id }: Address) => [
  `answer:${agent}:${id}`,
  { agent, id },
]);

export interface Mailboxes {
  /** Stores it and queues its answer. False when its id has been seen. */
  receive(letter: NewLetter): Promise<boolean>;
  get(address: Address): Promise<Exchange | null>;
  /** The oldest message of a thread that still waits for its reply. */
  nextIn(thread: Pick<Letter, "agent" | "thread">): Promise<Address | null>;
  /** Newest first. `before` is a message's id. `unrated` keeps the replies of that status that have no rating. */
  list(
    agent: string,
    query: PageQuery & {
      thread?: string;
      since?: string;
      before?: string;
      answered?: boolean;
      unrated?: Reply["status"];
    },
  ): Promise<Page<Exchange>>;
  /** Says why a message has no reply yet. */
  note(address: Address, status: "queued" | "failed", reason: string | null): Promise<void>;
  /** Ignored when the message has its reply already. */
  answer(reply: Reply): Promise<void>;
  /** False when there is no reply or, given `from`, when that is not its status. */
  amend(address: Address, change: Partial<Reply>, from?: Reply["status"]): Promise<boolean>;
}

/** Sends a reply where its message came from. It throws an `Outage` when the channel is down or not configured. */
export interface Attempt {
  /** An earlier attempt may have gone through, so the courier must look before it sends, or else not send. */
  again: boolean;
  /** To be asked after each wait for the outside, in which the kill switch may have been thrown. */
  isAllowed(): Promise<boolean>;
}

export type Dispatch = "sent" | "unknown" | { saved_as: string };

export interface Courier {
  send(message: Letter, text: string, attempt: Attempt): Promise<Dispatch>;
}
