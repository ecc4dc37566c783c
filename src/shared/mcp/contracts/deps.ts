import type { BooksDeps } from "../../books/contracts/deps.ts";

export type McpDeps = Pick<BooksDeps, "books">;
