// Books from before there were accounts have statements with none.
import { asNumber, exists, select } from "../query.ts";
import { statements } from "../tables.ts";
import { linkStatement, saveLink } from "./linking.ts";
import { allStatements, placeStatements } from "./placing.ts";
import { OWN_ROWS, storedRows } from "./sheets.ts";

/** Changes no figure: statements that already share a row stay one account, until a person moves one. */
export function placeOldStatements(sql: SqlStorage): void {
  if (!exists(sql, "from statements where account is null")) return;
  const all = allStatements(sql);
  const unplaced = all.filter(({ account }) => account === null);
  for (const statement of unplaced) {
    const others = all.filter(({ seq, account }) => account !== null || seq < statement.seq);
    linkStatement(sql, statement, storedRows(sql, statement), others);
    const sharing = select(
      sql,
      { seq: statements.seq, strength: asNumber("count(*)") },
      `from evidence as same
       cross join statements on statements.document_id = same.document_id and statements.account is same.account
       where same.unit_id in (select unit_id ${OWN_ROWS}) and statements.seq != ? group by 1`,
      ...[statement.document_id, null, statement.seq],
    );
    for (const { seq, strength } of sharing) saveLink(sql, statement.seq, seq, { basis: "rows", strength });
  }
  placeStatements(sql);
}
