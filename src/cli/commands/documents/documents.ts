import { Option } from "commander";
import { DocumentStatus } from "../../../shared/documents/contracts/documents.ts";
import { listDocuments } from "../../../shared/documents/operations/documents.ts";
import { DocumentKind } from "../../../shared/finance/contracts/kinds.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { show } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";

export const documents = booksCommand("documents")
  .description("list documents, or search their names, vendors and filed text")
  .argument("[words...]", "all must be there")
  .addOption(new Option("--kind <kind>", "only this kind").choices(DocumentKind.options))
  .addOption(new Option("--status <status>", "only this status").choices(DocumentStatus.options))
  .action(async (words: string[], options: ServerOptions & { kind?: string; status?: string }): Promise<void> => {
    const { kind, status } = options;
    const found = await connect(options).list(listDocuments, { q: words.join(" "), kind, status });
    show(options, found, found.length > 0 ? found.flatMap(describeDocument) : ["No document matches."]);
  });
