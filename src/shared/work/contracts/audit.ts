import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";
import type { Clock } from "../../core/time.ts";

export const AuditEntry = z
  .object({
    /** An entry written twice under one id is kept once, so an outbox may repeat itself. */
    id: z.string(),
    at: z.iso.datetime(),
    actor: z.string(),
    action: z.string(),
    subject: z.string(),
    detail: z.unknown(),
  })
  .meta({ id: "AuditEntry" });
export type AuditEntry = z.infer<typeof AuditEntry>;

export interface Audit {
  add(entries: AuditEntry[]): Promise<void>;
  /** The latest first. */
  list(query: PageQuery & { subject?: string; actions?: string[] }): Promise<Page<AuditEntry>>;
}

/** Records that someone has just done something. */
export const audit = (
  deps: Clock & { audit: Audit },
  actor: string,
  action: string,
  subject: string,
  detail: unknown,
): Promise<void> =>
  deps.audit.add([{ id: deps.newId("audit"), at: deps.now().toISOString(), actor, action, subject, detail }]);
