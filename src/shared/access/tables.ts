import { sql } from "drizzle-orm";
import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Role } from "../core/roles.ts";
import type { Session } from "./contracts/access.ts";

export const tokens = sqliteTable(
  "tokens",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    hash: text().notNull().unique(),
    name: text().notNull(),
    role: text().$type<Role>().notNull(),
    created_by: text().notNull(),
    created_at: text().notNull(),
    revoked_at: text(),
    suspended_at: text(),
    agent: text(),
  },
  (table) => [uniqueIndex("tokens_by_name").on(sql`lower(${table.name})`).where(sql`revoked_at is null`)],
);

export const sessions = sqliteTable("sessions", {
  hash: text().primaryKey(),
  kind: text().$type<Session["kind"]>().notNull(),
  token_hash: text().notNull(),
  expires_at: integer().notNull(),
});
