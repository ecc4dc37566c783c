import type { Figures } from "../../../src/shared/books/accounts/balances.ts";
import { asNumber, only, select } from "../query.ts";

const PAID = {
  count: asNumber("count(*)"),
  cents: asNumber("coalesce(-sum(iif(cash, 0, owed_cents) + unbanked_cents), 0)"),
};

/**
 * What an account with no statements has paid: the expenses that a person marked as paid from it, less what bank rows
 * have paid of them since, as when a volunteer is repaid.
 */
export const paidFrom =
  (sql: SqlStorage, keys: string[], currency: string): Figures["between"] =>
  (after, through) =>
    only(
      select(
        sql,
        PAID,
        `from (select expense_id, max(decided ->> 'cash') as cash from evidence indexed by evidence_paid_from
           where decided ->> 'paid_from' is not null and decided ->> 'paid_from' in (select value from json_each(?))
           group by expense_id) cross join expenses on id = expense_id
         where not voided and currency = ? and +date > ? and +date <= ?`,
        ...[JSON.stringify(keys), currency, after, through],
      ),
    );
