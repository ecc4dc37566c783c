import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import type { BooksDeps } from "./contracts/deps.ts";

export const upkeep: ModuleUpkeep<BooksDeps> = {
  async waiting({ entities, books }) {
    const all = await entities.list();
    const notes = await Promise.all(all.map(({ key }) => books(key).listReviewNotes({ limit: 1_000, status: "open" })));
    return [[notes.flatMap(({ items }) => items).length, "review note"]];
  },
  prunes: {
    async snapshots({ entities, books }, lapse, at) {
      const entity = (await entities.list())[at];
      if (!entity) return null;
      return (await books(entity.key).dropSnapshots(lapse)) ? at + 1 : at;
    },
  },
};
