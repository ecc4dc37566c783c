import { Option } from "@commander-js/extra-typings";
import type { TreeNode } from "../../../shared/books/contracts/editing.ts";
import {
  addCategory,
  addVendor,
  editCategory,
  editVendor,
  getCategoryTree,
  listVendors,
  mergeVendors,
  removeCategory,
  removeVendor,
} from "../../../shared/books/operations/directory.ts";
import { deleteEntity, listEntities, putEntity } from "../../../shared/documents/operations/books.ts";
import { FunctionalClass, type Vendor } from "../../../shared/finance/contracts/directory.ts";
import { connect } from "../../connect.ts";
import { booksCommand, EARLIER, serverCommand } from "../../options.ts";
import { columns, show, showChange, showList } from "../../output.ts";

const vendorTable = (items: Vendor[]): string[] =>
  columns([
    ["KEY", "NAME", "CATEGORY", "ALIASES"],
    ...items.map(({ vendor_key, name, category, aliases }) => [vendor_key, name, category ?? "-", aliases.join(", ")]),
  ]);

const vendors = booksCommand("vendors")
  .description("list the known vendors")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listVendors);
    showList(options, items, vendorTable(items), "There are no vendors yet.");
  });

const addVendorCommand = booksCommand("add-vendor")
  .description("add a vendor; earlier expenses that waited for it get it")
  .argument("<name>")
  .option("--alias <names...>", "other ways that receipts or the bank write it")
  .option("--category <key>", "its default category")
  .action(async (name, options): Promise<void> => {
    const body = { name, aliases: options.alias, category: options.category };
    const added = await connect(options).call(addVendor, {}, body);
    showChange(options, added, [`Its key is ${added.vendor_key}.`]);
  });

const editVendorCommand = booksCommand("edit-vendor")
  .description("rename a vendor, or change its aliases or default category")
  .argument("<vendor>", "its key or name")
  .option("--rename <name>", "its new name")
  .option("--alias <names...>", "aliases to add")
  .option("--remove-alias <names...>", "aliases to remove")
  .option("--category <key>", "its default category")
  .option("--no-category", "take its default category away")
  .option("--receipt", "its expenses need receipts again")
  .option("--no-receipt", "its expenses need no receipt")
  .option(...EARLIER)
  .action(async (label, options): Promise<void> => {
    const { rename, alias, removeAlias, category, receipt, earlier } = options;
    const aliases = { add_aliases: alias, remove_aliases: removeAlias };
    const edit = {
      ...aliases,
      name: rename,
      needs_receipt: receipt,
      earlier,
      category: category === false ? null : category,
    };
    const vendor = await connect(options).call(editVendor, { id: label }, edit);
    showChange(options, vendor, vendorTable([vendor]));
  });

const removeVendorCommand = booksCommand("remove-vendor")
  .description("remove a vendor that has no expenses")
  .argument("<vendor>", "its key or name")
  .action(async (id, options) =>
    showChange(options, await connect(options).call(removeVendor, { id }), [`The vendor ${id} is gone.`]),
  );

const mergeVendorsCommand = booksCommand("merge-vendors")
  .description("make two vendors one")
  .argument("<from>", "the vendor that goes")
  .argument("<into>", "the vendor that stays")
  .action(async (from, into, options): Promise<void> => {
    const vendor = await connect(options).call(mergeVendors, { id: from }, { into });
    showChange(options, vendor, vendorTable([vendor]));
  });

const classOption = (): Option<"--class <class>"> =>
  new Option("--class <class>", "its functional class").choices(FunctionalClass.options);

const describeNode = ({ key, name, parent, functional_class }: TreeNode): string[] => [
  `${name} (${key}): ${functional_class ?? "a group"}${parent ? `, under ${parent}` : ""}.`,
];

const categoryTree = booksCommand("category-tree")
  .description("show the groups and the categories under them")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(getCategoryTree);
    const margins = new Map<string | null, string>();
    const rows = items.map(({ key, name, parent, functional_class }) => {
      const margin = margins.get(parent) ?? "";
      margins.set(key, `${margin}  `);
      return [margin + name, key, functional_class ?? ""];
    });
    show(options, { items }, columns([["NAME", "KEY", "CLASS"], ...rows]));
  });

const addCategoryCommand = booksCommand("add-category")
  .description("add a category or a group")
  .argument("<name>")
  .option("--under <group>", "the group that it belongs to")
  .addOption(classOption())
  .option("--group", "make a group, to hold other categories")
  .action(async (name, options): Promise<void> => {
    const body = { name, parent: options.under, functional_class: options.class, group: options.group };
    const node = await connect(options).call(addCategory, {}, body);
    showChange(options, node, describeNode(node));
  });

const editCategoryCommand = booksCommand("edit-category")
  .description("rename or move a category, or change its functional class")
  .argument("<category>", "its key or name")
  .option("--rename <name>", "its new name")
  .option("--under <group>", "the group to move it to")
  .addOption(classOption())
  .action(async (label, options): Promise<void> => {
    const body = { name: options.rename, parent: options.under, functional_class: options.class };
    const node = await connect(options).call(editCategory, { id: label }, body);
    showChange(options, node, describeNode(node));
  });

const removeCategoryCommand = booksCommand("remove-category")
  .description("delete a category, or merge it into another")
  .argument("<category>", "its key or name")
  .option("--into <category>", "where its expenses and vendor defaults go")
  .action(async (label, options): Promise<void> => {
    const removed = await connect(options).call(removeCategory, { id: label, into: options.into });
    showChange(options, removed, [`The category ${label} is gone.`]);
  });

const entities = serverCommand("entities")
  .description("list the entities that have books here, or add, name or delete one")
  .argument("[key]", "what --entity takes")
  .argument("[name]", "its full name")
  .option("--delete", "delete these books, if they are empty")
  .action(async (key, name, options): Promise<void> => {
    const api = connect(options);
    if (options.delete) {
      if (!key) throw new Error("Say which books to delete: mazda entities KEY --delete.");
      await api.call(deleteEntity, { key });
    } else if (key) await api.call(putEntity, {}, { key, name: name ?? "" });
    const items = await api.list(listEntities);
    show(options, { items }, columns([["KEY", "NAME"], ...items.map((entity) => [entity.key, entity.name])]));
  });

export const commands = [
  vendors,
  addVendorCommand,
  editVendorCommand,
  mergeVendorsCommand,
  removeVendorCommand,
  categoryTree,
  addCategoryCommand,
  editCategoryCommand,
  removeCategoryCommand,
  entities,
];
