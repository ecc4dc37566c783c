import { counted } from "../../core/wording.ts";
import { stampOf } from "../cases.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { Command } from "../contracts/command.ts";
import { OPEN_STATUSES, type Proposal, type ProposalStatus } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { skipsChecks } from "../experiment/screen.ts";
import { sum } from "../sign-test.ts";
import { removesNote, repeating, wordingOf } from "./likeness.ts";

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

/** An experiment rejects in its own name only to file the same edit again. */
const wasVetoed = ({ status, approvals }: Proposal): boolean =>
  status === "rolled_back" ||
  approvals.some(({ decision, actor }) => decision === "rejected" && actor !== "experiment");

/**
 * What a search may not try: each command of a proposal that a person rejected or that was rolled back. They may have
 * objected to one of many, so once the cases have doubled only the whole stays barred.
 */
export async function vetoes(archive: Archive, heads: CaseHead[]): Promise<Pick<Proposal, "id" | "commands">[]> {
  return (await recall(archive, ["rejected", "rolled_back"]))
    .filter(wasVetoed)
    .flatMap(({ id, commands, experiment }) => {
      const { cases } = experiment.progress;
      if (commands.every(removesNote) || (cases > 0 && heads.length >= 2 * cases)) return { id, commands };
      return commands.flatMap((command) => (removesNote(command) ? [] : { id, commands: [command] }));
    });
}

/** Why a search's bundle is not worth an experiment. One that only lost on train has since shown itself there anew. */
export async function whyNotFile(archive: Archive, commands: Command[], heads: CaseHead[]): Promise<string | null> {
  for (const old of await recall(archive, [...OPEN_STATUSES, "rejected", "rolled_back"])) {
    if (repeating(old.commands, commands).length === 0) continue;
    if (OPEN_STATUSES.includes(old.status)) return `What it kept is already proposed, as ${old.id}.`;
    if (repeating(commands, old.commands).length === 0) continue;
    const { try_spent, cases_stamp } = old.experiment;
    const settled = try_spent || blockedBy(old).some((gate) => gate === "safety" || gate === "regression");
    const stands = wasVetoed(old) || (settled && cases_stamp === stampOf(heads) && old.approvals.length === 0);
    if (stands) return `What it kept was rejected before, as ${old.id}.`;
  }
  return null;
}

/** Whether the proposer's last proposal has met every case, and only a person or a new case can take things further. */
export async function awaitsNews(archive: Archive, heads: CaseHead[]): Promise<boolean> {
  const proposals = await recall(archive, [...OPEN_STATUSES, "rejected", "active"]);
  const last = proposals.find(({ created_by }) => created_by === PROPOSER);
  if (!last || last.experiment.cases_stamp !== stampOf(heads)) return false;
  return last.status === "rejected"
    ? last.experiment.try_spent
    : ["inconclusive", "awaiting_approval"].includes(last.status);
}

const trainRecord = ({ experiment: { train } }: Proposal): string =>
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
