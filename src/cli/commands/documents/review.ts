import type { ReviewNote } from "../../../shared/books/contracts/review-notes.ts";
import { flowAnswers, ITEM_NOUNS, NOTE_QUESTIONS } from "../../../shared/books/questions.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import type { Document } from "../../../shared/documents/contracts/documents.ts";
import type { Question, ReviewQueue } from "../../../shared/documents/contracts/queue.ts";
import { getReviewQueue, listDocuments } from "../../../shared/documents/operations/documents.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand } from "../../options.ts";
import { columns, indent, section, show } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";

function waysToResolve({ id, kind, document_id, subjects, candidates }: ReviewNote): string[] {
  const [row] = subjects;
  if (kind === "unsorted_row" && row) {
    return Object.entries(flowAnswers(row.amount_cents > 0)).map(
      ([flow, answer]) => `${answer}: mazda mark-row ${row.id} ${flow}`,
    );
  }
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
  const items = [...note.subjects, ...note.candidates].map(
    ({ id, kind, date, amount_cents, currency, description }) => [
      ITEM_NOUNS[kind],
      date,
      `${formatCents(amount_cents)} ${currency}`,
      description,
      id,
    ],
  );
  return [
    `${note.id}  ${NOTE_QUESTIONS[note.kind].question}`,
    ...indent([note.detail, ...indent(columns(items, [2])), ...waysToResolve(note)]),
  ];
}

const HEADINGS: Record<Question["sort"], string> = {
  held: "Held. Confirm or fix each with `mazda correct ID`:",
  failed: "Failed. Give the figures with `mazda correct ID`, or try `mazda retry ID`:",
  note: "Notes on the books:",
  vendor: "Posted, from an unknown vendor:",
};

function describeQuestion(question: Question): string[] {
  if (question.sort === "note") return describeNote(question.note);
  if (question.sort !== "vendor") return describeDocument(question.document);
  const { id, title, expense, expense_ids, printed } = question;
  const more = expense_ids.length > 1 ? `, and ${counted(expense_ids.length - 1, "more expense")}` : "";
  const way = printed ? "mazda add-vendor NAME --alias PRINTED_NAME" : `mazda edit-expense ${id} --vendor NAME`;
  const amount = `${formatCents(expense.amount_cents)} ${expense.currency}`;
  return [`${id}  ${title}`, ...indent([`${expense.date} · ${amount}${more}`, `Name it: ${way}`])];
}

/** Beside the queue, the JSON has its documents in full, with their rows and expenses. */
async function withDocuments(api: Api, { questions, more, waiting }: ReviewQueue): Promise<object> {
  const documents = await api.list(listDocuments);
  const ids = (sort: Question["sort"]): Set<string> =>
    new Set(
      questions.flatMap((each) => (each.sort !== sort ? [] : each.sort === "vendor" ? each.expense_ids : each.id)),
    );
  const among = (wanted: Set<string>): Document[] => documents.filter(({ id }) => wanted.has(id));
  const nameless = ids("vendor");
  return {
    questions,
    more,
    held: among(ids("held")),
    failed: among(ids("failed")),
    waiting: among(new Set(waiting.map(({ id }) => id))),
    unknown_vendor: documents.filter(({ fields, expense_ids }) => fields && expense_ids.some((id) => nameless.has(id))),
    notes: questions.flatMap((each) => (each.sort === "note" ? each.note : [])),
  };
}

export const review = booksCommand("review")
  .description("list what waits for a person")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const queue = await api.call(getReviewQueue, { limit: 1_000 });
    const lines = [
      ...[...Map.groupBy(queue.questions, ({ sort }) => sort)].flatMap(([sort, questions]) =>
        section(HEADINGS[sort], [
          ...questions.flatMap(describeQuestion),
          ...(queue.more.includes(sort) ? ["More come up as these are dealt with."] : []),
        ]),
      ),
      ...section("Waiting for a service:", queue.waiting.flatMap(describeDocument)),
    ];
    const found = options.json ? await withDocuments(api, queue) : queue;
    show(options, found, lines.length === 0 ? ["Nothing waits for a person."] : lines.slice(1));
    if (lines.length > 0) process.exitCode = EXIT.waiting;
  });
