import { Option } from "commander";
import type { TreeNode } from "../../../shared/books/contracts/editing.ts";
import {
  addCategory as addCategoryOperation,
  editCategory as editCategoryOperation,
  getCategoryTree,
  removeCategory as removeCategoryOperation,
} from "../../../shared/books/operations/directory.ts";
import { FunctionalClass } from "../../../shared/finance/contracts/directory.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Options = ServerOptions & { rename?: string; under?: string; class?: string; group?: boolean; into?: string };

const classOption = (): Option =>
  new Option("--class <class>", "its functional class").choices(FunctionalClass.options);

const describe = ({ key, name, parent, functional_class }: TreeNode): string[] => [
  `${name} (${key}): ${functional_class ?? "a group"}${parent ? `, under ${parent}` : ""}.`,
];

export const categoryTree = booksCommand("category-tree")
  .description("show the groups and the categories under them")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list(getCategoryTree);
    const margins = new Map<string | null, string>();
    const rows = items.map(({ key, name, parent, functional_class }) => {
      const margin = margins.get(parent) ?? "";
      margins.set(key, `${margin}  `);
      return [margin + name, key, functional_class ?? ""];
    });
    show(options, { items }, columns([["NAME", "KEY", "CLASS"], ...rows]));
  });

export const addCategory = booksCommand("add-category")
  .description("add a category or a group")
  .argument("<name>")
  .option("--under <group>", "the group that it belongs to")
  .addOption(classOption())
  .option("--group", "make a group, to hold other categories")
  .action(async (name: string, options: Options): Promise<void> => {
    const body = { name, parent: options.under, functional_class: options.class, group: options.group };
    const node = await connect(options).call(addCategoryOperation, {}, body);
    showChange(options, node, describe(node));
  });

export const editCategory = booksCommand("edit-category")
  .description("rename or move a category, or change its functional class")
  .argument("<category>", "its key or name")
  .option("--rename <name>", "its new name")
  .option("--under <group>", "the group to move it to")
  .addOption(classOption())
  .action(async (label: string, options: Options): Promise<void> => {
    const body = { name: options.rename, parent: options.under, functional_class: options.class };
    const node = await connect(options).call(editCategoryOperation, { id: label }, body);
    showChange(options, node, describe(node));
  });

export const removeCategory = booksCommand("remove-category")
  .description("delete a category, or merge it into another")
  .argument("<category>", "its key or name")
  .option("--into <category>", "where its expenses and vendor defaults go")
  .action(async (label: string, options: Options): Promise<void> => {
    const removed = await connect(options).call(removeCategoryOperation, { id: label, into: options.into });
    showChange(options, removed, [`The category ${label} is gone.`]);
  });
