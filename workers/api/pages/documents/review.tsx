import type { Child } from "hono/jsx";
import { z } from "zod";
import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { MonthKey } from "../../../../src/shared/books/contracts/months.ts";
import type { PayeeGroup } from "../../../../src/shared/books/contracts/review.ts";
import { getMonth } from "../../../../src/shared/books/operations/months.ts";
import { guessEarlier } from "../../../../src/shared/books/operations/review.ts";
import { NOTE_QUESTIONS } from "../../../../src/shared/books/questions.ts";
import { counted } from "../../../../src/shared/core/wording.ts";
import {
  type Question,
  QuestionSort,
  questionCount,
  SORT_NAMES,
} from "../../../../src/shared/documents/contracts/queue.ts";
import { getReviewQueue } from "../../../../src/shared/documents/operations/documents.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { paperStanding, unfiledIncome } from "../income/parts.tsx";
import { Decide, twinOf } from "../loop/decide.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Card, Empty, Heading, LinkButton, Table, Tabs } from "../parts/blocks.tsx";
import { Action } from "../parts/forms.tsx";
import { categoryName, monthName } from "../parts/words.ts";
import type { Query, Visit } from "../visit.ts";
import { Members, PayeeForm, SortForm, sumInWords } from "./group.tsx";
import { withNames } from "./named.tsx";
import { NoteForm } from "./note.tsx";
import { questionsOf } from "./question.tsx";
import { viewerOf } from "./viewer.tsx";

const EXPENSES_SHOWN = 12;

type Item = Question | PayeeGroup;

async function panes(visit: Visit, item: Item, directory: Directory, next: string): Promise<Html> {
  const { services, books } = visit;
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
        <div class={`note ${item.sort === "failed" ? "bad" : "guess" in item ? "" : "doubt"}`}>{reason}</div>
        {form}
      </Card>
    </div>
  );
  if (item.sort === "note" && item.note.kind === "unsorted_row") {
    const { kind, detail, document_id, row_ids } = item.note;
    const [document, row] = await Promise.all([
      services.documents.get(document_id ?? ""),
      books.getRow({ id: row_ids[0] ?? "" }),
    ]);
    return beside(
      document && (await viewerOf(visit, { document, row })),
      detail,
      <SortForm group={item} question={NOTE_QUESTIONS[kind].question} next={next} />,
    );
  }
  if (item.sort === "note" && item.note.kind === "which_deposit") {
    const { kind, detail, document_id } = item.note;
    const choice = await paperStanding(visit, document_id ?? "", next);
    return beside(
      await viewer(document_id),
      detail,
      <>
        <h3>{NOTE_QUESTIONS[kind].question}</h3>
        {choice}
      </>,
    );
  }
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
  if ("guess" in item) {
    const expense = await books.getExpense({ id: item.id });
    const { guess } = item;
    return beside(
      await viewer(expense.documents[0]?.document_id, expense),
      guess ? detailOf(item, directory) : "This spending is in the books and in their totals, with no category.",
      <PayeeForm group={item} directory={directory} next={next} />,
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
    <>
      <Decide document={document} questions={questions} directory={directory} next={next} twin={twin} />
      {item.count > 1 && [
        <p class="faint small">These {item.count} documents wait for the same answer:</p>,
        <Members group={item} pageOf={(id) => visit.href(`/documents/${id}`)} />,
      ]}
    </>,
    await viewer(twin?.documents[0]?.document_id, twin, true),
  );
}

const LISTED = 100;
const MOST_LISTED = 1_000;

const List = z.enum(["questions", "uncategorised", "guesses"]);
type List = z.infer<typeof List>;

const LISTS: Record<List, { name: string; about?: string; empty: string }> = {
  questions: {
    name: "Questions",
    empty: "Nothing waits for you. Whatever Mazda cannot confirm will be held here, with the reason.",
  },
  uncategorised: {
    name: "No category",
    about: "Nothing waits on these. One answer for a payee also holds for its later payments.",
    empty: "All spending in the open months has a category.",
  },
  guesses: {
    name: "Guesses",
    about: "These stand unless you change them. Open one that looks wrong.",
    empty: "No category in the open months is a guess.",
  },
};

function detailOf(item: Item, { categories }: Directory): string {
  if ("guess" in item)
    return item.guess ? `${categoryName(categories, item.guess.category)}. ${item.guess.reason}` : "";
  return item.sort === "note" ? (item.members[0]?.name ?? "") : SORT_NAMES[item.sort];
}

type RankingProps = { items: Item[]; total: number; at: number; directory: Directory; to(place: number): string };

const Ranking = ({ items, total, at, directory, to }: RankingProps): Html => (
  <Card title="The largest sums first">
    <Table label="The list" columns={["What", ["Count", "figure"], ["Sum", "figure"]]}>
      {items.map((item, place) => (
        <tr>
          <td>
            <a href={to(place)}>{item.title}</a> {place === at && <Badge tone="busy">Shown above</Badge>}
            <p class="faint small">{detailOf(item, directory)}</p>
          </td>
          <td class="figure">{item.count.toLocaleString("en-US")}</td>
          <td class="figure">{sumInWords(item)}</td>
        </tr>
      ))}
    </Table>
    {total > items.length && <p class="faint small">Smaller ones come up as these are dealt with.</p>}
  </Card>
);

async function questionsIn({ read }: Visit, month: string, questions: Question[]): Promise<Question[]> {
  const { open_notes, held_documents } = await read(getMonth, { month });
  const ids = new Set([...open_notes.ids, ...held_documents.ids]);
  return questions.filter(({ id, members }) => ids.has(id) || members.some((member) => ids.has(member.id)));
}

const input = {
  list: List.default("questions"),
  sort: QuestionSort.optional(),
  /** Only the questions that stand in the way of closing it. */
  month: MonthKey.optional(),
  item: z.string().optional(),
  at: z.coerce.number().int().min(0).optional(),
};

page({ path: "/review", summary: "What waits for a person, a group at a time", input }, async (visit, query) => {
  const { list, sort, month } = query;
  const limit = query.item || month || (query.at ?? 0) >= LISTED - 1 ? MOST_LISTED : LISTED;
  const [queue, directory] = await Promise.all([visit.read(getReviewQueue, { limit, sort }), visit.books.directory()]);
  const { counts, waiting, guess_month } = queue;
  const totals = { questions: questionCount(queue), uncategorised: counts.uncategorised, guesses: counts.guessed };
  const ofMonth = list === "questions" && month ? await questionsIn(visit, month, queue.questions) : null;
  const items: Item[] = ofMonth ?? queue[list];
  const total = ofMonth?.length ?? (list === "questions" && sort ? counts[sort] : totals[list]);
  const named = items.findIndex(({ id }) => id === query.item);
  // Guesses are for a glance, so none is opened unasked.
  const at = named >= 0 ? named : Math.min(query.at ?? (list === "guesses" ? -1 : 0), items.length - 1);
  const item = items[at];
  const address = (shown: List, more: Query = {}): string =>
    visit.href("/review", { list: shown === "questions" ? null : shown, ...more });
  const to = (place: number): string => address(list, { sort, month, at: place });
  const tabs = List.options.map((each) => ({
    name: `${LISTS[each].name} (${totals[each]})`,
    to: address(each),
    current: each === list,
  }));
  const about = item && [
    `${at + 1} of ${total}`,
    SORT_NAMES[item.sort],
    item.count > 1 && `${item.count} alike`,
    sumInWords(item),
  ];
  const isSortDone = list === "questions" && total < totals.questions;
  const income = items.length === 0 ? await unfiledIncome(visit) : null;
  const incomeAt = income?.count ? income.to : null;
  const body = (
    <>
      <Heading title="Review" about={about?.filter(Boolean).join(" · ")}>
        {at > 0 && (
          <a class="button" href={to(at - 1)} data-key="k">
            Previous
          </a>
        )}
        {item && at < items.length - 1 && (
          <a class="button" href={to(at + 1)} data-key="j">
            Skip
          </a>
        )}
      </Heading>
      <Tabs label="Lists" tabs={tabs} />
      {queue.unguessed > 0 && (
        <div class="note">
          Mazda has not guessed at {counted(queue.unguessed, "expense")} from an earlier release.{" "}
          <Action to={guessEarlier} label="Guess their payees and categories" done="They are guessed." undoable />
        </div>
      )}
      {items.length === 0 ? (
        <Card>
          <Empty>
            {isSortDone
              ? ["None of this sort is left. ", <a href={address(list)}>See the other questions</a>]
              : list === "questions" && (totals.uncategorised > 0 || incomeAt)
                ? "No question waits for you."
                : LISTS[list].empty}
          </Empty>
        </Card>
      ) : (
        LISTS[list].about && (
          <p class="faint">
            {list === "guesses" && guess_month && `Guessed in ${monthName(guess_month)}. `}
            {LISTS[list].about}
          </p>
        )
      )}
      {items.length === 0 && (
        <div class="row">
          {totals.uncategorised > 0 && list === "questions" && (
            <LinkButton to={address("uncategorised")}>
              Next: {counted(totals.uncategorised, "payee")} with no category
            </LinkButton>
          )}
          {incomeAt && !(totals.uncategorised > 0 && list === "questions") && (
            <LinkButton to={incomeAt}>Next: income with no category</LinkButton>
          )}
          <LinkButton to={visit.href(month ? `/months/${month}` : "/")}>
            Back to {month ? monthName(month) : "Home"}
          </LinkButton>
        </div>
      )}
      {/* Once this one is dealt with, the next one has its place. */}
      {item && [
        await panes(visit, item, directory, list === "guesses" ? address(list) : to(at)),
        <p class="faint small roomy">
          <kbd>Enter</kbd> confirms and moves on · <kbd>Tab</kbd> goes to the next field · <kbd>Alt</kbd> <kbd>J</kbd>{" "}
          skips · <kbd>Alt</kbd> <kbd>K</kbd> goes back
        </p>,
      ]}
      {items.length > (item ? 1 : 0) && <Ranking items={items} total={total} at={at} directory={directory} to={to} />}
      {waiting.length > 0 && (
        <p class="faint small">
          <a href={visit.href(`/documents/${waiting[0]?.id}`)}>
            Waiting for a service: {counted(waiting.length, "document")}
          </a>
        </p>
      )}
    </>
  );
  return { title: "Review", section: "Review", body };
});
