import type { Books } from "../../books/contracts/books.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Revision } from "../../loop/contracts/wrapper.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { todayOf } from "../reading/task.ts";
import { fetchDirectory } from "../reading/world.ts";

/** What one entity's documents in a batch are all read with, fetched once. */
export interface Desk {
  services: DocumentsDeps;
  runtime: Runtime;
  entity: string;
  books: Books;
  revision: Revision;
  directory: Directory;
  today: string;
}

export async function openDesk(services: DocumentsDeps, runtime: Runtime, entity: string): Promise<Desk> {
  const books = services.books(entity);
  const [revision, directory] = await Promise.all([
    runtime.persistence.activeRevision(),
    fetchDirectory(services, entity),
  ]);
  return { services, runtime, entity, books, revision, directory, today: todayOf(services.now()) };
}
