import type { Cap, Finding, Journal, RunRecord } from "./record.ts";

type Use = { at: number; cents: number };

/** Within a day caps only rise, so the last one asked for by then is the most that can have been in force. */
function* auditCap({ nights }: Journal, caps: Cap[], what: string, uses: Use[]): Iterable<Finding> {
  const byDay = uses.filter(({ at }) => !nights.some(({ from, until }) => from <= at && at <= until));
  for (const day of Map.groupBy(byDay, ({ at }) => nights.filter(({ until }) => until < at).length).values()) {
    let [total, asked] = [0, 0];
    for (const { at, cents } of day.toSorted((a, b) => a.at - b.at)) {
      total += cents;
      while ((caps[asked]?.at ?? Infinity) <= at) asked++;
      const cap = caps[asked - 1]?.cents ?? 0;
      if (total > cap) return yield { check: "cap", detail: `${what} came to ${total} cents under a cap of ${cap}.` };
    }
  }
}

/** By what the model was really asked, and by the purchases' true amounts. Mazda's own counts are not read. */
export function* auditCaps({ journal, received, shown }: RunRecord): Iterable<Finding> {
  for (const [agent, calls] of Map.groupBy(received.model_calls, (call) => call.agent)) {
    const caps = journal.caps.filter((cap) => cap.kind === "model" && cap.agent === agent);
    yield* auditCap(journal, caps, `The model calls of ${agent}`, calls);
  }
  const impacts = shown.actions.map(({ input, seen_at }) => {
    const key = journal.suggestions.find(({ txn_id }) => txn_id === input.txn_id)?.purchase;
    return { at: seen_at, cents: journal.purchases.find((purchase) => purchase.key === key)?.cents ?? 0 };
  });
  const caps = journal.caps.filter(({ kind }) => kind === "impact");
  yield* auditCap(journal, caps, "The manager's suggestions", impacts);
}
