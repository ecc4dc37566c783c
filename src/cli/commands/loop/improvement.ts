import type { Proposal, SearchBudget, StudyOutcome } from "../../../shared/loop/contracts/proposal.ts";
import { getAgent, getProposal, improveAgent } from "../../../shared/loop/operations.ts";
import type { Api } from "../../api.ts";

const PATIENCE_MS = 30_000;

export interface Improvement {
  /** What the study found, or why it proposed nothing. */
  outcome: string;
  proposals: Proposal[];
  budget: SearchBudget;
}

interface Asking {
  search_calls?: number;
  onBegun?(budget: SearchBudget): void;
}

/** One that waits for a service may wait for hours, so the command says what for and ends. */
const isAdvancing = ({ status, experiment: { waiting } }: Proposal): boolean =>
  status === "testing" &&
  (!waiting || (waiting.until !== null && Date.parse(waiting.until) - Date.now() < PATIENCE_MS));

/** Has the agent study its failures, and waits for the experiments on whatever it proposes. */
export async function runImprovement(
  api: Api,
  agent: string,
  { search_calls, onBegun }: Asking = {},
): Promise<Improvement> {
  const lastStudy = async (): Promise<StudyOutcome | null> => (await api.call(getAgent, { agent })).last_study;

  const before = await lastStudy();
  const { budget } = await api.call(improveAgent, { agent }, { search_calls });
  onBegun?.(budget);
  return api.until(async (idle) => {
    const study = await lastStudy();
    if (study && study.at !== before?.at) {
      const proposals = await Promise.all(study.proposal_ids.map((id) => api.call(getProposal, { id })));
      if (idle || !proposals.some(isAdvancing)) return { outcome: study.outcome, proposals, budget };
    } else if (idle) {
      throw new Error("The study did not finish. The server's log has the cause.");
    }
    return null;
  });
}
