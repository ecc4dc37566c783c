import { eq, sql } from "drizzle-orm";
import { DEFAULT_ENTITY, type Entities } from "../../books/contracts/entities.ts";
import type { Database } from "../../core/platform/bulk.ts";
import { documents, filedTexts } from "../tables/documents.ts";
import { entities } from "../tables/entities.ts";

/** It hops along the index from one entity to the next, where DISTINCT would read an entry for every document. */
export const ENTITIES_WITH_DOCUMENTS = `with recursive used(key) as (
    select min(entity) from documents
    union all select (select min(entity) from documents where entity > used.key) from used where key is not null)
  select key from used where key is not null`;

export const d1Entities = (db: Database): Entities => ({
  async list() {
    const [named, used] = await db.batch([
      db.select().from(entities),
      db.select({ key: sql<string>`key` }).from(sql.raw(`(${ENTITIES_WITH_DOCUMENTS})`)),
    ]);
    const names = new Map(named.map(({ key, name }) => [key, name]));
    const keys = new Set([DEFAULT_ENTITY, ...names.keys(), ...used.map(({ key }) => key)]);
    return [...keys].sort().map((key) => ({ key, name: names.get(key) ?? key }));
  },

  async add(key) {
    await db.insert(entities).values({ key, name: key }).onConflictDoNothing();
  },

  async name(entity) {
    await db.insert(entities).values(entity).onConflictDoUpdate({ target: entities.key, set: entity });
  },

  async remove(key, document_ids) {
    const ids = sql`(select value from json_each(${JSON.stringify(document_ids)}))`;
    await db.batch([
      db.delete(filedTexts).where(sql`${filedTexts.id} in ${ids}`),
      db.delete(documents).where(sql`${documents.id} in ${ids}`),
      db.delete(entities).where(eq(entities.key, key)),
    ]);
  },
});
