import { z } from "zod";
import type { Page, PageQuery } from "./page.ts";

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
  })
  .meta({ id: "Notice" });
export type Notice = z.infer<typeof Notice>;

export type NewNotice = Omit<Notice, "raised_at" | "closed_at">;

export interface Notices {
  raise(notice: NewNotice): Promise<void>;
  close(ids: string[]): Promise<void>;
  /** Newest first. */
  list(query: PageQuery & { open: boolean }): Promise<Page<Notice>>;
}
