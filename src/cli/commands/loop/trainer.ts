import { Option } from "commander";
import {
  getRunReview,
  listReviews as listReviewsOperation,
} from "../../../shared/agents/trainer/operations/reviews.ts";
import { ReviewVerdict } from "../../../shared/loop/contracts/reviews.ts";
import { connect } from "../../connect.ts";
import { parser, type ServerOptions, serverCommand } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Options = ServerOptions & { verdict?: ReviewVerdict; agent?: string; limit: string };

const toVerdict = parser(
  (text) => ReviewVerdict.safeParse(text.toUpperCase()).data ?? null,
  `one of ${ReviewVerdict.options.join(", ")}`,
);

async function listReviews(options: Options): Promise<void> {
  const { verdict, agent, limit } = options;
  const page = await connect(options).call(listReviewsOperation, { verdict, agent, limit });
  const rows = page.items.map((each) => [each.id, each.verdict, each.outcome ?? "-", each.subject, each.summary]);
  const table = columns([["RUN", "VERDICT", "OUTCOME", "SUBJECT", "SUMMARY"], ...rows]);
  const more = page.next_cursor ? ["There are older ones: raise --limit."] : [];
  show(options, page, rows.length > 0 ? [...table, ...more] : ["There are no such reviews."]);
}

export const trainer = serverCommand("trainer")
  .description("list the Trainer's reviews, or print its report on one run")
  .argument("[run]", "a run's id, or a document's")
  .addOption(new Option("--verdict <verdict>", `only ${ReviewVerdict.options.join(", ")}`).argParser(toVerdict))
  .option("--agent <name>", "only this agent's runs")
  .option("--limit <count>", "how many of the newest, up to 1000", "50")
  .action(async (run: string | undefined, options: Options): Promise<void> => {
    if (run === undefined) return listReviews(options);
    const report = await connect(options).call(getRunReview, { id: run });
    show(options, report, report.report_markdown.trimEnd().split("\n"));
  });
