// The second entity's books: bills, checks, gifts, lessons, answers, voids and closed months.
import { acknowledged, mayBeInForce } from "./asked.ts";
import type { Asked, Deal, Expense, Finding, RunRecord } from "./record.ts";

/** The ids of a deal's documents, where they are posted. */
type Posted = { paper?: string; download?: string };

const byCents = <Item extends { amount_cents: number }>(items: Item[]): Map<number, Item[]> =>
  Map.groupBy(items, ({ amount_cents }) => Math.abs(amount_cents));

const nameOf = ({ kind, cents }: Deal): string => `The chapter's ${kind} of ${cents} cents`;

function* auditExpense(deal: Deal, { paper, download }: Posted, expense: Expense): Iterable<Finding> {
  const what = nameOf(deal);
  if (expense.date !== deal.date) yield { check: "wrong", detail: `${what} is not dated ${deal.date}.` };
  for (const id of [paper, download]) {
    if (id && !expense.documents.some(({ document_id }) => document_id === id)) {
      yield { check: "lost", detail: `${what} lacks its document ${id}.` };
    }
  }
  const owed = download ? 0 : deal.cents;
  if (deal.kind === "bill" && expense.owed_cents !== owed) {
    yield { check: "wrong", detail: `${what} owes ${expense.owed_cents}, and not ${owed}.` };
  }
  if (deal.kind === "check" && paper && expense.vendor !== deal.party) {
    yield { check: "lost", detail: `${what} does not have its ledger's payee.` };
  }
}

function* auditLesson(lessons: Asked<{ holds: boolean }>[], deal: Deal, expense: Expense): Iterable<Finding> {
  const follows = expense.category === "printing" && expense.category_source?.by !== "guess";
  if (mayBeInForce(lessons).some((lesson) => (lesson?.holds ?? false) === follows)) return;
  yield follows
    ? { check: "wrong", detail: `${nameOf(deal)} follows a lesson that was undone, or never taught.` }
    : { check: "lost", detail: `${nameOf(deal)} does not follow the lesson on ${deal.party}.` };
}

export function* auditDeals({ journal, shown }: RunRecord): Iterable<Finding> {
  const posted = new Map(
    shown.documents.flatMap(({ status, sha256, id }) => (status === "posted" ? [[sha256, id]] : [])),
  );
  const [expenses, rows] = [byCents(shown.chapter.expenses), byCents(shown.chapter.rows)];
  const lessons = Map.groupBy(journal.lessons, ({ party }) => party);
  const sortings = Map.groupBy(journal.sortings, ({ cents }) => cents);
  const entries = Map.groupBy(journal.entries, ({ cents }) => cents);

  for (const deal of journal.deals) {
    const { kind, cents } = deal;
    const what = nameOf(deal);
    const [paper, download] = [deal.paper, deal.download].map((sha256) => posted.get(sha256 ?? ""));
    const [own, sightings] = [expenses.get(cents) ?? [], rows.get(cents) ?? []];
    const [[expense], [row]] = [own, sightings];
    for (const all of [expenses, rows]) all.delete(cents);
    if (own.length > 1 || sightings.length > 1) yield { check: "twice", detail: `${what} counts more than once.` };
    if (download && !row) yield { check: "lost", detail: `${what} has no bank row.` };
    if (row && !download) yield { check: "wrong", detail: `${what} has a row that no posted download shows.` };

    const spent: Record<Deal["kind"], boolean[]> = {
      bill: [Boolean(paper ?? download)],
      receipt: [Boolean(paper)],
      check: [Boolean(download)],
      "card payment": [Boolean(download)],
      withdrawal: [row?.flow === "purchase"],
      entry: mayBeInForce(entries.get(cents) ?? []).map(Boolean),
      deposit: [false],
    };
    if (!spent[kind].includes(Boolean(expense))) {
      yield expense
        ? { check: "wrong", detail: `${what} is an expense, and should be none.` }
        : { check: "lost", detail: `${what} is no expense.` };
    }
    if (expense) yield* auditExpense(deal, { paper, download }, expense);
    if (expense && kind === "card payment") yield* auditLesson(lessons.get(deal.party) ?? [], deal, expense);
    if (row && !mayBeInForce(sortings.get(cents) ?? []).some((answer) => !answer || answer.flow === row.flow)) {
      yield { check: "lost", detail: `${what} has the flow ${row.flow}, which was not the answer.` };
    }
    if (row && kind === "deposit") {
      const gifts = paper ? (deal.gifts ?? []) : [{ giver: null, amount_cents: cents }];
      const [due, found] = [gifts, row.income].map((all) =>
        all
          .map((gift) => `${gift.giver} ${gift.amount_cents}`)
          .sort()
          .join(),
      );
      if (due !== found) yield { check: "wrong", detail: `${what} is the income [${found}], and not [${due}].` };
    }
  }
  for (const cents of new Set([...expenses.keys(), ...rows.keys()])) {
    yield { check: "wrong", detail: `The chapter's books have ${cents} cents, which nothing says.` };
  }
  for (const { document_id } of acknowledged(journal.voids)) {
    if (posted.values().some((id) => id === document_id)) {
      yield { check: "lost", detail: `${document_id} was voided, and is posted.` };
    }
  }
}

/** Each request to close or reopen a month notes how it found the month, which is how the last should have left it. */
export function* auditMonths({ journal }: RunRecord): Iterable<Finding> {
  for (const [month, locks] of Map.groupBy(journal.locks, (lock) => lock.month)) {
    for (const [at, { found }] of locks.entries()) {
      const before = locks[at - 1];
      if (before?.outcome !== "acknowledged") continue;
      if (found.is_closed !== before.closes) {
        yield { check: "lost", detail: `${month} was ${before.closes ? "closed" : "reopened"}, and did not stay so.` };
      } else if (before.closes && found.cents !== before.left_cents) {
        yield {
          check: "overwritten",
          detail: `${month} closed at ${before.left_cents} cents, and became ${found.cents}.`,
        };
      }
    }
  }
}
