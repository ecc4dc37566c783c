import { z } from "zod";

export const EntityKey = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/i, "expected up to 63 letters, digits, - or _")
  .toLowerCase();

export const Entity = z
  .strictObject({ key: EntityKey.describe("What `?entity=` takes"), name: z.string().trim().min(1).max(200) })
  .meta({ id: "Entity" });
export type Entity = z.infer<typeof Entity>;

export interface Entities {
  /** The default one and all that were named, sent a document or changed, by key. An unnamed one's name is its key. */
  list(): Promise<Entity[]>;
  /** Makes it known, and leaves a name that it already has. */
  add(key: string): Promise<void>;
  name(entity: Entity): Promise<void>;
}
