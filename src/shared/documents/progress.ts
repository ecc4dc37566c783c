// Whether Mazda is getting better, by what a treasurer would notice: her own work, and what she had to correct.
import { z } from "zod";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Progress } from "./contracts/queue.ts";
import { MAZDA } from "./contracts/reading.ts";
import { documentQuestions } from "./queue.ts";

const MARKS = 100;
const ROLLED_BACK = "revision.rolled_back";
const Activation = z.object({ revision_id: z.string() });

export async function progressOf(services: DocumentsDeps, entity: string): Promise<Progress> {
  const [questions, log] = await Promise.all([
    documentQuestions(services, entity),
    services.audit.list({
      limit: MARKS,
      subject: MAZDA,
      actions: ["revision.activated", "revision.adopted", ROLLED_BACK],
    }),
  ]);
  const entries = log.items.toReversed();
  const { months, reached } = await services.books(entity).monthCounts(
    questions.map(({ date }) => date),
    entries.map(({ at }) => at),
  );
  return {
    months: months.map((counts) => {
      const { transactions, corrected, unfinished } = counts;
      const touches = counts.decisions + counts.open_questions + counts.uncategorised_payees;
      const perThousand = (part: number): number => Math.round((1_000 * part) / transactions);
      return {
        ...counts,
        touches,
        touches_per_100: transactions > 0 ? perThousand(touches) / 10 : null,
        posted_rightly: transactions > 0 ? perThousand(transactions - corrected - unfinished) / 1_000 : null,
      };
    }),
    marks: entries.map(({ action, at, detail }, place) => ({
      event: action === ROLLED_BACK ? "rolled_back" : "activated",
      ...Activation.parse(detail),
      at,
      reached: reached[place] ?? null,
    })),
  };
}
