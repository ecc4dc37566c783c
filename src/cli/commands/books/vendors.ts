import {
  addVendor as addVendorOperation,
  editVendor as editVendorOperation,
  listVendors,
  mergeVendors as mergeVendorsOperation,
} from "../../../shared/books/operations/directory.ts";
import type { Vendor } from "../../../shared/finance/contracts/directory.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Options = ServerOptions & {
  rename?: string;
  alias?: string[];
  removeAlias?: string[];
  category?: string | false;
};

const table = (items: Vendor[]): string[] =>
  columns([
    ["KEY", "NAME", "CATEGORY", "ALIASES"],
    ...items.map(({ vendor_key, name, category, aliases }) => [vendor_key, name, category ?? "-", aliases.join(", ")]),
  ]);

export const vendors = booksCommand("vendors")
  .description("list the known vendors")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list(listVendors);
    show(options, { items }, items.length === 0 ? ["There are no vendors yet."] : table(items));
  });

export const addVendor = booksCommand("add-vendor")
  .description("add a vendor; earlier expenses that waited for it get it")
  .argument("<name>")
  .option("--alias <names...>", "other ways that receipts or the bank write it")
  .option("--category <key>", "its default category")
  .action(async (name: string, options: Options & { category?: string }): Promise<void> => {
    const body = { name, aliases: options.alias, category: options.category };
    const added = await connect(options).call(addVendorOperation, {}, body);
    showChange(options, added, [`Its key is ${added.vendor_key}.`]);
  });

export const editVendor = booksCommand("edit-vendor")
  .description("rename a vendor, or change its aliases or default category")
  .argument("<vendor>", "its key or name")
  .option("--rename <name>", "its new name")
  .option("--alias <names...>", "aliases to add")
  .option("--remove-alias <names...>", "aliases to remove")
  .option("--category <key>", "its default category")
  .option("--no-category", "take its default category away")
  .action(async (label: string, options: Options): Promise<void> => {
    const { rename, alias, removeAlias, category } = options;
    const vendor = await connect(options).call(
      editVendorOperation,
      { id: label },
      {
        name: rename,
        add_aliases: alias,
        remove_aliases: removeAlias,
        category: category === false ? null : category,
      },
    );
    showChange(options, vendor, table([vendor]));
  });

export const mergeVendors = booksCommand("merge-vendors")
  .description("make two vendors one")
  .argument("<from>", "the vendor that goes")
  .argument("<into>", "the vendor that stays")
  .action(async (from: string, into: string, options: ServerOptions): Promise<void> => {
    const vendor = await connect(options).call(mergeVendorsOperation, { id: from }, { into });
    showChange(options, vendor, table([vendor]));
  });
