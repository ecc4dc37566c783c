import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";

export const EntityKey = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/i, "expected up to 63 letters, digits, - or _")
  .toLowerCase();

export const Entity = z
  .strictObject({ key: EntityKey.describe("What `?entity=` takes"), name: z.string().trim().min(1).max(200) })
  .meta({ id: "Entity" });
export type Entity = z.infer<typeof Entity>;

/** `known` is null for a caller who may not list them. */
export function noSuchEntity(key: string, known: Entity[] | null): Refusal {
  const others = known ? ` There are: ${known.map((each) => each.key).join(", ")}.` : "";
  const remedy = "New books are made in Settings. Or run: mazda entities KEY NAME. A program calls POST /v1/entities.";
  return new Refusal(404, `There is no entity "${key}".${others} ${remedy}`);
}

export interface Entities {
  /** The default one and all that were made, or that hold a document or a change, by key. An unnamed one's name is its key. */
  list(): Promise<Entity[]>;
  /** Makes it known, and leaves a name that it already has. */
  add(key: string): Promise<void>;
  name(entity: Entity): Promise<void>;
  /** Forgets it, with these documents. It stays listed if it has any other. */
  remove(key: string, document_ids: string[]): Promise<void>;
}

export const DEFAULT_ENTITY = "default";

export const EntityQuery = z.object({
  entity: EntityKey.default(DEFAULT_ENTITY),
});

/** What people are shown for the default books until they are given a name. */
export const MAIN_BOOKS = "Main books";

/** "the books of Elm Street Pantry", for a sentence. */
export function booksCalled(entities: Entity[], key: string): string {
  const name = entities.find((each) => each.key === key)?.name ?? key;
  return name === DEFAULT_ENTITY ? `the ${MAIN_BOOKS}` : `the books of ${name}`;
}
