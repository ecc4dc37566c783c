import { Option } from "@commander-js/extra-typings";
import { LessonEdit } from "../../../shared/books/contracts/lessons.ts";
import { applyLesson, editLesson, forgetLesson, listLessons } from "../../../shared/books/operations/lessons.ts";
import { guessEarlier } from "../../../shared/books/operations/review.ts";
import { LessonKind } from "../../../shared/finance/contracts/lessons.ts";
import { connect } from "../../connect.ts";
import { booksCommand, EARLIER, lifted, toCents } from "../../options.ts";
import { columns, showChange, showList } from "../../output.ts";

const ID = ["<id>", "the lesson, from `mazda lessons`"] as const;

const lessons = booksCommand("lessons")
  .description("list what people have taught the books, with how often each lesson was used")
  .argument("[words...]", "only those that say these")
  .addOption(new Option("--kind <kind>", "only those of one kind").choices(LessonKind.options))
  .action(async (words, options): Promise<void> => {
    const items = await connect(options).list(listLessons, { kind: options.kind, q: words.join(" ") || undefined });
    const rows = items.map(({ id, uses, taught_by, taught_at, says, would_change }) => [
      id,
      String(uses),
      taught_by ?? "-",
      taught_at?.slice(0, 10) ?? "-",
      would_change > 0 ? `${says} It would change ${would_change} earlier.` : says,
    ]);
    const none =
      options.kind || words.length > 0
        ? "No lesson matches."
        : "There are no lessons yet. Correcting a document or setting a category teaches one.";
    showList(options, items, columns([["ID", "USED", "BY", "ON", "LESSON"], ...rows], [1]), none);
  });

const editCommand = booksCommand("edit-lesson")
  .description("change what a lesson says")
  .argument(...ID)
  .option("--category <key>", "for a lesson on a category")
  .addOption(new Option("--flow <flow>", "for a lesson on rows").choices(LessonEdit.shape.flow.unwrap().options))
  .option("--wording <text>", "only for rows that the bank words like this one")
  .option("--no-wording", "for a category: however the bank words it")
  .option("--amount <amount>", "for a category: only payments of this amount", toCents)
  .option("--no-amount", "for a category: of any amount")
  .option("--name <name>", "for a vendor's name")
  .option("--vendor <name>", "for an alias: the vendor that it stands for")
  .option("--giver <name>", "for a lesson on a giver: her name in the books")
  .option("--label <words>", "for a layout: the words beside the figure")
  .option(...EARLIER)
  .action(async (id, options): Promise<void> => {
    const { category, flow, name, vendor, label, giver, earlier } = options;
    const [wording, amount_cents] = [lifted(options.wording), lifted(options.amount)];
    const body = { category, flow, name, vendor, label, giver, wording, amount_cents, earlier };
    showChange(options, await connect(options).call(editLesson, { id }, body), []);
  });

const applyCommand = booksCommand("apply-lesson")
  .description("apply a lesson to the earlier ones, but for what a person set and closed months")
  .argument(...ID)
  .action(async (id, options): Promise<void> => {
    const result = await connect(options).call(applyLesson, { id });
    showChange(options, result, [`Changed ${result.changed} earlier.`]);
  });

const forgetCommand = booksCommand("forget-lesson")
  .description("forget a lesson")
  .argument(...ID)
  .option("--earlier", "also take it off what it settled in open months")
  .action(async (id, options): Promise<void> => {
    const result = await connect(options).call(forgetLesson, { id, earlier: options.earlier && "true" });
    const changed = options.earlier ? [`Changed ${result.changed} earlier.`] : [];
    showChange(options, result, [`Forgot: ${result.says}`, ...changed]);
  });

const guessCommand = booksCommand("guess-earlier")
  .description("give the expenses of an earlier release a payee and a guessed category")
  .action(async (options): Promise<void> => {
    const result = await connect(options).call(guessEarlier, {});
    showChange(options, result, [`Changed ${result.changed} earlier.`]);
  });

export const commands = [lessons, editCommand, applyCommand, forgetCommand, guessCommand];
