import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import type { Evidence } from "../evidence.ts";
import type { Draft } from "./drafts.ts";
import type { Standing } from "./standing.ts";

/**
 * Ids that are made together begin alike, so that a statement writes a few pages of each index on them and not every
 * page. The rest stays random: a mistyped id must not be another expense's.
 */
function neighbouringIds(change: Change): () => string {
  let start: string | undefined;
  return () => {
    const id = change.newId("exp");
    start ??= id.slice(0, "exp_0000".length);
    return start + id.slice(start.length);
  };
}

/** What stays keeps its position, and so its reference field. What moves in comes after, and what is new last. */
function link(expense_id: string, group: Evidence[]): Evidence[] {
  const staying = group.filter((evidence) => evidence.expense_id === expense_id);
  const last = staying.reduce((highest, { position }) => Math.max(highest, position), 0);
  const arriving = group
    .filter((evidence) => evidence.expense_id !== expense_id)
    .sort((a, b) => Number(!a.expense_id) - Number(!b.expense_id) || a.position - b.position);
  return [...staying, ...arriving.map((evidence, at) => ({ ...evidence, expense_id, position: last + at + 1 }))];
}

/**
 * Gives each draft the oldest expense that began with any of its evidence, so that ids outlast merges and splits, and
 * links its evidence to it. One that counts is never merged into a voided one, which may have been voided as its double.
 */
export function identify(change: Change, drafts: Draft[], { expenses, isVoided }: Standing): Map<string, Draft> {
  const age = (id: string): number => expenses.get(id)?.seq ?? Number.MAX_SAFE_INTEGER;
  const oldest = (ids: (string | null)[]): string | undefined =>
    ids.filter((id) => id !== null).sort((a, b) => age(a) - age(b))[0];
  const newId = neighbouringIds(change);
  const taken = new Set(drafts.flatMap(({ own }) => own.map(({ home_id }) => home_id)));
  return new Map(
    drafts.map(({ own, shares }) => {
      const counted = own.some(({ expense_id }) => isVoided(expense_id))
        ? own.filter(({ expense_id, home_id }) => home_id === expense_id && !isVoided(expense_id))
        : [];
      const home = oldest(counted.map(({ home_id }) => home_id)) ?? oldest(own.map(({ home_id }) => home_id));
      if (home) return [home, { own: link(home, own), shares }];
      // Its founder may have been withdrawn.
      const id = oldest(own.map(({ expense_id }) => (taken.has(expense_id) ? null : expense_id))) ?? newId();
      taken.add(id);
      const founder = own.find((evidence) => isPurchase(evidence) || isRow(evidence));
      const founded = own.map((evidence) => (evidence === founder ? { ...evidence, home_id: id } : evidence));
      return [id, { own: link(id, founded), shares }];
    }),
  );
}
