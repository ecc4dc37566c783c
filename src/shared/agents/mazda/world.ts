import { DEFAULT_ENTITY } from "../../contracts/directory.ts";
import type { Services } from "../../contracts/services.ts";
import { type MazdaWorld, todayOf } from "./task.ts";

/** Every entity's vendors and categories: all of them, or only what was not learned from a holdout case. */
export async function worldOf(services: Services, view: "directory" | "trainDirectory"): Promise<MazdaWorld> {
  const directories: MazdaWorld["directories"] = {};
  for (const entity of new Set([DEFAULT_ENTITY, ...(await services.documents.entities())])) {
    directories[entity] = await services.books(entity)[view]();
  }
  return { today: todayOf(services.now()), directories };
}
