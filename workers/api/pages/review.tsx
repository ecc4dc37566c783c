import { z } from "@hono/zod-openapi";
import type { Child } from "hono/jsx";
import type { Directory } from "../../../src/shared/contracts/directory.ts";
import type { Expense } from "../../../src/shared/contracts/expenses.ts";
import type { ReviewNote } from "../../../src/shared/contracts/review-notes.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptors.ts";
import { Decide } from "./decide.tsx";
import { page } from "./frame.tsx";
import { Card, Empty, Heading } from "./parts/blocks.tsx";
import { Call, CategorySelect, Field, Submit, VendorNames } from "./parts/forms.tsx";
import type { Html } from "./parts/html.ts";
import { sentenceOf } from "./parts/words.ts";
import { viewerOf } from "./viewer.tsx";
import { useVisit, type Visit } from "./visit.ts";
import { findWaiting, type Waiting } from "./waiting.ts";

const EXPENSES_SHOWN = 8;
const SORTS: Record<Waiting["sort"], string> = {
  held: "Held",
  failed: "Not readable",
  note: "Note",
  vendor: "Unknown vendor",
};

function NoteForm({ note, expenses, next }: { note: ReviewNote; expenses: Expense[]; next: string }): Html {
  const { href } = useVisit();
  const call = { to: `POST /v1/review-notes/${note.id}/resolve`, next, undoable: true };
  const matching = note.kind !== "conflicting_reference" && note.candidate_expense_ids.length > 0;
  const sides = Map.groupBy(expenses, ({ id }) => note.candidate_expense_ids.includes(id));
  return (
    <>
      <ul class="plain stack">
        {expenses.map((expense) => {
          const side = note.candidate_expense_ids.includes(expense.id);
          const label = <a href={href("/expenses", { expense: expense.id })}>{sentenceOf(expense)}</a>;
          if (!matching || (sides.get(side)?.length ?? 0) < 2) return <li>{label}</li>;
          return (
            <li>
              <input
                type="radio"
                form="choice"
                name={`expense_ids.${Number(side)}`}
                value={expense.id}
                aria-label={sentenceOf(expense)}
                required
              />{" "}
              {label}
            </li>
          );
        })}
      </ul>
      <div class="row">
        {matching && (
          <Call {...call} id="choice" done="Matched.">
            <Submit name="action" value="choose" class="primary" autofocus>
              They are one purchase
            </Submit>
          </Call>
        )}
        <Call {...call} done="The note is settled.">
          <Submit name="action" value="dismiss" class={matching ? "" : "primary"} autofocus={!matching}>
            {matching ? "Keep them apart" : "Leave it as it is"}
          </Submit>
          {note.kind === "conflicting_reference" && (
            <Submit name="action" value="prefer_other">
              Use this document instead
            </Submit>
          )}
        </Call>
      </div>
    </>
  );
}

/** A name that is printed becomes the vendor's alias. A check prints none, so only its own expense is named. */
function VendorForm({
  expense,
  name,
  directory,
  next,
}: {
  expense: Expense;
  name: string;
  directory: Directory;
  next: string;
}): Html {
  const printed = expense.vendor !== null || reduceDescriptor(expense.description) !== null;
  const to = printed ? "POST /v1/vendors" : `PATCH /v1/expenses/${expense.id}`;
  return (
    <Call to={to} next={next} done="The vendor is named." undoable class="stack">
      {printed && <input type="hidden" name="aliases" value={name} data-as="each" />}
      <Field label="Vendor: a new one, or one that you have">
        <input
          name={printed ? "name" : "vendor"}
          list="vendors"
          value={printed ? name : ""}
          autocomplete="off"
          required
          autofocus
        />
      </Field>
      <VendorNames vendors={directory.vendors} />
      <Field label={printed ? "Its usual category" : "Category"}>
        <CategorySelect name="category" categories={directory.categories} value={expense.category} />
      </Field>
      <div class="row">
        <Submit class="primary">Save</Submit>
      </div>
    </Call>
  );
}

/** The books know a document by its id, and a person by its name. */
async function withNames({ services, href }: Visit, text: string): Promise<Child[]> {
  const parts = text.split(/(doc_[0-9a-f]+)/);
  const documents = await services.documents.stored(parts.filter((_, at) => at % 2 === 1));
  return parts.map((part) => {
    const document = documents.find(({ id }) => id === part);
    return document ? <a href={href(`/documents/${part}`)}>{document.name}</a> : part;
  });
}

async function panes(visit: Visit, item: Waiting, next: string): Promise<Html> {
  const { services, books } = visit;
  const directory = await books.directory();
  const show = async (id: string | null | undefined, expense?: Expense): Promise<Html> => {
    const document = id ? await services.documents.get(id) : null;
    return document ? (
      viewerOf(visit, { document, expense })
    ) : (
      <Card>
        <Empty>There is no document to show.</Empty>
      </Card>
    );
  };
  const beside = (viewer: Html, reason: Child, form: Html): Html => (
    <div class="columns">
      {viewer}
      <Card title={item.title}>
        <p class={`note ${item.sort === "failed" ? "bad" : "doubt"}`}>{reason}</p>
        {form}
      </Card>
    </div>
  );
  if (item.sort === "note") {
    const { note } = item;
    const expenses = await Promise.all(note.expense_ids.slice(0, EXPENSES_SHOWN).map((id) => books.expense(id)));
    const own = expenses.find(({ documents }) => documents.some(({ document_id }) => document_id === note.document_id));
    return beside(
      await show(note.document_id, own),
      await withNames(visit, note.detail),
      <NoteForm note={note} expenses={expenses} next={next} />,
    );
  }
  if (item.sort === "vendor") {
    const { expense, title } = item;
    const reason = `${sentenceOf(expense)} is in the books, but its vendor is not known.`;
    return beside(
      await show(expense.documents[0]?.document_id, expense),
      reason,
      <VendorForm expense={expense} name={title} directory={directory} next={next} />,
    );
  }
  const { document } = item;
  return beside(
    await viewerOf(visit, { document }),
    document.reason,
    <Decide document={document} directory={directory} next={next} />,
  );
}

const input = { item: z.string().optional(), at: z.coerce.number().int().min(0).default(0) };

page({ path: "/review", summary: "What waits for a person, one at a time", input }, async (visit, query) => {
  const { items, more } = await findWaiting(visit);
  const named = items.findIndex(({ id }) => id === query.item);
  const at = named >= 0 ? named : Math.min(query.at, items.length - 1);
  const item = items[at];
  const to = (place: number): string => visit.href("/review", { at: place });
  const body = item ? (
    <>
      <Heading
        title="Review"
        about={`${at + 1} of ${items.length}${Object.values(more).includes(true) ? "+" : ""} · ${SORTS[item.sort]}`}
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
  return { title: "Review", section: "Review", body };
});
