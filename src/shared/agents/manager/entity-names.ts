import { DEFAULT_ENTITY, type Entity, MAIN_BOOKS } from "../../books/contracts/entities.ts";
import { Refusal } from "../../core/refusal.ts";

/** Any other name may be an entity whose books are not here, and ours must not be given as its. */
const OURSELVES = /^(?:(?:the|our|my)_)?(?:all|main|primary|current|books|company|org|organi[sz]ation|non_?profit)$/;

/** A name without its case, accents and punctuation: "Missing receipt" is `missing_receipt`. */
export const folded = (name: string): string =>
  (
    name
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join("_");

/** The key of the entity that a key or a name means. Opening the books of any other would make them. */
export function entityMeant(entities: Entity[], given: string = DEFAULT_ENTITY): string {
  const exact = entities.find(({ key }) => key === given.trim().toLowerCase());
  if (exact) return exact.key;
  const [only, other] = entities.filter(({ key, name }) => [folded(key), folded(name)].includes(folded(given)));
  if (only && !other) return only.key;
  const [sole, second] = entities;
  if (sole && !second && OURSELVES.test(folded(given))) return sole.key;
  const known = entities.map(({ key, name }) => (key === name ? key : `${key} (${name})`)).join(", ");
  throw new Refusal(404, `${only ? "More than one" : "No"} entity is called "${given}". There are: ${known}.`);
}

export function entitiesNamed(entities: Entity[], text: string): Entity[] {
  const words = `_${folded(text)}_`;
  return entities.filter(({ key, name }) =>
    [key, name === DEFAULT_ENTITY ? MAIN_BOOKS : name].some(
      (each) => folded(each) && words.includes(`_${folded(each)}_`),
    ),
  );
}

/**
 * The books that a tool's `entity` stands for in answering a question. To a model "default" means the books in hand, so
 * it means the selected ones, unless the question itself names the default books.
 */
export function inSelected(
  entities: Entity[],
  { entity: selected, text }: { entity: string | null; text: string },
  given: string | null | undefined,
): string | undefined {
  const label = given?.trim() || undefined;
  if (!label || !selected) return label ?? selected ?? undefined;
  if (folded(label) !== DEFAULT_ENTITY) return label;
  return entitiesNamed(entities, text).some(({ key }) => key === DEFAULT_ENTITY) ? label : selected;
}
