import { z } from "zod";

export const PageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "expected the next_cursor of an earlier page")
    .optional(),
});
export type PageQuery = z.infer<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export const pageOf = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

/** Cuts a page from `limit + 1` rows: the spare row only shows that there is more. */
export function toPage<Row extends { seq: number }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
): Page<Item> {
  const kept = rows.slice(0, limit);
  return { items: kept.map(toItem), next_cursor: rows.length > limit ? String(kept.at(-1)?.seq) : null };
}

/** A page of a short list that is held whole. */
export function slicePage<Item>(items: Item[], { limit, cursor }: PageQuery): Page<Item> {
  const start = Number(cursor ?? 0);
  const rows = items.slice(start, start + limit + 1).map((item, index) => ({ seq: start + index + 1, item }));
  return toPage(rows, limit, ({ item }) => item);
}

/** The items in their order, in parts of at most `characters` of JSON and `count` items. A larger item is a part alone. */
export function inParts<Item>(
  items: Iterable<Item>,
  characters: number,
  { count, toJson = JSON.stringify }: { count?: number; toJson?: (item: Item) => string } = {},
): Item[][] {
  const parts: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const { length } = toJson(item);
    if (length > room || parts.at(-1)?.length === (count ?? Infinity)) {
      parts.push([]);
      room = characters;
    }
    parts.at(-1)?.push(item);
    room -= length + 1;
  }
  return parts;
}
