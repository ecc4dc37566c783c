import { eq } from "drizzle-orm";
import type { CategoryEdit, NewCategory, TreeNode } from "../../../src/shared/books/contracts/editing.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { FunctionalClass } from "../../../src/shared/finance/contracts/directory.ts";
import { lessonsOfKind } from "../../../src/shared/finance/contracts/lessons.ts";
import { vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { squash } from "../../../src/shared/finance/words.ts";
import { announce, type Change, record } from "../change.ts";
import { recategoriseLines } from "../editing/line-items.ts";
import { guardCategory } from "../editing/locks.ts";
import { selectEvidence } from "../evidence.ts";
import { movePlans } from "../figures/budget.ts";
import { checkFree as checkNotIncome, readIncomeCategories } from "../income/names.ts";
import { rewriteLessons } from "../lessons/store.ts";
import { revise } from "../matching/attachments.ts";
import { edit, type Serving } from "../methods.ts";
import { dbOf, selectColumn } from "../query.ts";
import { categories, expenses } from "../tables.ts";
import { leafKey, readTree, succeed } from "./categories.ts";

function lookUp(tree: TreeNode[], label: string): TreeNode | undefined {
  const wanted = label.toLowerCase();
  return tree.find(({ key }) => key === wanted) ?? tree.find(({ name }) => name.toLowerCase() === wanted);
}

function findNode(tree: TreeNode[], label: string, status: 404 | 422 = 404): TreeNode {
  const node = lookUp(tree, label);
  if (!node) throw new Refusal(status, `There is no category "${label}". GET /v1/category-tree lists them.`);
  return node;
}

/** The group and those above it, nearest first. */
function lineOf(tree: TreeNode[], label: string | null | undefined): string[] {
  if (!label) return [];
  const group = findNode(tree, label, 422);
  if (group.functional_class)
    throw new Refusal(422, `${group.name} is a category and not a group, so nothing can go under it.`);
  return [group.key, ...lineOf(tree, group.parent)];
}

/** A category is given by its key or its name, so neither may be another's. */
function checkFree(tree: TreeNode[], key: string | null, label: string): void {
  const other = lookUp(
    tree.filter((node) => node.key !== key),
    label,
  );
  if (other) throw new Refusal(409, `There is already a category ${other.name} (${other.key}).`);
}

function save(change: Change, before: TreeNode | null, node: TreeNode): void {
  if (!record(change, "categories", node.key, before, node)) return;
  dbOf(change.sql).insert(categories).values(node).onConflictDoUpdate({ target: categories.key, set: node }).run();
  change.directory.forget();
}

const groupHasNoClass = (): Refusal => new Refusal(422, "A group has no functional class; only its leaves do.");

export function addCategory(change: Change, { name, group, ...wanted }: NewCategory): TreeNode {
  const tree = readTree(change.sql);
  if (!squash(name)) throw new Refusal(422, `The name "${name}" has no letter or digit to make a key from.`);
  const key = vendorKeyOf(name);
  for (const label of [name, key]) checkFree(tree, null, label);
  checkNotIncome(readIncomeCategories(change.sql), key);
  const above = lineOf(tree, wanted.parent);
  if (group && wanted.functional_class) throw groupHasNoClass();
  const inherited = above.flatMap((each) => FunctionalClass.safeParse(each).data ?? [])[0];
  const functional_class = group ? null : (wanted.functional_class ?? inherited);
  if (functional_class === undefined) {
    throw new Refusal(
      422,
      `Say which kind of spending this category is: ${FunctionalClass.options.join(", ")}. A program gives it as functional_class.`,
    );
  }
  const node = { key, name, parent: above[0] ?? null, functional_class };
  save(change, null, node);
  announce(change, key, `Added the ${group ? "group" : "category"} ${name}.`, node);
  return node;
}

export function editCategory(change: Change, label: string, edit: CategoryEdit): TreeNode {
  const tree = readTree(change.sql);
  const before = findNode(tree, label);
  const { name = before.name, parent = before.parent, functional_class = before.functional_class } = edit;
  if (edit.name) checkFree(tree, before.key, name);
  const above = lineOf(tree, parent);
  if (above.includes(before.key)) throw new Refusal(422, `${before.name} cannot go under itself or one of its groups.`);
  if (functional_class !== before.functional_class) {
    if (!before.functional_class) throw groupHasNoClass();
    guardCategory(change.sql, before.key);
  }
  const after = { ...before, name, parent: above[0] ?? null, functional_class };
  save(change, before, after);
  const what = Object.entries(edit).map(([field, value]) => `${field.replace("_", " ")} ${value ?? "none"}`);
  announce(change, before.key, `Gave the category ${before.name} the ${what.join(", ")}.`, { before, after });
  return after;
}

/** What still needs a category, in words; null when nothing does. */
export function useOfCategory(change: Change, key: string): string | null {
  const { sql, directory } = change;
  const child = readTree(sql).find(({ parent }) => parent === key);
  if (child) return `${child.name} is under it`;
  const lesson = lessonsOfKind(directory.get().lessons, "category").find(({ category }) => category === key);
  if (lesson) return `it is the default of the vendor ${directory.vendor(lesson.vendor_key)?.name ?? lesson.payee}`;
  const [expense_id] = selectColumn(
    sql,
    expenses.id,
    `from expenses where merged_into is null
     and (category = ?1 or id in (select parent_id from line_items where category = ?1)) limit 1`,
    key,
  );
  return expense_id ? `the expense ${expense_id} has it` : null;
}

export function removeCategory(change: Change, label: string, intoLabel: string | null): { key: string } {
  const { sql, directory } = change;
  const tree = readTree(sql);
  const node = findNode(tree, label);
  const { key, name, functional_class } = node;
  const into = intoLabel === null ? null : leafKey(directory.get().categories, intoLabel);
  if (into === key) throw new Refusal(422, `${name} cannot be merged into itself.`);
  const use = into && functional_class ? null : useOfCategory(change, key);
  if (use) {
    const remedy = functional_class ? "Name a category to move its expenses and vendors into." : "Move that first.";
    throw new Refusal(409, `${name} cannot be deleted: ${use}. ${remedy}`);
  }
  // Books with no category at all would be given the starting tree again.
  if (tree.length === 1) throw new Refusal(409, `${name} is the last category. Add another first.`);

  rewriteLessons(change, { kind: "category", value: key }, (lesson) => (into ? { ...lesson, category: into } : null));
  recategoriseLines(change, key, into);
  movePlans(sql, key, into);
  const save = selectEvidence(sql, "where category = ?", key).map((evidence) => ({ ...evidence, category: into }));
  revise(change, { save, match: false });
  succeed(sql, key, into);
  record(change, "categories", key, node, null);
  dbOf(sql).delete(categories).where(eq(categories.key, key)).run();
  directory.forget();
  const summary = into ? `Merged the category ${name} into ${into}.` : `Deleted the category ${name}.`;
  announce(change, key, summary, { before: node, into });
  return { key };
}

export const categoryOperations = {
  listCategories: ({ directory }, query) => slicePage(directory.get().categories, query),
  getCategoryTree: ({ sql }, query) => slicePage(readTree(sql), query),
  addCategory: edit("category.added", addCategory),
  editCategory: edit("category.changed", (change, { id, ...wanted }) => editCategory(change, id, wanted)),
  removeCategory: edit("category.removed", (change, { id, into }) => removeCategory(change, id, into ?? null)),
} satisfies Serving;
