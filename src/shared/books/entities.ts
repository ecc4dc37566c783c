import { parsed } from "../core/operation.ts";
import { DEFAULT_ENTITY, type Entities, EntityQuery, noSuchEntity } from "./contracts/entities.ts";

/** So that a run of uploads asks D1 once in this time. Books that are changed just as they are deleted come back. */
const TRUSTED_MS = 2_000;

const trustedUntil = new Map<string, number>();

export function forgetEntity(key: string): void {
  trustedUntil.delete(key);
}

/** The refusal names those that exist only to a caller who may list them. */
export async function requireEntity(entities: Entities, entity: string, mayList: boolean): Promise<void> {
  if (entity === DEFAULT_ENTITY || Date.now() < (trustedUntil.get(entity) ?? 0)) return;
  const known = await entities.list();
  if (!known.some(({ key }) => key === entity)) throw noSuchEntity(entity, mayList ? known : null);
  trustedUntil.set(entity, Date.now() + TRUSTED_MS);
}

/** For an agent whose task may name an entity. */
export async function requireEntityOf(entities: Entities, input: unknown): Promise<void> {
  const { entity } = Object(input);
  if (typeof entity !== "string") return;
  await requireEntity(entities, parsed(EntityQuery, { entity: entity || undefined }).entity, false);
}
