import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";
import { type Caller, Role } from "../../core/roles.ts";

export const NewToken = z
  .strictObject({
    name: z.string().trim().min(1).max(100).describe("Who or what holds it; the audit log shows this name"),
    role: Role,
    agent: z
      .string()
      .min(1)
      .max(64)
      .nullish()
      .describe("With the role agent: it acts for this agent alone, and may serve its tasks"),
  })
  .meta({ id: "NewToken" });
export type NewToken = z.infer<typeof NewToken>;

export const Token = NewToken.extend({
  id: z.string(),
  created_by: z.string(),
  created_at: z.iso.datetime(),
  revoked_at: z.iso.datetime().nullable(),
  suspended_at: z.iso.datetime().nullable().describe("It came from a backup, and does not work until it is resumed"),
}).meta({ id: "Token" });
export type Token = z.infer<typeof Token>;

export interface Session {
  hash: string;
  /** A link's code is exchanged for a cookie, and is no good as one. `signed_out` is Cloudflare Access's, and has ended. */
  kind: "link" | "cookie" | "signed_out";
  token_hash: string;
  expires_at: number;
}

/** Secrets are stored only as hashes. */
export interface Credentials {
  /** False when a token that works has the name. A suspended one of that name is revoked. */
  addToken(token: Token, hash: string): Promise<boolean>;
  holder(of: { hash: string } | { name: string }): Promise<Caller | null>;
  revoke(id: string): Promise<Token | null>;
  /** Null unless it was suspended, and is not revoked. */
  resume(id: string): Promise<Token | null>;
  tokens(query: PageQuery): Promise<Page<Token>>;
  addSession(session: Session): Promise<void>;
  /** The hash of its token, unless it has expired. */
  session(hash: string, kind: Session["kind"]): Promise<string | null>;
  /** Gives what `session` would have, to one caller only. */
  endSession(hash: string, kind: Session["kind"]): Promise<string | null>;
}
