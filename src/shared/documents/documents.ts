import { sha256 } from "../core/digest.ts";
import type { Page, PageQuery } from "../core/page.ts";
import { Refusal } from "../core/refusal.ts";
import { isReadBy } from "../finance/contracts/kinds.ts";
import { MAX_STATEMENT_ROWS, type Transaction } from "../finance/contracts/statement.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { type Document, type DocumentFilter, fileKey, rowsKey, type StoredDocument } from "./contracts/documents.ts";
import type { Upload } from "./contracts/paperwork.ts";

/** The same bytes are the same document, within one entity's books. */
export const documentId = async (entity: string, contentHash: string): Promise<string> =>
  `doc_${(await sha256(`${entity}/${contentHash}`)).slice(0, 20)}`;

/** Stores the file, then the row that owes its reading. Once this returns, a crash loses nothing. */
export async function receive(
  services: DocumentsDeps,
  { bytes, ...upload }: Upload,
): Promise<{ id: string; isNew: boolean }> {
  const hash = await sha256(bytes);
  const id = await documentId(upload.entity, hash);
  await services.files.put(fileKey(hash), bytes);
  return { id, isNew: await services.documents.add({ ...upload, id, sha256: hash, size: bytes.length }, bytes) };
}

export async function findDocument(services: DocumentsDeps, id: string): Promise<StoredDocument> {
  const document = await services.documents.get(id);
  if (!document) throw new Refusal(404, `There is no document ${id}.`);
  return document;
}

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
