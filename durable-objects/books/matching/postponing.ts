// A check may repay any unpaid receipts of the months before it, and those may be repaid by other checks, and so on. So
// deciding one repayment reads most of the open items in the books. Purchases that come together share one such reading,
// which changes no result, because matching does not depend on the order of arrival.

import type { Change } from "../change.ts";
import { evidenceBy } from "../evidence.ts";
import { revise } from "./attachments.ts";

/** Adds to `postponed` the evidence whose repayments `work` leaves undecided. */
export function postponing<Result>(change: Change, postponed: Set<string>, work: () => Result): Result {
  change.postponed = postponed;
  try {
    return work();
  } finally {
    change.postponed = undefined;
  }
}

/** Call in the transaction that postponed them. */
export function decidePostponed(change: Change, postponed: Set<string>): void {
  if (postponed.size > 0) revise(change, { revisit: evidenceBy(change.sql, "id", postponed) });
}
