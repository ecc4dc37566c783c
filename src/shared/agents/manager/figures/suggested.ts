import type { ToolCallRecord } from "../../../contracts/trace.ts";
import { type Figure, figuresIn } from "./find.ts";
import type { Fact } from "./sources.ts";
import { states } from "./support.ts";

const SAYS_SUGGESTED = /suggest|propos|recommend|\bdraft|\bflag|settlement|\bbreak\b|approval|pending/i;

/** The amounts of a suggestion's summary, unless the model made them up. `known` is what was read or asked. */
export function amountsOf({ name, result }: ToolCallRecord, known: Fact[]): Fact[] {
  const { summary = "" } = (result ?? {}) as { summary?: string };
  const amounts = figuresIn(summary)
    .filter(({ written }) => /\.\d\d\b/.test(written))
    .map(({ hundredths, currency }): Fact => ({ kind: "money", hundredths, currency }));
  // Its amount is the transaction's, which our own code looked up.
  if (name === "suggest_categorization") return amounts;
  // A break's gap is worked out from its last two amounts.
  const given = amounts.slice(-2);
  return given.every(({ hundredths }) => known.some((fact) => fact.hundredths === hundredths)) ? amounts : [];
}

/** Only in a sentence about the suggestion: filing the asker's figure does not make it the books'. */
export const describesSuggestion = (figure: Figure, amounts: Fact[]): boolean =>
  SAYS_SUGGESTED.test(`${figure.before} ${figure.after}`) && amounts.some((amount) => states(figure, amount));
