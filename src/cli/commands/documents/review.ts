import type { ReviewNote } from "../../../shared/books/contracts/review-notes.ts";
import { listExpenses, listReviewNotes } from "../../../shared/books/operations/expenses.ts";
import { flowAnswers, ITEM_NOUNS, NOTE_QUESTIONS } from "../../../shared/books/questions.ts";
import { formatCents } from "../../../shared/core/money.ts";
import type { Document } from "../../../shared/documents/contracts/documents.ts";
import { listDocuments } from "../../../shared/documents/operations/documents.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand } from "../../options.ts";
import { columns, indent, section, show } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";

interface Review {
  held: Document[];
  failed: Document[];
  waiting: Document[];
  unknown_vendor: Document[];
  notes: ReviewNote[];
}

async function gather(api: Api): Promise<Review> {
  const [documents, nameless, notes] = await Promise.all([
    api.list(listDocuments),
    // Asked of the books, since a document keeps the reading it had before its vendor was taught.
    api.list(listExpenses, { status: "NEEDS_VENDOR_KEY" }),
    api.list(listReviewNotes),
  ]);
  const ids = new Set(nameless.map(({ id }) => id));
  return {
    held: documents.filter(({ status }) => status === "held"),
    failed: documents.filter(({ status }) => status === "failed"),
    waiting: documents.filter(({ status, reason }) => status === "queued" && reason),
    unknown_vendor: documents.filter(({ fields, expense_ids }) => fields && expense_ids.some((id) => ids.has(id))),
    notes,
  };
}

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

export const review = booksCommand("review")
  .description("list what waits for a person")
  .action(async (options): Promise<void> => {
    const found = await gather(connect(options));
    const listed = (heading: string, documents: Document[]): string[] =>
      section(heading, documents.flatMap(describeDocument));
    const lines = [
      ...listed("Held. Confirm or fix each with `mazda correct ID`:", found.held),
      ...listed("Failed. Give the figures with `mazda correct ID`, or try `mazda retry ID`:", found.failed),
      ...listed("Waiting for a service:", found.waiting),
      ...listed("Posted, from an unknown vendor. Name it with `mazda correct ID --vendor NAME`:", found.unknown_vendor),
      ...section("Notes on the books:", found.notes.flatMap(describeNote)),
    ];
    show(options, found, lines.length === 0 ? ["Nothing waits for a person."] : lines.slice(1));
    if (lines.length > 0) process.exitCode = EXIT.waiting;
  });
