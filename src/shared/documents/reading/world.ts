import { DEFAULT_ENTITY, type Entity } from "../../books/contracts/entities.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { withoutLessons } from "../contracts/hidden-lessons.ts";
import { MAZDA, type MazdaWorld, todayOf } from "../contracts/reading.ts";

/** An entity that nobody has named goes by its key, which no paper prints. */
function named(directory: Directory, entities: Entity[], entity: string): Directory {
  const name = entities.find(({ key }) => key === entity)?.name ?? entity;
  return name === entity ? directory : { ...directory, organisation: name };
}

/** What one entity's books know, with the organisation's name. */
export async function fetchDirectory(
  services: Pick<DocumentsDeps, "books" | "entities" | "documents" | "now">,
  entity: string,
): Promise<Directory> {
  const [directory, entities] = await Promise.all([services.books(entity).directory(), services.entities.list()]);
  return named(directory, entities, entity);
}

/** Every entity's vendors and categories: all of them, or only what was not learned from a holdout case. */
export async function worldOf(
  services: Pick<DocumentsDeps, "books" | "entities" | "cases" | "now">,
  view: "directory" | "trainDirectory",
): Promise<MazdaWorld> {
  const directories: MazdaWorld["directories"] = {};
  const entities = await services.entities.list();
  for (const entity of new Set([DEFAULT_ENTITY, ...entities.map(({ key }) => key)])) {
    directories[entity] = named(await services.books(entity)[view](), entities, entity);
  }
  if (view === "trainDirectory") {
    // The books know the split of a correction alone. That of any other case is drawn when it is stored.
    const holdout = (await services.cases.heads(MAZDA)).filter(({ split }) => split === "holdout");
    const hidden = new Set<string | null>(holdout.flatMap(({ id, identity }) => [id, identity]));
    for (const [entity, directory] of Object.entries(directories))
      directories[entity] = withoutLessons(directory, (payee, { case_id }) => hidden.has(payee) || hidden.has(case_id));
  }
  return { today: todayOf(services.now()), directories };
}
