import type { DocumentText } from "../contracts/text.ts";
import { type Places, readRow, roleOf } from "./columns.ts";
import type { LedgerLine } from "./entry.ts";

type Stub = { line: number; cells: string[]; places: Places };

/** Checks copied from their stubs, with "Check: 1042", "Payee: Acme" and so on each on a line. Null for other text. */
export function readLabelled(text: DocumentText): LedgerLine[] | null {
  const stubs: Stub[] = [];
  const others: LedgerLine[] = [];
  for (const [line, { text: written }] of text.lines.entries()) {
    if (written.trim() === "") continue;
    const [, label = "", value = ""] = /^([a-z .#]{1,24}):([^:]*)$/i.exec(written.trim()) ?? [];
    const role = /total/i.test(label) ? undefined : roleOf(label.trim());
    if (!role) {
      others.push(
        /\d\.\d\d/.test(written) && !/total/i.test(written)
          ? { line, kind: "unread" }
          : { line, kind: "note", text: written },
      );
      continue;
    }
    let stub = stubs.at(-1);
    if (!stub || stub.places[role] !== undefined) {
      stub = { line, cells: [], places: {} };
      stubs.push(stub);
    }
    stub.places[role] = stub.cells.push(value.trim()) - 1;
  }
  const whole = stubs.filter(({ places }) => places.amount !== undefined && places.number !== undefined);
  if (whole.length * 2 <= stubs.length || others.length > whole.length * 2) return null;
  return [...stubs.map((stub) => readRow(stub, stub.places)), ...others].sort((left, right) => left.line - right.line);
}
