import { route } from "../api.ts";
import { connect } from "../connect.ts";
import { describeDocument, exitFor } from "../describe-document.ts";
import { booksCommand, type ServerOptions } from "../options.ts";
import { show } from "../output.ts";
import { documentWaiter, statusOf } from "../upload.ts";

export const retry = booksCommand("retry")
  .description("read a held or failed document again")
  .argument("<id>", "the document, as `mazda review` shows it")
  .action(async (id: string, options: ServerOptions): Promise<void> => {
    const api = connect(options);
    await api.post(route`/v1/documents/${id}/retry`);
    const document = await documentWaiter(api)(id);
    show(options, document, describeDocument(document));
    process.exitCode = exitFor([statusOf(document)]);
  });
