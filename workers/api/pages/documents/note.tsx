import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import type { NoteItem, ReviewNote } from "../../../../src/shared/books/contracts/review-notes.ts";
import { resolveReviewNote } from "../../../../src/shared/books/operations/payments.ts";
import { ITEM_NOUNS, NOTE_QUESTIONS } from "../../../../src/shared/books/questions.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Html } from "../parts/blocks.tsx";
import { Line, rowPage } from "../parts/books.tsx";
import { Call, fieldOf, Submit } from "../parts/forms.tsx";
import { day, sentenceOf } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

type File = { id: string; name: string };
type Props = { note: ReviewNote; expenses: Expense[]; files: File[]; next: string };

/** With `field`, one of them is to be picked. */
function Side({ items, files, field }: { items: NoteItem[]; files: File[]; field: string | null }): Html {
  const { href } = useVisit();
  return (
    <ul class="plain lines-of-money">
      {items.map(({ id, kind, date, description, amount_cents, currency, document_id, expense_id }) => {
        // Candidates that tie read alike, so only their files tell them apart.
        const file = files.find((each) => each.id === document_id);
        const about = `${ITEM_NOUNS[kind]}, ${date ? day(date) : "no date"}`;
        const label = `${description}: ${about}${file ? `, from ${file.name}` : ""}`;
        return (
          <Line
            control={field && <input type="radio" form="choose" name={field} value={id} aria-label={label} required />}
            name={description}
            to={kind === "row" ? href(rowPage(id)) : expense_id && href("/expenses", { expense: expense_id })}
            cents={Math.abs(amount_cents)}
            currency={currency}
          >
            {about}
            {amount_cents < 0 && ", money in"}
            {file && [", from ", <a href={href(`/documents/${file.id}`, { expense: expense_id })}>{file.name}</a>]}
          </Line>
        );
      })}
    </ul>
  );
}

export function NoteForm({ note, expenses, files, next }: Props): Html {
  const { href } = useVisit();
  const { question, answers, picks } = NOTE_QUESTIONS[note.kind];
  const typing = note.kind === "unconfirmed_entries";
  return (
    <>
      <h3>{question}</h3>
      {[note.subjects, note.candidates].map((items, at) => (
        <Side
          items={items}
          files={files}
          field={picks && items.length > 1 ? fieldOf(resolveReviewNote, `expense_ids.${at}`) : null}
        />
      ))}
      <ul class="plain stack">
        {expenses.map((expense) => (
          <li>
            <a href={href("/expenses", { expense: expense.id })}>{sentenceOf(expense)}</a>
          </li>
        ))}
      </ul>
      <div class="row">
        {typing && (
          <a class="button primary" href={href(`/documents/${note.document_id}`)} autofocus>
            Type the entries
          </a>
        )}
        {Object.entries(answers).map(([action, answer], at) => (
          <Call
            to={target(resolveReviewNote, { id: note.id })}
            id={action}
            next={next}
            done="Your answer is saved."
            undoable
          >
            <Submit
              name={fieldOf(resolveReviewNote, "action")}
              value={action}
              {...(at === 0 && !typing && { class: "primary", autofocus: true })}
            >
              {answer}
            </Submit>
          </Call>
        ))}
      </div>
    </>
  );
}
