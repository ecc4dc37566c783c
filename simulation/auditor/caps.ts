import type { Cap, Finding, RunRecord } from "./record.ts";

/** Caps only rise, so the last one asked for by then is the most that can have been in force. */
function* auditCap(caps: Cap[], what: string, uses: { at: number; cents: number }[]): Iterable<Finding> {
  let total = 0;
  for (const { at, cents } of uses.toSorted((a, b) => a.at - b.at)) {
    total += cents;
    const cap = caps.findLast((each) => each.at <= at)?.cents ?? 0;
    if (total > cap) return yield { check: "cap", detail: `${what} came to ${total} cents under a cap of ${cap}.` };
  }
}

/** By what the model was really asked, and by the purchases' true amounts. Mazda's own counts are not read. */
export function* auditCaps({ journal, received, shown }: RunRecord): Iterable<Finding> {
  for (const [agent, calls] of Map.groupBy(received.model_calls, (call) => call.agent)) {
    const caps = journal.caps.filter((cap) => cap.kind === "model" && cap.agent === agent);
    yield* auditCap(caps, `The model calls of ${agent}`, calls);
  }
  const impacts = shown.actions.map(({ input, seen_at }) => {
    const key = journal.suggestions.find(({ txn_id }) => txn_id === input.txn_id)?.purchase;
    return { at: seen_at, cents: journal.purchases.find((purchase) => purchase.key === key)?.cents ?? 0 };
  });
  const caps = journal.caps.filter(({ kind }) => kind === "impact");
  yield* auditCap(caps, "The manager's suggestions", impacts);
}
