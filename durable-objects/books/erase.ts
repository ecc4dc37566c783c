import { Refusal } from "../../src/shared/core/refusal.ts";
import { rebuild } from "../archive/load.ts";
import { seedCategories } from "./directory/categories.ts";
import { installJournal } from "./history/journal.ts";
import { asText, selectColumn } from "./query.ts";
import { SCHEMA } from "./schema.ts";

const HELD = `from (values
    ('expenses', exists (select 1 from expenses where merged_into is null and voided = 0)),
    ('bank rows', exists (select 1 from statement_rows)),
    ('documents', exists (select 1 from json_each(?) where not exists (
      select 1 from history where subject_id = value and action = 'document.voided')))
  ) where column2`;

/** Leaves the books as new ones are, unless they hold anything that counts. Each of the documents must be voided. */
export function erase(storage: DurableObjectStorage, document_ids: string[]): void {
  const { sql } = storage;
  const held = selectColumn(sql, asText("column1"), HELD, JSON.stringify(document_ids));
  if (held.length > 0) {
    throw new Refusal(409, `These books hold ${held.join(" and ")}, so they were not deleted. Void those first.`);
  }
  storage.transactionSync(() => {
    rebuild(storage, SCHEMA);
    installJournal(sql);
    seedCategories(sql);
  });
}
