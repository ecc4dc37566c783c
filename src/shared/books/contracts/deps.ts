import type { Books } from "./books.ts";
import type { Entities } from "./entities.ts";

export interface BooksDeps {
  books(entity: string): Books;
  entities: Entities;
}
