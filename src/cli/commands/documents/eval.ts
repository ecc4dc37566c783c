import { Command } from "@commander-js/extra-typings";
import { formatCents } from "../../../shared/core/money.ts";
import { changeSettings } from "../../../shared/documents/operations/books.ts";
import { withThrowAway } from "../../connect.ts";
import { readLabels } from "../../eval/labels.ts";
import { type Accuracy, formatShare, type Result, scoreReceipt, summarize } from "../../eval/score.ts";
import { currencyOption, dateOrderOption, jsonOption } from "../../options.ts";
import { columns, section, show } from "../../output.ts";
import { uploadAll } from "./upload.ts";

const accuracyRow = (name: string, { right, posted, wrong_among_posted }: Accuracy): string[] => [
  name,
  ...[right, posted, wrong_among_posted].map(formatShare),
];

const figures = ({ date, total_cents }: Result["read"]): string =>
  `${date ?? "-"} ${total_cents === null ? "-" : formatCents(total_cents)}`;

const missRow = ({ id, status, read, expected }: Result): string[] => [
  id,
  status,
  `read ${figures(read)}`,
  `labelled ${figures(expected)}`,
];

const evaluate = new Command("eval")
  .description("measure accuracy on labelled receipts, in throw-away books")
  .argument("<file.jsonl>", "a line for each receipt: id, text or file, date_iso, total_cents, and optionally company")
  .addOption(dateOrderOption())
  .addOption(currencyOption())
  .option("--set-aside", "report a fixed third of the vendors apart, and keep them out of --misses")
  .option("--misses", "list the receipts that were read wrong")
  .addOption(jsonOption())
  .action(async (file, options): Promise<void> => {
    const receipts = await readLabels(file);
    const sources = receipts.map(({ source }) => source);
    const outcomes = await withThrowAway(async (api) => {
      const { dateOrder: date_order, currency } = options;
      if (date_order || currency) await api.call(changeSettings, {}, { date_order, currency });
      return uploadAll(api, sources);
    });
    const results = receipts.flatMap((receipt, at) => (outcomes[at] ? [scoreReceipt(receipt, outcomes[at])] : []));

    const all = summarize(results);
    const open = results.filter(({ set_aside }) => !(options.setAside && set_aside));
    const parts = options.setAside && {
      tuning: summarize(open),
      set_aside: summarize(results.filter(({ set_aside }) => set_aside)),
    };
    const misses = options.misses ? open.filter(({ right }) => right === false) : undefined;
    const reasons = all.hold_reasons.map(({ count, reason }) => [String(count), reason]);
    show(options, { ...all, ...parts, misses }, [
      ...columns([
        ["", "Total and date both right", "Posted with no person", "Wrong among the posted"],
        accuracyRow("All", all),
        ...(parts ? [accuracyRow("Tuning", parts.tuning), accuracyRow("Set aside", parts.set_aside)] : []),
      ]),
      ...section("Commonest reasons for not posting:", columns(reasons, [0])),
      ...section("Read wrong:", columns(misses?.map(missRow) ?? [])),
    ]);
  });

export const commands = [evaluate];
