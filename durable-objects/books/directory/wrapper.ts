// The books' copy of the active wrapper's rules, so that a posting can use them inside its transaction.

import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import { FIRST_WRAPPER } from "../../../src/shared/documents/contracts/first-wrapper.ts";
import type { Revision } from "../../../src/shared/loop/contracts/wrapper.ts";
import type { Change } from "../change.ts";
import { columnsOf, insert, select } from "../query.ts";
import { wrapper } from "../tables.ts";

export type HeldWrapper = Omit<typeof wrapper.$inferSelect, "id">;

export const heldWrapper = (sql: SqlStorage): HeldWrapper | undefined =>
  select(sql, columnsOf(wrapper, "id"), "from _wrapper")[0];

export const readRules = (sql: SqlStorage): ContextRule[] =>
  heldWrapper(sql)?.rules ?? FIRST_WRAPPER.context_strategy.rules;

export function holdWrapper(
  { sql, directory }: Change,
  { id, versions, wrapper: { context_strategy } }: Revision,
): void {
  insert(sql, wrapper, { id: 1, revision_id: id, versions, rules: context_strategy.rules }, { replace: true });
  directory.forget();
}
