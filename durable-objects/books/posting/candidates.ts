import { shift } from "../../../src/shared/books/accounts/balances.ts";
import { type Evidence, selectEvidence } from "../evidence.ts";
import { asText, selectColumn } from "../query.ts";
import { cluesToFind } from "./clues.ts";

const WINDOW_DAYS = 90;

/** More equal amounts than this are a crowd. Comparing each with all the others would take quadratic time. */
const CROWD = 50;
const NEAREST = 8;

/** Purchases of the same amount within 90 days; from a crowd, the nearest in date for each clue that they share. */
export function candidatesFor(sql: SqlStorage, evidence: Evidence): Evidence[] {
  const { amount_cents, date } = evidence;
  const [from, to] = [shift(date, -WINDOW_DAYS), shift(date, WINDOW_DAYS)];
  const ids = (query: string, ...bindings: SqlStorageValue[]): string[] =>
    selectColumn(sql, asText("id"), `from (${query})`, amount_cents, ...bindings);
  const nearest = (rows: string, ...clue: string[]): string[] => [
    ...ids(`${rows} and date between ? and ? order by date desc limit ${NEAREST}`, ...clue, from, date),
    ...ids(`${rows} and date > ? and date <= ? order by date limit ${NEAREST}`, ...clue, date, to),
  ];
  const byAmount = ["purchase", "invoice"].map(
    (side) => `select id from evidence where side = '${side}' and amount_cents = ?`,
  );
  const byClue = "select evidence_id as id from evidence_clues where amount_cents = ? and clue = ?";

  const equal = byAmount.flatMap((rows) => ids(`${rows} and date between ? and ? limit ${CROWD + 1}`, from, to));
  const found =
    equal.length <= CROWD
      ? equal
      : [
          ...byAmount.flatMap((rows) => nearest(rows)),
          ...cluesToFind(evidence).flatMap((clue) => nearest(byClue, clue)),
        ];
  if (found.length === 0) return [];
  return selectEvidence(sql, "where id in (select value from json_each(?))", JSON.stringify(found));
}
