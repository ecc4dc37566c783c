import { NONE } from "../../../shared/books/contracts/income.ts";
import { type Group, GroupAnswer, type PayeeGroup } from "../../../shared/books/contracts/review.ts";
import type { ReviewNote } from "../../../shared/books/contracts/review-notes.ts";
import { listExpenses } from "../../../shared/books/operations/expenses.ts";
import { listIncome } from "../../../shared/books/operations/income.ts";
import { answerGroup } from "../../../shared/books/operations/review.ts";
import { flowAnswers, ITEM_NOUNS, NOTE_QUESTIONS } from "../../../shared/books/questions.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import { isVoided } from "../../../shared/documents/contracts/documents.ts";
import {
  type Question,
  questionCount,
  type ReviewQueue,
  SORT_NAMES,
} from "../../../shared/documents/contracts/queue.ts";
import { getReviewQueue, listDocuments } from "../../../shared/documents/operations/documents.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand } from "../../options.ts";
import { columns, indent, section, show, showChange } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";

const MEMBERS_SHOWN = 5;
const LIMIT = 1_000;

function waysToResolve({ id, kind, document_id, subjects, candidates }: ReviewNote): string[] {
  const [row] = subjects;
  if (kind === "unsorted_row" && row) {
    return [
      ...Object.entries(flowAnswers(row.amount_cents > 0)).map(
        ([flow, answer]) => `${answer}: mazda sort ${id} ${flow}`,
      ),
      "For one row alone, and no lesson, add --only ROW.",
    ];
  }
  if (kind === "which_deposit")
    return ["See its deposits: mazda income-papers --status doubtful", `Then: mazda support ${document_id} ROW`];
  const { answers, picks } = NOTE_QUESTIONS[kind];
  const sides = picks ? [subjects, candidates].filter((side) => side.length > 1) : [];
  const choices = sides.map((side) => ` <${side.map((item) => item.id).join("|")}>`).join("");
  return [
    ...(kind === "unconfirmed_entries" ? [`Type them: mazda entries ${document_id}`] : []),
    ...Object.entries(answers).map(
      ([action, answer]) =>
        `${answer}: mazda resolve ${id} --${action.replace("_", "-")}${action === "choose" ? choices : ""}`,
    ),
  ];
}

function describeNote(note: ReviewNote): string[] {
  const subjects = note.kind === "unsorted_row" ? note.subjects.slice(0, MEMBERS_SHOWN) : note.subjects;
  const items = [...subjects, ...note.candidates].map(({ id, kind, date, amount_cents, currency, description }) => [
    ITEM_NOUNS[kind],
    date,
    `${formatCents(amount_cents)} ${currency}`,
    description,
    id,
  ]);
  return [
    `${note.id}  ${NOTE_QUESTIONS[note.kind].question}`,
    ...indent([note.detail, ...indent(columns(items, [2])), ...waysToResolve(note)]),
  ];
}

const WAYS = {
  held: "Confirm or fix it with `mazda correct ID`.",
  failed: "Give its figures with `mazda correct ID`, or try `mazda retry ID`.",
};

const sumOf = ({ amount_cents, currency }: Group): string =>
  amount_cents === null ? "no sum" : `${formatCents(amount_cents)} ${currency ?? ""}`.trim();

function describeQuestion(question: Question, at: number): string[] {
  const { sort, count, members } = question;
  const heading = `${at + 1}. ${SORT_NAMES[sort]}${count > 1 ? ` · ${count} alike` : ""} · ${sumOf(question)}`;
  if (question.sort === "note") return section(heading, describeNote(question.note));
  const others = members.slice(1, MEMBERS_SHOWN).map(({ name }) => name);
  const more = count > MEMBERS_SHOWN ? ` and ${count - MEMBERS_SHOWN} more` : "";
  return section(heading, [
    ...describeDocument(question.document),
    ...indent([
      ...(question.document.question ? [] : [WAYS[question.sort]]),
      ...(others.length > 0 ? [`The answer also settles ${others.join(", ")}${more}.`] : []),
    ]),
  ]);
}

const unlisted = (total: number, listed: unknown[]): string[] =>
  total > listed.length ? [`${total - listed.length} smaller ones come up as these are dealt with.`] : [];

function describePayees(heading: string, groups: PayeeGroup[], total: number): string[] {
  const rows = groups.map((group) => {
    const { id, count, title, guess } = group;
    return [id, String(count), sumOf(group), title, guess?.category ?? "", guess?.reason ?? ""];
  });
  return section(heading, [...columns(rows, [1, 2]), ...unlisted(total, groups)]);
}

/** Beside the queue, the JSON has every document that is in it, with its rows and expenses. */
async function withDocuments(api: Api, queue: ReviewQueue): Promise<object> {
  const [documents, expenses] = await Promise.all([
    api.list(listDocuments),
    api.list(listExpenses, { status: "NEEDS_VENDOR_KEY" }),
  ]);
  const [nameless, waiting] = [new Set(expenses.map(({ id }) => id)), new Set(queue.waiting.map(({ id }) => id))];
  return {
    ...queue,
    held: documents.filter(({ status }) => status === "held"),
    failed: documents.filter((document) => document.status === "failed" && !isVoided(document)),
    waiting: documents.filter(({ id }) => waiting.has(id)),
    unknown_vendor: documents.filter(({ fields, expense_ids }) => fields && expense_ids.some((id) => nameless.has(id))),
    notes: queue.questions.flatMap((each) => (each.sort === "note" ? each.note : [])),
  };
}

export const review = booksCommand("review")
  .description("list what waits for a person, in groups, the largest sums first")
  .option("--guesses", "also list the latest month's guessed categories")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const queue = await api.call(getReviewQueue, { limit: LIMIT });
    const { questions, uncategorised, guesses, guess_month, counts } = queue;
    const hasBareIncome = (await api.call(listIncome, { category: NONE, limit: "1" })).items.length > 0;
    const waiting = [
      ...questions.flatMap(describeQuestion),
      ...unlisted(questionCount(queue), questions),
      ...section("Waiting for a service:", queue.waiting.flatMap(describeDocument)),
    ];
    const lines = [
      ...(waiting.length > 0
        ? waiting.slice(1)
        : [
            counts.uncategorised > 0 || hasBareIncome
              ? `No question waits, but some ${counts.uncategorised > 0 ? "spending" : "income"} has no category.`
              : "Nothing waits for a person.",
          ]),
      ...describePayees(
        "Optional: spending with no category. Give one with `mazda sort ID CATEGORY`:",
        uncategorised,
        counts.uncategorised,
      ),
      ...(hasBareIncome ? ["", "Optional: `mazda income --category none` lists the deposits with no category."] : []),
      ...(queue.unguessed > 0
        ? [
            "",
            `Optional: \`mazda guess-earlier\` gives payees and guesses to ${queue.unguessed} from an earlier release.`,
          ]
        : []),
      ...(options.guesses
        ? describePayees(
            `Optional: the guesses of ${guess_month}. Change one with \`mazda sort ID CATEGORY\`:`,
            guesses,
            counts.guessed,
          )
        : counts.guessed > 0
          ? [
              "",
              `Optional: \`mazda review --guesses\` shows ${counted(counts.guessed, "guess", "guesses")} of ${guess_month}.`,
            ]
          : []),
    ];
    show(options, options.json ? await withDocuments(api, queue) : queue, lines);
    if (waiting.length > 0) process.exitCode = EXIT.waiting;
  });

export const sort = booksCommand("sort")
  .description("answer for a whole group of rows or expenses, and for later ones like them")
  .argument("<id>", "the group, as `mazda review` lists it")
  .argument("<answer>", "for rows: purchase, refund, deposit or transfer; for spending: a category")
  .option("--only <id>", "answer for this one row or expense, and teach nothing")
  .option("--vendor <name>", "who was paid, where the payment names nobody")
  .action(async (id, answer, options): Promise<void> => {
    const flow = id.startsWith("note_") ? GroupAnswer.shape.flow.safeParse(answer).data : undefined;
    const body = { ...(flow ? { flow } : { category: answer }), only: options.only, vendor: options.vendor };
    const result = await connect(options).call(answerGroup, { id }, body);
    const left = result.left_in_closed_months;
    showChange(options, result, [
      `Settled ${counted(result.changed, flow ? "row" : "expense")}.${left > 0 ? ` Left in closed months: ${left}.` : ""}`,
    ]);
  });
