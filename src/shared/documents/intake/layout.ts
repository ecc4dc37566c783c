// What a statement or a ledger takes from the books' memory, and what it adds to it.

import type { DateOrder } from "../../core/time.ts";
import type { ReadingBasis } from "../../finance/contracts/readings.ts";
import {
  accountName,
  type LayoutAnswer,
  type LedgerReading,
  type StatementAnswer,
  type StatementOptions,
  type StatementReading,
} from "../../finance/contracts/statement.ts";
import { booksOrder } from "../../finance/date-order.ts";
import { orderSources } from "../../finance/receipt/reading.ts";
import type { StoredDocument } from "../contracts/documents.ts";
import type { Desk } from "./outcome.ts";

export type RowReading = StatementReading | LedgerReading;

const ACCOUNT = "account:";

const answerFields = (answer: LayoutAnswer, keep: (field: keyof LayoutAnswer) => boolean): LayoutAnswer =>
  Object.fromEntries(
    (["money_out", "date_order", "decimal", "currency", "columns"] as const)
      .filter((field) => answer[field] !== undefined && keep(field))
      .map((field) => [field, answer[field]]),
  );

const differ = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other);

function sourceOf(document: StoredDocument, reading: RowReading): string | null {
  if (!("layout" in reading)) return "ledger";
  const account = accountName(document.account) ?? accountName(reading.statement?.account ?? null);
  return account ? ACCOUNT + account : reading.layout && `layout:${reading.layout}`;
}

/**
 * Reads a file of rows with what the books remember. Only a reading tells whose file it is, so one whose dates depend
 * on the books' order is read twice. `answer` stands in for the document's own.
 */
export async function readRemembering<Reading extends RowReading>(
  { books, directory, revision, today }: Pick<Desk, "books" | "directory" | "revision" | "today">,
  document: StoredDocument,
  read: (options: StatementOptions) => Promise<Reading>,
  answer: StatementAnswer = document.answer ?? {},
): Promise<{ reading: Reading; basis: ReadingBasis | undefined }> {
  const layouts = await books.layoutAnswers();
  const given = { today, currency: directory.settings.currency, answer };
  let reading: Reading = await read({ ...given, date_order: null, layouts });
  const first: RowReading = reading;
  if (first.outcome === "unreadable") return { reading, basis: undefined };

  const layout = "layout" in first ? first.layout : null;
  const remembered = layouts[layout ?? ""] ?? {};
  const currency = ("statement" in first && first.statement?.currency) || directory.settings.currency;
  const issuer = { source: sourceOf(document, first), currency };
  let assumed: DateOrder | "open" | null = null;
  if (first.dating?.open || first.dating?.assumed) {
    const sources = orderSources(directory, revision.wrapper.context_strategy.rules);
    const date_order = booksOrder(issuer, { ...sources, remembered: remembered.date_order });
    assumed = date_order ?? "open";
    if (date_order !== first.dating.assumed) {
      const unordered = answerFields(remembered, (field) => field !== "date_order");
      reading = await read({ ...given, date_order, layouts: layout ? { [layout]: unordered } : {} });
    }
  }
  // A held file may be misread altogether, so of its order only a person's word counts.
  const answered = first.dating?.shown === answer.date_order && answer.date_order !== undefined;
  const shown = answered || reading.outcome === "read" ? (first.dating?.shown ?? null) : null;
  const basis = { document_id: document.id, ...issuer, shown, answered, assumed, layout, remembered, taught: null };
  return { reading, basis };
}

/** Two banks can share a plain layout, and then an answer about one account says nothing against the other's. */
const isOtherAccount = (one: string | null, other: string | null): boolean =>
  one !== other && [one, other].every((source) => source?.startsWith(ACCOUNT));

/**
 * Makes a posted file's answer that of its layout, and of the files that were given the answer which it replaces.
 * Call it only once the file is posted, so that a wrong guess is not remembered.
 */
export async function rememberAnswer(
  { books, services, entity }: Desk,
  { id, answer }: StoredDocument,
  basis: ReadingBasis,
): Promise<ReadingBasis> {
  const { layout, remembered } = basis;
  const taught = answerFields(answer ?? {}, () => true);
  if (layout === null || Object.keys(taught).length === 0) return basis;
  const readings = await books.readingsOfLayout(layout);
  // Read again for some other cause, a file must not put its old answer back over a newer one.
  const before = readings.find(({ document_id }) => document_id === id)?.taught ?? {};
  const fresh = answerFields(taught, (field) => differ(taught[field], before[field]));
  if (Object.keys(fresh).length === 0) return basis;

  await books.rememberLayout(layout, fresh, `the answer to ${id}`);
  const others = readings.filter(
    ({ document_id, source }) => document_id !== id && !isOtherAccount(source, basis.source),
  );
  for (const other of await services.documents.getAll(others.map(({ document_id }) => document_id))) {
    const own = other.answer ?? {};
    const mended = answerFields(fresh, (field) => own[field] !== undefined && differ(own[field], fresh[field]));
    if (Object.keys(mended).length > 0 && other.status !== "failed") {
      await services.documents.change(other.id, { answer: { ...own, ...mended } });
    }
  }
  await services.documents.reread({ entity });
  return { ...basis, remembered: { ...remembered, ...fresh }, taught };
}
