import type { BooksDeps } from "../../books/contracts/deps.ts";
import type { DocumentsDeps } from "../../documents/contracts/deps.ts";
import type { QuickBooks } from "./quickbooks.ts";

export interface QuickBooksDeps extends Pick<BooksDeps, "entities">, Pick<DocumentsDeps, "documents"> {
  quickbooks(entity: string): QuickBooks;
}
