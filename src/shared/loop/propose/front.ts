import { counted } from "../../core/wording.ts";
import type { Draft } from "../contracts/command.ts";
import type { Proposal } from "../contracts/proposal.ts";
import { type Archive, PROPOSER, recall, trainSigns } from "./history.ts";

const CANDIDATES_COMPARED = 12;
const FRONT_SIZE = 3;

export interface Front {
  members: Proposal[];
  /** The train cases that one or another of them mended. */
  mended: number;
}

/**
 * The proposer's own promising candidates that are best on different cases: each mends a train case that none of the
 * stronger ones does. One whose commands the wrapper can no longer take is left out.
 */
export async function frontOf(archive: Archive, applies: (draft: Draft) => boolean): Promise<Front> {
  const gain = ({ experiment: { train } }: Proposal): number => train.wins - train.losses;
  const candidates = (await recall(archive, ["inconclusive", "awaiting_approval", "superseded"]))
    .filter((old) => old.created_by === PROPOSER && gain(old) > 0 && applies(old))
    .slice(0, CANDIDATES_COMPARED)
    .sort((a, b) => gain(b) - gain(a));
  const mended = new Set<string>();
  const members: Proposal[] = [];
  for (const candidate of candidates) {
    const won = [...(await trainSigns(archive, candidate))].filter(([id, sign]) => sign > 0 && !mended.has(id));
    if (won.length === 0) continue;
    for (const [identity] of won) mended.add(identity);
    if (members.push(candidate) === FRONT_SIZE) break;
  }
  return { members, mended: mended.size };
}

/** A small holdout proves only a large gain, so gains that are too small alone are tested together. */
export function combination({ members, mended }: Front): Draft | null {
  if (members.length < 2) return null;
  const names = members.map(({ id }) => id).join(" and ");
  return {
    reason: `Combines ${names}, which mend different train cases: ${counted(mended, "case")} between them.`,
    commands: members.flatMap(({ commands }) => commands),
  };
}
