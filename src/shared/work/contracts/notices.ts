import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";

export const DeliveryStatus = z.enum(["owed", "sent", "failed", "skipped", "not_configured"]);
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;

/** Something that needs a person. It stays open until a person dismisses it or its cause is gone. */
export const Notice = z
  .object({
    /** Names the cause, so that one which is raised again while open is the same notice. */
    id: z.string(),
    kind: z.enum(["approval", "rollback", "regression", "outage", "budget", "held", "failed", "upkeep", "digest"]),
    title: z.string(),
    detail: z.string(),
    /** Where in the dashboard to deal with it. */
    path: z.string().nullable(),
    raised_at: z.iso.datetime(),
    closed_at: z.iso.datetime().nullable(),
    delivery: z
      .object({ status: DeliveryStatus, attempts: z.int(), reason: z.string().nullable() })
      .describe("How sending it to MAZDA_NOTIFY_URL went"),
  })
  .meta({ id: "Notice" });
export type Notice = z.infer<typeof Notice>;

export type NewNotice = Omit<Notice, "raised_at" | "closed_at" | "delivery">;

/** A notice whose cause lasts. Once dismissed it comes back only with a higher `mark`, or after the cause has gone. */
export type StandingNotice = NewNotice & { mark: number };

/** A notice on its way out. `message_id` is the same on every attempt. */
export interface Outgoing {
  message_id: string;
  notice: Notice;
}

export type DeliveryStep =
  | { status: Exclude<DeliveryStatus, "owed">; reason: string | null }
  | { status: "owed"; reason: string; wait_seconds: number };

export interface Notices {
  /** Queues its delivery too, unless it is already open. */
  raise(notice: NewNotice): Promise<void>;
  close(ids: string[]): Promise<void>;
  /** Makes these the open notices among those whose ids begin with `family`. Rewording one does not send it again. */
  stand(family: string, notices: StandingNotice[]): Promise<void>;
  /** The last one raised under this id, open or not. */
  latest(id: string): Promise<Notice | null>;
  /** Newest first. */
  list(query: PageQuery & { open: boolean }): Promise<Page<Notice>>;

  /** Takes those that are due, and counts an attempt for each. */
  claim(messageIds: string[]): Promise<Outgoing[]>;
  settle(messageId: string, step: DeliveryStep): Promise<void>;
  sweep(): Promise<void>;
  /** False unless it is open, and its delivery has failed. */
  resend(messageId: string): Promise<boolean>;
}

/** `wait_seconds` is what the receiver asked for. */
export type SendResult = { sent: true } | { sent: false; final: boolean; reason: string; wait_seconds: number | null };

export interface Notifier {
  /** Never throws. */
  send(outgoing: Outgoing): Promise<SendResult>;
}
