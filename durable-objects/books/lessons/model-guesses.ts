// What a model said of the payees that nothing else gave a category. It is a guess, and teaches nothing.
import type { ModelGuess, UnknownPayee } from "../../../src/shared/books/contracts/guesses.ts";
import { isBusiness } from "../../../src/shared/finance/guess/persons.ts";
import type { Change } from "../change.ts";
import { evidenceOfPayee } from "../evidence.ts";
import { asText, selectColumn, upsert } from "../query.ts";
import { modelGuesses } from "../tables.ts";
import { type Reading, refile, refilings } from "./earlier.ts";
import { paymentOf } from "./filing.ts";

const PAYEE = "coalesce(evidence.vendor_key, filing ->> 'key')";

export function unknownPayees({ sql, directory }: Reading, limit: number): UnknownPayee[] {
  const keys = selectColumn(
    sql,
    asText(PAYEE),
    `from expenses cross join evidence on expense_id = expenses.id
     where expenses.category is null and not voided and merged_into is null and vouched ->> 'category' is null
       and ${PAYEE} is not null and ${PAYEE} not in (select id from _model_guesses)
     group by 1`,
  );
  return keys
    .values()
    .flatMap((key): UnknownPayee[] => {
      const own = evidenceOfPayee(sql, key);
      const name = directory.vendor(key)?.name ?? own[0]?.filing?.name;
      return name && own.every((evidence) => isBusiness(name, paymentOf(evidence))) ? [{ key, name }] : [];
    })
    .take(limit)
    .toArray();
}

export function takeModelGuesses(change: Change, guesses: ModelGuess[], model: string): void {
  const rows = guesses.map(({ key, category }) => ({ id: key, category, model }));
  upsert(change.sql, modelGuesses, rows);
  change.directory.forget();
  const moves = guesses.flatMap(({ key, category }) => (category ? refilings(change, key) : []));
  const filled = moves.filter(({ from, to }) => from.category === null && to.category !== null && !to.filing?.lesson);
  refile(change, filled);
}
