// Finds the printed names that a newly taught spelling may stand for, without trying every name in the books.
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { shapeOf, squash, wordsOf } from "../../../src/shared/finance/words.ts";
import { columnsOf, exists, select, selectColumn } from "../query.ts";
import { printedNames } from "../tables.ts";

/** So few are all tried, which also finds an abbreviation that starts otherwise than the name. */
const FEW = 300;
const KEY_LENGTH = 3;

const startOf = (squashed: string): string => shapeOf(squashed.slice(0, 2 * KEY_LENGTH)).slice(0, KEY_LENGTH);

/** The end is a key too, since one slip of a scan can spoil the start. */
function keysOfName(name: string): string[] {
  const form = normalizeVendor(name);
  return form ? [startOf(form), startOf(squash(name)), `<${shapeOf(form).slice(-KEY_LENGTH - 1)}`] : [];
}

/** In a bank's descriptor the name can start at any word. */
function keysOfPrinted(printed: string): Set<string> {
  const words = wordsOf(printed.slice(0, 200));
  const starts = words.map((_, at) => startOf(words.slice(at, at + KEY_LENGTH).join("")));
  return new Set([...keysOfName(printed), ...starts]);
}

/** A trigger only lists the names, so that posting a statement does not pay for their keys. */
function indexNewNames(sql: SqlStorage): void {
  const fresh = select(sql, columnsOf(printedNames), "from printed_names where indexed = 0");
  for (const { seq, printed } of fresh) {
    const keys = JSON.stringify([...keysOfPrinted(printed)]);
    sql.exec("insert into printed_name_keys select value, ? from json_each(?)", seq, keys);
  }
  sql.exec("update printed_names set indexed = 1 where indexed = 0");
}

const hasFewWaiting = (sql: SqlStorage): boolean =>
  !exists(sql, "from (select 1 from evidence where vendor_key is null and vendor is not null limit 1 offset ?)", FEW);

/** Printed names, once without a vendor, that may be one of `spellings`. Null asks for all of them. */
export function printedLike(sql: SqlStorage, spellings: string[] | null): string[] {
  const names = (condition: string, ...bindings: string[]): string[] =>
    selectColumn(sql, printedNames.printed, `from printed_names where ${condition} order by seq`, ...bindings);
  // From the side of those that wait, since a name stays listed after it has found its vendor.
  if (!spellings || hasFewWaiting(sql))
    return names("printed in (select vendor from evidence where vendor_key is null and vendor is not null)");
  indexNewNames(sql);
  return names(
    `seq in (select name_seq from json_each(?) as wanted cross join printed_name_keys as filed
       on filed.key >= wanted.value and filed.key < wanted.value || char(1114111))
     and exists (select 1 from evidence where vendor_key is null and vendor = printed)`,
    JSON.stringify([
      ...new Set(spellings.flatMap((name) => [name, reduceDescriptor(name) ?? name]).flatMap(keysOfName)),
    ]),
  );
}
