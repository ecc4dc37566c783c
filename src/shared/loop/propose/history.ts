import { counted } from "../../core/wording.ts";
import type { Command } from "../contracts/command.ts";
import type { Proposal, ProposalStatus } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { skipsChecks } from "../experiment/screen.ts";
import { sum } from "../sign-test.ts";
import { wordingOf } from "./likeness.ts";

export const PROPOSER = "proposer";
const PROPOSALS_RECALLED = 200;

export type Archive = Pick<Runtime, "package" | "persistence">;

/** An earlier edit, as the model is told of it. */
export interface Recollection {
  commands: Command[];
  result: string;
}

/** Newest first. */
export async function recall(
  { persistence, package: agent }: Archive,
  statuses: ProposalStatus[],
): Promise<Proposal[]> {
  return (await persistence.proposals.list(agent.name, { limit: PROPOSALS_RECALLED, statuses })).items;
}

/** A win, a loss or a tie for each train case that a proposal met, by the case's identity. */
export async function trainSigns({ persistence }: Archive, { id }: Proposal): Promise<Map<string, number>> {
  const pairs = (await persistence.proposals.pairs(id)).filter((pair) => pair.source === "train");
  const cases = [...Map.groupBy(pairs, (pair) => pair.identity)];
  return new Map(
    cases.map(([identity, own]) => [
      identity,
      Math.sign(sum(own.map(({ baseline, candidate }) => candidate.right - baseline.right))),
    ]),
  );
}

const blockedBy = ({ gates }: Proposal): string[] => gates.filter((gate) => !gate.passed).map((gate) => gate.name);

function staysRejected(proposal: Proposal, trainSize: number): boolean {
  const { created_by, approvals, experiment } = proposal;
  const blocked = blockedBy(proposal);
  // A person's unsafe commands may quote a holdout case, which no proposer may see.
  if (created_by !== PROPOSER && blocked.includes("safety")) return false;
  const { wins, losses, ties } = experiment.train;
  const onlyDidNothing = losses === 0 && wins === 0 && String(blocked) === "usefulness" && approvals.length === 0;
  // An idea that no case called for may be just what newer cases need.
  return !onlyDidNothing || trainSize <= ties;
}

/** The proposals that are not to be brought again. */
export const rejections = async (archive: Archive, trainSize: number): Promise<Proposal[]> =>
  (await recall(archive, ["rejected", "rolled_back"])).filter((old) => staysRejected(old, trainSize));

export const trainRecord = ({ experiment: { train } }: Proposal): string =>
  `It mended ${counted(train.wins, "case")} and spoiled ${train.losses}.`;

/**
 * Made of fixed words and train counts. A gate's text, a status's reason and a person's words can all name, quote or
 * count holdout cases, and so can the very fact that the safety or regression gate was the one to block.
 */
function whyRejected(proposal: Proposal): string {
  if (proposal.commands.some((command) => skipsChecks(wordingOf(command) ?? ""))) return "It weakens a check.";
  const tooCostly = !proposal.experiment.try_spent && blockedBy(proposal).includes("cost");
  return `${trainRecord(proposal)} ${tooCostly ? "It costs too many tokens." : "It was not kept."}`;
}

/** Only the proposer's own: a person may have read the holdout before writing a proposal. */
export const recollect = (rejected: Proposal[]): Recollection[] =>
  rejected
    .filter((old) => old.created_by === PROPOSER)
    .map((old) => ({ commands: old.commands, result: whyRejected(old) }));
