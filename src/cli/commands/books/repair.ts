import { counted } from "../../../shared/core/wording.ts";
import { repairSharedReceipt } from "../../../shared/documents/operations/imports.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { section, show } from "../../output.ts";

export const repair = booksCommand("repair")
  .description("move a statement that was filed as a receipt to document_url")
  .argument("<document>", "its id, as `mazda audit` lists it")
  .action(async (document_id: string, options: ServerOptions): Promise<void> => {
    const result = await connect(options).call(repairSharedReceipt, {}, { document_id });
    show(options, result, [
      `Moved it on ${counted(result.moved.length, "expense")}.`,
      ...section(
        "Left as they were:",
        result.left.map(({ expense_id, reason }) => `${expense_id}: ${reason}`),
      ),
    ]);
    if (result.left.length > 0) process.exitCode = EXIT.waiting;
  });
