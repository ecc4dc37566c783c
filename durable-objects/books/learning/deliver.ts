import { labelsOf } from "../../../src/shared/documents/contracts/evaluation.ts";
import { MAZDA, ReceiptTask } from "../../../src/shared/documents/contracts/reading.ts";
import type { Evidence } from "../../../src/shared/evidence.ts";
import type { Case } from "../../../src/shared/loop/contracts/case.ts";
import { splitOf } from "../../../src/shared/loop/index.ts";
import type { Touch } from "./cases.ts";

const PAYMENTS_SLICE = "payments";

/** What each document's last run was given, unless that run has been pruned. */
async function inputsOf({ documents, traces }: Evidence, ids: string[]): Promise<Map<string, unknown>> {
  if (ids.length === 0) return new Map();
  const runs = await traces.get((await documents.getAll(ids)).flatMap(({ run_id }) => run_id ?? []));
  return new Map(runs.map(({ subject, input }) => [subject, input]));
}

/** Stores the cases. A receipt's keeps the figures that a correction gave it. */
export async function deliverTouches(stores: Evidence, touches: Touch[]): Promise<void> {
  const receipts = touches.flatMap(({ id, input }) => (input ? [] : id));
  const stored = receipts.length > 0 ? await stores.cases.get(MAZDA, receipts) : [];
  const earlier = new Map(stored.map((labelled) => [labelled.id, labelled]));
  const inputs = await inputsOf(
    stores,
    receipts.filter((id) => !earlier.has(id)),
  );
  const kept: Case[] = [];
  const gone: string[] = [];
  for (const { id, identity, input: task, labels } of touches) {
    const before = earlier.get(id);
    const { vendor: _, category: __, ...figures } = labelsOf(before?.expected);
    const expected = { ...figures, ...labels };
    const input = task ?? before?.input ?? inputs.get(id);
    const slice = task ? PAYMENTS_SLICE : ReceiptTask.safeParse(input).data?.source;
    if (!slice || Object.keys(expected).length === 0) gone.push(id);
    else
      kept.push({
        id,
        identity,
        split: await splitOf(identity),
        input,
        expected,
        slice,
        critical: before?.critical ?? false,
      });
  }
  if (gone.length > 0) await stores.cases.remove(MAZDA, gone);
  if (kept.length > 0) await stores.cases.put(MAZDA, kept);
}
