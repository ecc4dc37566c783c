// The one queue of questions. The Review page, the dashboard's tiles and `mazda review` only lay it out.
import { bySum, MEMBERS_LISTED, type Member, type Wait } from "../books/contracts/review.ts";
import type { Transaction } from "../finance/contracts/statement.ts";
import { vendorKeyOf } from "../finance/vendors.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { rowsKey, type StoredDocument } from "./contracts/documents.ts";
import type { Question, ReviewQueue } from "./contracts/queue.ts";

type Deps = Pick<DocumentsDeps, "documents" | "books" | "files">;
type DocumentQuestion = Exclude<Question, { sort: "note" }>;

const PAGE = 1_000;
/** A held statement's rows are a file to fetch. Those past this many have no sum until earlier ones are settled. */
const STATEMENTS_SUMMED = 100;

async function stuck({ documents }: Deps, entity: string, status: "held" | "failed"): Promise<StoredDocument[]> {
  const all: StoredDocument[] = [];
  let cursor: string | undefined;
  do {
    const page = await documents.list(entity, {
      status,
      limit: PAGE,
      cursor,
      ...(status === "failed" && { stuck: true }),
    });
    all.push(...page.items.map(({ seq: _, ...document }) => document));
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return all;
}

const earliest = (dated: { date: string | null }[]): string | null =>
  dated.reduce<string | null>((first, { date }) => (date && (!first || date < first) ? date : first), null);

function sumOf(all: { amount_cents: number | null }[]): number | null {
  const amounts = all.flatMap(({ amount_cents }) => amount_cents ?? []);
  return amounts.length > 0 ? amounts.reduce((sum, cents) => sum + Math.abs(cents), 0) : null;
}

/** The same for documents that one answer releases. */
function causeOf({ id, question, verdict, failure_type, fields }: StoredDocument, wait: Wait | undefined): string {
  const asksOrder = question ? question === "date_order" : failure_type === "wrong_date" && !fields?.date;
  if (asksOrder && wait?.order_of) return `order ${wait.order_of}`;
  // A doubt over which line is meant, which one lesson lifts. Sums that fail are each document's own.
  if (!question && verdict === "needs_review" && failure_type === "wrong_total" && fields?.vendor)
    return `total ${fields.currency} ${fields.vendor_key ?? vendorKeyOf(fields.vendor)}`;
  const isOfLayout = question && !["year", "accept", "skip_lines"].includes(question);
  return isOfLayout && wait?.layout ? `${question} ${wait.layout}` : id;
}

/** Every held or failed document, in its group, with the group's first date. */
export async function documentQuestions(
  services: Deps,
  entity: string,
): Promise<{ question: DocumentQuestion; date: string | null }[]> {
  const [held, failed] = await Promise.all([stuck(services, entity, "held"), stuck(services, entity, "failed")]);
  const waits = held.length > 0 ? await services.books(entity).waits(held.map(({ id }) => id)) : [];
  const waitOf = new Map(waits.map((wait) => [wait.document_id, wait]));
  const totals = new Map<string, Pick<Member, "date" | "amount_cents">>();
  for (const { id } of held.filter(({ fields }) => !fields).slice(0, STATEMENTS_SUMMED)) {
    const rows = (await services.files.json<Transaction[]>(rowsKey(id))) ?? [];
    totals.set(id, { date: earliest(rows), amount_cents: sumOf(rows) });
  }
  const weighed = [...held, ...failed].map((document) => {
    const { id, name, fields } = document;
    const read = { date: fields?.date ?? null, amount_cents: fields?.total_cents ?? null };
    return { document, id, name, ...(totals.get(id) ?? read) };
  });
  const groups = Map.groupBy(weighed, ({ id, document }) => causeOf(document, waitOf.get(id)));
  return [...groups.values()].flatMap((alike) => {
    const [lead] = alike;
    if (!lead) return [];
    const { document, id, name: title } = lead;
    const question: DocumentQuestion = {
      sort: document.status === "held" ? "held" : "failed",
      ...{ id, title, count: alike.length, amount_cents: sumOf(alike) },
      currency: document.fields?.currency ?? waitOf.get(id)?.order_of ?? null,
      members: alike.slice(0, MEMBERS_LISTED).map(({ document: _, ...member }) => member),
      document,
    };
    return { question, date: earliest(alike) };
  });
}

/** What waits for a person. All of it is ranked, and each list then has its first `limit`. */
export async function reviewQueue(
  services: Deps,
  { entity, limit = 100, sort }: { entity: string; limit?: number; sort?: Question["sort"] | undefined },
): Promise<ReviewQueue> {
  const [onDocuments, { notes, counts, ...optional }, queued] = await Promise.all([
    documentQuestions(services, entity),
    services.books(entity).queue(limit),
    services.documents.list(entity, { limit, status: "queued", stuck: true }),
  ]);
  const asked = onDocuments.map(({ question }) => question);
  const held = asked.filter((question) => question.sort === "held").length;
  return {
    questions: [...asked, ...notes]
      .filter((question) => question.sort === (sort ?? question.sort))
      .sort(bySum)
      .slice(0, limit),
    ...optional,
    counts: { held, failed: asked.length - held, ...counts },
    waiting: queued.items.map(({ seq: _, ...document }) => document),
  };
}
