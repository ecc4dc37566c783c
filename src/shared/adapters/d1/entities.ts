import { DEFAULT_ENTITY } from "../../contracts/directory.ts";
import type { Entities } from "../../contracts/entities.ts";
import type { Database } from "./bulk.ts";
import { documents } from "./tables/documents.ts";
import { entities } from "./tables/entities.ts";

export const d1Entities = (db: Database): Entities => ({
  async list() {
    const [named, used] = await db.batch([
      db.select().from(entities),
      db.selectDistinct({ key: documents.entity }).from(documents),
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
});
