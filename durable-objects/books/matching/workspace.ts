import { type Evidence, evidenceBy } from "../evidence.ts";
import { exists } from "../query.ts";
import { type Part, partsBy } from "./parts.ts";

/** The evidence and the parts that one revision has taken up. Each is read from the books once. */
export interface Workspace {
  sql: SqlStorage;
  parts: Part[];
  has(id: string): boolean;
  /** Those of `found` that are new to it, with all that shares a unit, an expense or a payment with them. */
  take(found: Evidence[]): Evidence[];
  /** The same for evidence that it already has, or that is not in the books yet. */
  companions(of: Evidence[]): Evidence[];
}

export function openWorkspace(sql: SqlStorage, seeds: Evidence[]): Workspace {
  const once =
    (known: Set<string>): ((ids: string[]) => string[]) =>
    (ids) =>
      ids.filter((id) => !known.has(id) && known.add(id));
  const seen = new Set(seeds.map(({ id }) => id));
  const unseen = (found: Evidence[]): Evidence[] => found.filter(({ id }) => !seen.has(id) && seen.add(id));
  const [newUnits, newExpenses, newlyParted] = [once(new Set()), once(new Set()), once(new Set())];
  const hasParts = exists(sql, "from parts");
  const parts: Part[] = [];

  function step(of: Evidence[]): Evidence[] {
    const own = hasParts ? partsBy(sql, "unit_id", newlyParted(of.map(({ unit_id }) => unit_id))) : [];
    parts.push(...own);
    const expenses = newExpenses([...of, ...own].flatMap(({ expense_id }) => expense_id ?? []));
    const tied = of.flatMap(({ decided }) =>
      [decided.paid_by ?? [], decided.payments?.map(({ row }) => row) ?? []].flat(),
    );
    const units = newUnits([
      // The rest of any other unit is on its expense.
      ...of.filter(({ id, unit_id, expense_id }) => !expense_id || id !== unit_id).map(({ unit_id }) => unit_id),
      ...(hasParts ? partsBy(sql, "expense_id", expenses).map(({ unit_id }) => unit_id) : []),
      ...tied,
    ]);
    return unseen([
      ...evidenceBy(sql, "unit_id", units),
      ...evidenceBy(sql, "expense_id", expenses),
      ...evidenceBy(sql, "id", tied),
    ]);
  }

  function companions(of: Evidence[]): Evidence[] {
    const found: Evidence[][] = [];
    for (let last = step(of); last.length > 0; last = step(last)) found.push(last);
    return found.flat();
  }

  return {
    sql,
    parts,
    companions,
    has: (id) => seen.has(id),
    take(found) {
      const fresh = unseen(found);
      return [...fresh, ...companions(fresh)];
    },
  };
}
