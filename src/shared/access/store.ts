import { and, eq, gt, isNotNull, isNull, lte, type SQL, sql } from "drizzle-orm";
import { toPage } from "../core/page.ts";
import type { Database } from "../core/platform/bulk.ts";
import type { Clock } from "../core/time.ts";
import type { Credentials, Session, Token } from "./contracts/access.ts";
import { sessions, tokens } from "./tables.ts";

const toToken = ({ seq: _, hash: __, ...token }: typeof tokens.$inferSelect): Token => token;

const named = (name: string): SQL => sql`lower(${tokens.name}) = lower(${name})`;
const isSuspended = and(isNotNull(tokens.suspended_at), isNull(tokens.revoked_at));
const isOpen = (hash: string, kind: Session["kind"], clock: Clock): SQL | undefined =>
  and(eq(sessions.hash, hash), eq(sessions.kind, kind), gt(sessions.expires_at, clock.now().getTime()));

export const d1Credentials = (db: Database, clock: Clock): Credentials => ({
  async addToken(token, hash) {
    const [, added] = await db.batch([
      db
        .update(tokens)
        .set({ revoked_at: token.created_at })
        .where(and(named(token.name), isSuspended)),
      db
        .insert(tokens)
        .values({ ...token, hash })
        .onConflictDoNothing()
        .returning(),
    ]);
    return added.length > 0;
  },

  async holder(of) {
    const wanted = "hash" in of ? eq(tokens.hash, of.hash) : named(of.name);
    const [caller] = await db
      .select({ name: tokens.name, role: tokens.role, agent: tokens.agent, token_hash: tokens.hash })
      .from(tokens)
      .where(and(wanted, isNull(tokens.revoked_at), isNull(tokens.suspended_at)));
    return caller ?? null;
  },

  async revoke(id) {
    const revoked_at = sql`coalesce(revoked_at, ${clock.now().toISOString()})`;
    const [row] = await db.update(tokens).set({ revoked_at }).where(eq(tokens.id, id)).returning();
    return row ? toToken(row) : null;
  },

  async resume(id) {
    const [row] = await db
      .update(tokens)
      .set({ suspended_at: null })
      .where(and(eq(tokens.id, id), isSuspended))
      .returning();
    return row ? toToken(row) : null;
  },

  async tokens({ limit, cursor }) {
    const rows = await db
      .select()
      .from(tokens)
      .where(gt(tokens.seq, Number(cursor ?? 0)))
      .orderBy(tokens.seq)
      .limit(limit + 1);
    return toPage(rows, limit, toToken);
  },

  async addSession(session) {
    await db.batch([
      db.delete(sessions).where(lte(sessions.expires_at, clock.now().getTime())),
      db.insert(sessions).values(session).onConflictDoNothing(),
    ]);
  },

  async session(hash, kind) {
    const [row] = await db
      .select()
      .from(sessions)
      .where(isOpen(hash, kind, clock));
    return row?.token_hash ?? null;
  },

  async endSession(hash, kind) {
    const [row] = await db
      .delete(sessions)
      .where(isOpen(hash, kind, clock))
      .returning();
    return row?.token_hash ?? null;
  },
});
