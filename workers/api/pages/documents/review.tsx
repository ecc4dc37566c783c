import type { Child } from "hono/jsx";
import { z } from "zod";
import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { addVendor } from "../../../../src/shared/books/operations/directory.ts";
import { editExpense } from "../../../../src/shared/books/operations/expenses.ts";
import { type Operation, type Target, target } from "../../../../src/shared/core/operation.ts";
import { counted } from "../../../../src/shared/core/wording.ts";
import { type Question, SORT_NAMES } from "../../../../src/shared/documents/contracts/queue.ts";
import { reviewQueue } from "../../../../src/shared/documents/queue.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { Decide, twinOf } from "../loop/decide.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Empty, Heading } from "../parts/blocks.tsx";
import { Call, CategorySelect, Field, fieldOf, Submit, VendorNames } from "../parts/forms.tsx";
import { sentenceOf } from "../parts/words.ts";
import type { Visit } from "../visit.ts";
import { withNames } from "./named.tsx";
import { NoteForm } from "./note.tsx";
import { questionsOf } from "./question.tsx";
import { viewerOf } from "./viewer.tsx";

const EXPENSES_SHOWN = 12;

type VendorProps = { question: Extract<Question, { sort: "vendor" }>; directory: Directory; next: string };

/** A name that is printed becomes the vendor's alias. A check prints none, so only its own expense is named. */
function VendorForm({ question: { expense, title: name, printed }, directory, next }: VendorProps): Html {
  const to: Target | Operation = printed ? addVendor : target(editExpense, { id: expense.id });
  return (
    <Call to={to} next={next} done="The vendor is named." undoable class="stack">
      {printed && <input type="hidden" name={fieldOf(addVendor, "aliases")} value={name} data-as="each" />}
      <Field label="Vendor: a new one, or one that you have">
        <input
          name={printed ? fieldOf(addVendor, "name") : fieldOf(editExpense, "vendor")}
          list="vendors"
          value={printed ? name : ""}
          autocomplete="off"
          required
          autofocus
        />
      </Field>
      <VendorNames vendors={directory.vendors} />
      <Field label={printed ? "Its usual category" : "Category"}>
        {/* Left as it is, it must not replace the usual category of a vendor that is known already. */}
        <CategorySelect
          name={printed ? fieldOf(addVendor, "category") : fieldOf(editExpense, "category")}
          categories={directory.categories}
          value={printed ? null : expense.category}
          none="Leave it as it is"
        />
      </Field>
      <div class="row">
        <Submit class="primary">Save</Submit>
      </div>
    </Call>
  );
}

async function panes(visit: Visit, item: Question, next: string): Promise<Html> {
  const { services, books } = visit;
  const directory = await books.directory();
  const viewer = async (id: string | null | undefined, expense?: Expense, isOther = false): Promise<Html | null> => {
    const document = id ? await services.documents.get(id) : null;
    return (
      document &&
      viewerOf(visit, { document, expense, ...(isOther && { title: `The other document: ${document.name}` }) })
    );
  };
  const beside = (shown: Html | null, reason: Child, form: Html, other?: Html | null): Html => (
    <div class="columns">
      <div class="stack">
        {shown ?? (
          <Card>
            <Empty>There is no document to show.</Empty>
          </Card>
        )}
        {other}
      </div>
      <Card title={item.title}>
        <div class={`note ${item.sort === "failed" ? "bad" : "doubt"}`}>{reason}</div>
        {form}
      </Card>
    </div>
  );
  if (item.sort === "note") {
    const { note } = item;
    const items = [...note.subjects, ...note.candidates];
    const named = items.length > 0 ? [note.subjects[0]?.expense_id, note.candidates[0]?.expense_id] : note.expense_ids;
    const [expenses, files] = await Promise.all([
      Promise.all(named.slice(0, EXPENSES_SHOWN).flatMap((id) => (id ? books.getExpense({ id }) : []))),
      services.documents.stored(items.flatMap(({ document_id }) => document_id ?? [])),
    ]);
    const ownerOf = (id: string | null, among = expenses): Expense | undefined =>
      among.find(({ documents }) => documents.some(({ document_id }) => document_id === id));
    const other = note.other_document_id === note.document_id ? null : note.other_document_id;
    return beside(
      await viewer(note.document_id, ownerOf(note.document_id)),
      await withNames(visit, note.detail),
      <NoteForm note={note} expenses={items.length > 0 ? [] : expenses} files={files} next={next} />,
      await viewer(other, ownerOf(other, items.length > 0 ? expenses.toReversed() : expenses), true),
    );
  }
  if (item.sort === "vendor") {
    const { expense } = item;
    const reason = `${sentenceOf(expense)} is in the books, but its vendor is not known.`;
    return beside(
      await viewer(expense.documents[0]?.document_id, expense),
      reason,
      <VendorForm question={item} directory={directory} next={next} />,
    );
  }
  const { document } = item;
  const worded = await withNames(visit, document.reason);
  const twin = await twinOf(visit, document);
  const questions = await questionsOf(services, document);
  // The reason names the API's fields, and a question with buttons says the same in plain words.
  const why = (
    <details>
      <summary>It needs an answer from you</summary>
      {worded}
    </details>
  );
  return beside(
    await viewerOf(visit, { document }),
    questions.choices.length > 0 ? why : worded,
    <Decide document={document} questions={questions} directory={directory} next={next} twin={twin} />,
    await viewer(twin?.documents[0]?.document_id, twin, true),
  );
}

const input = { item: z.string().optional(), at: z.coerce.number().int().min(0).default(0) };

page({ path: "/review", summary: "What waits for a person, one at a time", input }, async (visit, query) => {
  const { questions: items, more, waiting } = await reviewQueue(visit.services, { entity: visit.entity });
  const named = items.findIndex(({ id }) => id === query.item);
  const at = named >= 0 ? named : Math.min(query.at, items.length - 1);
  const item = items[at];
  const to = (place: number): string => visit.href("/review", { at: place });
  const body = item ? (
    <>
      <Heading
        title="Review"
        about={`${at + 1} of ${items.length}${more.length > 0 ? "+" : ""} · ${SORT_NAMES[item.sort]}`}
      >
        {at > 0 && (
          <a class="button" href={to(at - 1)} data-key="k">
            Previous
          </a>
        )}
        {at < items.length - 1 && (
          <a class="button" href={to(at + 1)} data-key="j">
            Skip
          </a>
        )}
      </Heading>
      {/* Once this one is dealt with, the next one has its place. */}
      {await panes(visit, item, to(at))}
      <p class="faint small roomy">
        <kbd>Enter</kbd> confirms and moves on · <kbd>Tab</kbd> goes to the next field · <kbd>Alt</kbd> <kbd>J</kbd>{" "}
        skips · <kbd>Alt</kbd> <kbd>K</kbd> goes back
      </p>
    </>
  ) : (
    <>
      <Heading title="Review" />
      <Card>
        <Empty>Nothing waits for you. Whatever Mazda cannot confirm will be held here, with the reason.</Empty>
      </Card>
    </>
  );
  const aside = waiting.length > 0 && (
    <p class="faint small">
      <a href={visit.href(`/documents/${waiting[0]?.id}`)}>
        Waiting for a service: {counted(waiting.length, "document")}
      </a>
    </p>
  );
  return {
    title: "Review",
    section: "Review",
    body: (
      <>
        {body}
        {aside}
      </>
    ),
  };
});
