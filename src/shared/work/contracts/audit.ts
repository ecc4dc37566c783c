import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";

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
  list(query: PageQuery): Promise<Page<AuditEntry>>;
}
