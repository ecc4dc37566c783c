import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";

export type RegisteredDeps = Pick<DocumentsDeps, "books" | "documents" | "now"> &
  Pick<LoopDeps, "cases" | "judge" | "traces"> &
  Pick<BooksDeps, "entities">;
