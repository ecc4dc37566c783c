import { getSnapshot, getStoredSnapshot } from "../../../shared/agents/manager/operations/warehouse.ts";
import { type Amount, EXCEPTIONS, type Snapshot } from "../../../shared/books/contracts/warehouse.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, section, show } from "../../output.ts";

const sums = (totals: Amount[]): string =>
  totals.map(({ amount_cents, currency }) => `${formatCents(amount_cents)} ${currency}`).join("; ");

function describe({ snapshot_id, taken_at, spent_by_month, unsorted, exceptions }: Snapshot): string[] {
  const flagged = [
    ...EXCEPTIONS.map((kind) => [
      kind.replace("_", " "),
      String(exceptions[kind].count),
      sums(exceptions[kind].totals),
    ]),
    ["open review notes", String(exceptions.open_review_notes), ""],
    ["held documents", String(exceptions.held_documents), ""],
  ];
  return [
    `${snapshot_id}, taken at ${taken_at}`,
    ...section(
      "Spent",
      columns(
        spent_by_month.map((total) => [total.month, sums([total])]),
        [1],
      ),
    ),
    ...unsorted.map(unsortedInWords),
    ...section("Exceptions", columns(flagged, [1])),
    ...section("Statements that do not add up", exceptions.statement_breaks.newest),
  ];
}

export const snapshot = booksCommand("snapshot")
  .description("show the books in totals and exceptions")
  .argument("[id]", "a snapshot that a reply cites (default: the books as they are now)")
  .action(async (id: string | undefined, options: ServerOptions): Promise<void> => {
    const api = connect(options);
    const found = await (id ? api.call(getStoredSnapshot, { id }) : api.call(getSnapshot));
    show(options, found, describe(found));
  });
