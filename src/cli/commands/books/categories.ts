import type { Category } from "../../../shared/finance/contracts/directory.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const categories = booksCommand("categories")
  .description("list the categories that an expense can have")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list<Category>("/v1/categories");
    const rows = items.map(({ key, name, functional_class }) => [key, name, functional_class]);
    show(options, { items }, columns([["KEY", "NAME", "CLASS"], ...rows]));
  });
