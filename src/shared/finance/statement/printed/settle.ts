import type { Part } from "./part.ts";
import { type Proof, prove } from "./proof.ts";
import { type Convention, type Signing, signings } from "./signs.ts";

export type Settled = Signing & Proof & { part: Part };

/** A check listed among the rows and again in the table of checks is one payment. */
function withoutRepeatedChecks(part: Part): Part {
  const [listed, others] = [true, false].map((wanted) =>
    part.drafts.filter(({ section }) => (section?.kind === "checks") === wanted),
  );
  const seen = new Set(
    others?.flatMap(({ check_number, amount }) => (check_number ? [`${check_number} ${amount.cents}`] : [])),
  );
  const repeats = new Set(listed?.filter(({ check_number, amount }) => seen.has(`${check_number} ${amount.cents}`)));
  return { ...part, drafts: part.drafts.filter((draft) => !repeats.has(draft)) };
}

/** The reading of a part that its printed figures confirm; failing that, the plainest one, with what it misses. */
function settleAsPrinted(scanned: Part, convention: Convention): Settled {
  const whole = withoutRepeatedChecks(scanned);
  const dated = { ...whole, drafts: whole.drafts.filter(({ undated }) => !undated) };
  const running = whole.drafts.some(({ balance }) => balance !== null);
  const tried: Settled[] = [];
  for (const part of dated.drafts.length < whole.drafts.length ? [whole, dated] : [whole]) {
    for (const reversed of running ? [false, true] : [false]) {
      for (const [rank, signing] of signings(part, convention, reversed).entries()) {
        const settled = { ...signing, ...prove(part, signing.amounts, convention.card, reversed), part };
        if (settled.confirmed) return settled;
        if (part === whole && rank < 2) tried.push(settled);
      }
    }
  }
  return tried.reduce((best, each) => (best.miss !== null && each.miss === null ? each : best));
}

/** Rows keep their section's sign past a line that may be another heading only where the printed figures bear it out. */
export function settle(part: Part, convention: Convention): Settled {
  const kept = settleAsPrinted(part, convention);
  if (kept.confirmed || !part.drafts.some(({ section }) => section?.rival)) return kept;
  const drafts = part.drafts.map((draft) => {
    const { section } = draft;
    if (!section?.rival) return draft;
    return { ...draft, section: { ...section, name: section.rival.text, direction: section.rival.direction } };
  });
  const parted = settleAsPrinted({ ...part, drafts }, convention);
  return kept.miss !== null && parted.miss !== null ? kept : parted;
}
