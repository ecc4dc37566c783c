import { setTimeout as sleep } from "node:timers/promises";
import type { ReferenceAudit } from "../../../shared/books/contracts/exchange.ts";
import { counted } from "../../../shared/core/wording.ts";
import { auditReferences, getReferenceAudit } from "../../../shared/documents/operations/imports.ts";
import { type Api, ApiError, POLL_MS } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { section, show } from "../../output.ts";

async function runAudit(api: Api): Promise<ReferenceAudit> {
  const latest = (): Promise<ReferenceAudit | null> =>
    api.call(getReferenceAudit).catch((error) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    });
  const before = await latest();
  await api.call(auditReferences);
  for (;;) {
    const idle = (await api.pending()) === 0;
    const result = await latest();
    if (result && result.finished_at !== before?.finished_at) return result;
    if (idle) throw new Error("The audit did not finish. The server's log has the cause.");
    await sleep(POLL_MS);
  }
}

export const audit = booksCommand("audit")
  .description("check that every reference leads to a stored file")
  .option("--last", "show the latest result, and start no audit")
  .action(async (options: ServerOptions & { last?: boolean }): Promise<void> => {
    const api = connect(options);
    const result = options.last ? await api.call(getReferenceAudit) : await runAudit(api);
    const { dead, shared_receipts } = result;
    show(options, result, [
      `Checked ${counted(result.documents_checked, "document")} at ${result.finished_at}: ${dead.length} missing.`,
      ...section(
        "Dead references:",
        dead.flatMap((lost) => [
          `${lost.document_id} ${lost.name ?? ""}: ${lost.expense_ids.join(", ")}`,
          `  ${lost.remedy}`,
        ]),
      ),
      ...section(
        "The receipt of several unrelated expenses (if it is a statement, run: mazda repair DOCUMENT):",
        shared_receipts.map(({ document_id, expense_ids }) => `${document_id}: ${expense_ids.join(", ")}`),
      ),
    ]);
    if (dead.length + shared_receipts.length > 0) process.exitCode = EXIT.waiting;
  });
