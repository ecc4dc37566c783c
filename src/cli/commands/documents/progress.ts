import { COUNTED, markInWords } from "../../../shared/documents/contracts/queue.ts";
import { getProgress } from "../../../shared/documents/operations/documents.ts";
import { connect } from "../../connect.ts";
import { booksCommand } from "../../options.ts";
import { columns, listed, show } from "../../output.ts";

const HEADINGS = ["MONTH", "TRANSACTIONS", "DECISIONS", "OPEN", "TOUCHES PER 100", "CORRECTED", "UNFINISHED", "RIGHT"];

const progress = booksCommand("progress")
  .description("show touches per 100 transactions and the share posted rightly, month by month")
  .action(async (options): Promise<void> => {
    const { months, marks } = await connect(options).call(getProgress, {});
    const rows = months.map((each) =>
      [
        each.month,
        each.transactions,
        each.decisions,
        each.open_questions + each.uncategorised_payees,
        each.touches_per_100?.toFixed(1) ?? "-",
        each.corrected,
        each.unfinished,
        each.posted_rightly === null ? "-" : `${Math.round(100 * each.posted_rightly)}%`,
      ].map(String),
    );
    const lines = [
      ...columns([HEADINGS, ...rows], [1, 2, 3, 4, 5, 6, 7]),
      ...listed(
        "Changes of the wrapper:",
        marks,
        (mark) => `${mark.at}  ${markInWords(mark)}${mark.reached ? `, with the books at ${mark.reached}` : ""}`,
      ),
      ...["", COUNTED.touches, "", COUNTED.rightly],
    ];
    show(options, { months, marks }, months.length > 0 ? lines : ["These books have no transactions yet."]);
  });

export const commands = [progress];
