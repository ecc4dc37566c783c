import type { TreeNode } from "../../../src/shared/books/contracts/editing.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { CATEGORY_TREE } from "../../../src/shared/finance/categories.ts";
import type { Category } from "../../../src/shared/finance/contracts/directory.ts";
import { columnsOf, dbOf, select } from "../query.ts";
import { categories, categorySuccessors } from "../tables.ts";

/** Gives new books a tree of their own, so that a later release cannot recategorise what they hold. */
export function seedCategories(sql: SqlStorage): void {
  const db = dbOf(sql);
  if (db.select().from(categories).limit(1).get()) return;
  for (const node of CATEGORY_TREE) db.insert(categories).values(node).run();
}

const readNodes = (sql: SqlStorage): TreeNode[] =>
  dbOf(sql)
    .select()
    .from(categories)
    .orderBy(categories.seq)
    .all()
    .map(({ seq: _, ...node }) => node);

export const readLeaves = (sql: SqlStorage): Category[] =>
  readNodes(sql).flatMap(({ key, name, functional_class, parent }) =>
    functional_class ? { key, name, functional_class, parent } : [],
  );

/** Every group and leaf, each group followed by what is under it. */
export function readTree(sql: SqlStorage): TreeNode[] {
  const children = Map.groupBy(readNodes(sql), ({ parent }) => parent);
  const under = (parent: string | null): TreeNode[] =>
    (children.get(parent) ?? []).flatMap((node) => [node, ...under(node.key)]);
  return under(null);
}

/** The key of the leaf that a person means by a key or a name, in any letter case. */
export function leafKey(leaves: Category[], label: string): string {
  const wanted = label.trim().toLowerCase();
  const leaf = leaves.find(({ key }) => key === wanted) ?? leaves.find(({ name }) => name.toLowerCase() === wanted);
  if (leaf) return leaf.key;
  const under = leaves.filter(({ parent }) => parent === wanted).map(({ key }) => key);
  throw new Refusal(
    422,
    under.length > 0
      ? `The category "${label}" is a heading. Choose one under it: ${under.join(", ")}.`
      : `There is no category "${label}". GET /v1/categories lists the keys.`,
  );
}

/** A category that has been added again since stands for itself. */
export const readSuccessors = (sql: SqlStorage): Record<string, string> =>
  Object.fromEntries(
    select(
      sql,
      columnsOf(categorySuccessors),
      "from category_successors where key not in (select key from categories)",
    ).map(({ key, successor }) => [key, successor]),
  );

/** What would have been guessed to be in `key`, or in one that it succeeded, is from now on guessed to be in `into`. */
export function succeed(sql: SqlStorage, key: string, into: string | null): void {
  sql.exec("delete from category_successors where key = ?", key);
  if (into === null) return;
  sql.exec("update category_successors set successor = ? where successor = ?", into, key);
  dbOf(sql).insert(categorySuccessors).values({ key, successor: into }).run();
}
