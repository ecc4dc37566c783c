// Banks write a column of debits, or of credits, with either sign. An amount of the other sign in it is a reversal.
import type { StatementAnswer } from "../../contracts/statement.ts";
import { cellAt, type Dialect, type Entry } from "../entries.ts";
import { acceptDoubt, type Doubt } from "../outcome.ts";
import { isReversal } from "../wording.ts";
import { bestChain } from "./running-balance.ts";
import { takesBack } from "./sign-evidence.ts";
import { askSign } from "./signs.ts";

const isWorded = ({ description, type }: Entry): boolean => isReversal(`${type} ${description}`);
const turn = (entry: Entry): Entry => ({ ...entry, cents: 0 - entry.cents });

/** Whether the negative amounts of a column are its ordinary ones; null where the file does not show. */
function isWrittenNegative(
  all: Entry[],
  positive: Entry[],
  negative: Entry[],
  newestFirst: boolean | null,
): boolean | null {
  if (positive.length === 0 || negative.length === 0) return negative.length > 0;
  const column = new Set([...positive, ...negative]);
  const turned = all.map((entry) => (column.has(entry) ? turn(entry) : entry));
  const [asIs, asTurned] = [all, turned].map((steps) => bestChain(steps, newestFirst));
  const lead = (asTurned?.held ?? 0) - (asIs?.held ?? 0);
  if (lead !== 0) return lead > 0;
  const [plus, minus] = [positive, negative].map((entries) => entries.every(isWorded));
  if (plus !== minus) return plus === true;
  const isReversalOf = (originals: Entry[]): ((entry: Entry) => boolean) => {
    const isRefund = takesBack(originals);
    return (entry) => isWorded(entry) || isRefund(entry);
  };
  const [plusUndoes, minusUndoes] = [positive.every(isReversalOf(negative)), negative.every(isReversalOf(positive))];
  // Where each could undo the other, the heading means what it says.
  return minusUndoes ? false : plusUndoes || null;
}

/** Turns the entries of a column that is written negative. They come signed as if neither were. */
export function settlePairedSigns(
  entries: Entry[],
  { columns }: Dialect,
  newestFirst: boolean | null,
  { answer, remembered }: Record<"answer" | "remembered", StatementAnswer["money_out"]>,
): Doubt | null {
  const sides = Map.groupBy(entries, ({ cells }) => (/[1-9]/.test(cellAt(cells, columns.debit)) ? -1 : 1));
  let doubt: Doubt | null = null;
  for (const [way, own] of sides) {
    const [positive = [], negative = []] = [1, -1].map((sign) => own.filter(({ cents }) => cents * way * sign > 0));
    const shown = isWrittenNegative(entries, positive, negative, newestFirst);
    const given = way === -1 && !columns.unlabelled ? (answer ?? remembered) : undefined;
    const isMixed = positive.length > 0 && negative.length > 0;
    if (given && isMixed && (answer || shown === null) ? given === "negative" : shown) {
      for (const entry of own) entry.cents = 0 - entry.cents;
    }
    if (shown !== null || given) continue;
    const fault = `The column of ${way === -1 ? "debits" : "credits"} has amounts of both signs, and nothing shows which are the reversals`;
    doubt ??= way === -1 && !columns.unlabelled ? askSign(fault) : acceptDoubt(fault);
  }
  return doubt;
}
