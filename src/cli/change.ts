import type { Changed } from "../shared/books/contracts/editing.ts";
import type { ServerOptions } from "./options.ts";
import { show } from "./output.ts";

/** Prints the result of an edit, and how to take it back. */
export function showChange(options: ServerOptions, result: Changed, lines: string[]): void {
  const entity = options.entity ? ` --entity ${options.entity}` : "";
  const last = result.change_id ? `To take it back: mazda undo ${result.change_id}${entity}` : "Nothing had to change.";
  show(options, result, [...lines, last]);
}
