import { listCategories } from "../../../shared/books/operations/directory.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const categories = booksCommand("categories")
  .description("list the categories that an expense can have")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list(listCategories);
    const rows = items.map(({ key, name, functional_class }) => [key, name, functional_class]);
    show(options, { items }, columns([["KEY", "NAME", "CLASS"], ...rows]));
  });
