import { listHistory, undoChange } from "../../../shared/books/operations/expenses.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const history = booksCommand("history")
  .description("list the latest changes to the books")
  .argument("[expense]", "only those to this expense")
  .option("--limit <number>", "how many, up to 1000", "30")
  .action(async (expense_id: string | undefined, options: ServerOptions & { limit: string }): Promise<void> => {
    const page = await connect(options).call(listHistory, { expense_id, limit: options.limit });
    const rows = page.items.map(({ id, at, actor, summary, undone_by }) => [
      id,
      at.slice(0, 16).replace("T", " "),
      actor,
      undone_by ? `${summary} (undone)` : summary,
    ]);
    show(options, page, rows.length === 0 ? ["No changes."] : columns([["ID", "WHEN (UTC)", "WHO", "WHAT"], ...rows]));
  });

export const undo = booksCommand("undo")
  .description("take back a change")
  .argument("<change>", "its id, from `mazda history`")
  .action(async (id: string, options: ServerOptions): Promise<void> => {
    const result = await connect(options).call(undoChange, { id });
    showChange(options, result, [result.summary]);
  });
