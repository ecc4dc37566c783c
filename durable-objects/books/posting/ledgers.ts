import type { EntryLink } from "../../../src/shared/finance/contracts/entries.ts";
import type { LedgerEntry } from "../../../src/shared/finance/contracts/statement.ts";
import { checkDigits } from "../../../src/shared/finance/matching/claims.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Change, record } from "../change.ts";
import { reread } from "../editing/lasting.ts";
import { type Evidence, newEvidence, selectEvidence } from "../evidence.ts";
import { filed } from "../lessons/filing.ts";
import { revise } from "../matching/attachments.ts";
import { asText, pick, select } from "../query.ts";
import * as tables from "../tables.ts";
import { checkRows, rowId, withdraw } from "./documents.ts";

const wording = ({ unit_id, date, vendor, description, line, marks }: Evidence): string =>
  JSON.stringify([unit_id, date, vendor, description, line, marks.picture]);

/**
 * A ledger never makes an expense. Its entries wait for the rows and receipts that they record. Posted `anew`, it
 * leaves alone the entries that still say the same, with their matches and their closed months.
 */
export function postLedger(change: Change, document_id: string, entries: LedgerEntry[], anew = false): void {
  const { sql, directory } = change;
  const posted = selectEvidence(sql, "where document_id = ? and kind = 'moms_ledger' order by id", document_id);
  if (posted.length > 0 && !anew) return;
  checkRows(entries);
  if (posted.length === 0) withdraw(change, document_id);

  const first = Number(posted.at(-1)?.id.split(":").at(-1) ?? -1) + 1;
  const counts = new Map<string, number>();
  const read = entries.map(({ date, payee, amount_cents, memo, line, picture, ...entry }) => {
    const check_number = checkDigits(entry.check_number);
    // The same on another scan of the page, so that the two are one entry.
    const written = [amount_cents, check_number ?? `${date} ${normalizeVendor(payee ?? "")}`].join(":");
    counts.set(written, (counts.get(written) ?? 0) + 1);
    const vendor = directory.match(payee);
    return newEvidence({
      id: "",
      unit_id: `ledger:${written}:${counts.get(written)}`,
      kind: "moms_ledger",
      document_id,
      date: date ?? "",
      amount_cents,
      currency: directory.get().settings.currency,
      vendor: payee,
      vendor_key: vendor?.vendor_key ?? null,
      description: memo,
      check_number,
      line,
      marks: { numbers: [], times: [], ...(picture && { picture }) },
    });
  });
  const stale = new Map(posted.map((evidence) => [wording(evidence), evidence]));
  const save = read
    .filter((evidence) => !stale.delete(wording(evidence)))
    .map((evidence, at) => filed(directory, { ...evidence, id: rowId(document_id, first + at) }))
    .map(reread(change, document_id).restore);
  if (save.length === 0 && stale.size === 0) return;
  record(change, "ledgers", document_id, null, { entries: entries.length });
  revise(change, { save, remove: [...stale.values()], bulk: true });
}

const LINK = {
  ...pick(tables.evidence, "line", "check_number", "amount_cents"),
  expense_id: asText(tables.evidence.expense_id),
};

export const entryLinks = (sql: SqlStorage, document_id: string): EntryLink[] =>
  select(sql, LINK, "from evidence where document_id = ? and +expense_id is not null", document_id);
