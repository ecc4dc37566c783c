import type { Page, PageQuery } from "../core/page.ts";
import { isReadBy } from "../finance/contracts/kinds.ts";
import { MAX_STATEMENT_ROWS, type Transaction } from "../finance/contracts/statement.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { type Document, type DocumentFilter, rowsKey, type StoredDocument } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";

const rowsOf = async ({ files }: DocumentsDeps, { id, kind }: StoredDocument): Promise<Transaction[] | null> =>
  isReadBy(kind, "statement", "ledger") ? files.json<Transaction[]>(rowsKey(id)) : null;

export async function showDocument(services: DocumentsDeps, id: string): Promise<Document> {
  const document = await findDocument(services, id);
  const [transactions, links] = await Promise.all([
    rowsOf(services, document),
    services.books(document.entity).expenseIdsOf([id]),
  ]);
  return { ...document, transactions, expense_ids: links[id] ?? [] };
}

/** A page ends early once it carries as many rows as the largest statement, so that it fits a Worker's memory. */
export async function listDocuments(
  services: DocumentsDeps,
  entity: string,
  query: PageQuery & DocumentFilter,
): Promise<Page<Document>> {
  const page = await services.documents.list(entity, query);
  const items: Omit<Document, "expense_ids">[] = [];
  let { next_cursor } = page;
  let rows = 0;
  for (const { seq, ...document } of page.items) {
    const transactions = await rowsOf(services, document);
    items.push({ ...document, transactions });
    rows += transactions?.length ?? 0;
    if (rows >= MAX_STATEMENT_ROWS && items.length < page.items.length) {
      next_cursor = String(seq);
      break;
    }
  }
  const links = await services.books(entity).expenseIdsOf(items.map(({ id }) => id));
  return { items: items.map((item) => ({ ...item, expense_ids: links[item.id] ?? [] })), next_cursor };
}
