import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../src/cli/api.ts";
import type { Proposal } from "../../src/shared/loop/contracts/proposal.ts";
import { addAgent, addCases, addProposal, getProposal } from "../../src/shared/loop/operations.ts";
import { CASES, caseInput, type Edit, editText, isRight, type Player, RIGHT, systemMessage } from "./model.ts";

const POLL_MS = 400;
const INDEXES = Array.from({ length: CASES }, (_, index) => index);

export interface Outcome {
  edit: Edit;
  /** It reached `awaiting_approval`. */
  promoted: boolean;
  /** It had more of all the cases right than the baseline, on the draws that the experiment had or would have had. */
  higher_mean: boolean;
}

async function concluded(api: Api, id: string): Promise<Proposal> {
  for (;;) {
    await sleep(POLL_MS);
    const proposal = await api.call(getProposal, { id });
    const { waiting } = proposal.experiment;
    if (waiting?.until === null) throw new Error(`${id} cannot go on. ${waiting.reason}`);
    if (proposal.status !== "testing") return proposal;
  }
}

/** Registers an agent with cases of its own, files the edits at once, and waits for their experiments. */
export async function runTrial(api: Api, seed: number, agent: string, edits: Edit[]): Promise<Outcome[]> {
  const wrapper = { system_message: systemMessage(agent) };
  await api.call(addAgent, {}, { name: agent, profile: { llm: "model", evaluation: "exact" }, wrapper });
  const cases = INDEXES.map((index) => ({
    id: `case-${index}`,
    identity: `${seed} ${agent} ${index}`,
    input: caseInput(index),
    expected: RIGHT,
  }));
  await api.call(addCases, { agent }, { cases });
  const filed = await Promise.all(
    edits.map(async (edit, variant) => {
      const commands = [{ type: "prompt_patch", target: "system_message", append: editText(edit, variant) }];
      const draft = { reason: "A benchmark's trial.", commands };
      return { edit, variant, ...(await api.call(addProposal, { agent }, draft)) };
    }),
  );

  const score = (player: Player): number => INDEXES.filter((index) => isRight(seed, player, index, 0)).length;
  const baseline = score({ agent, edit: null, variant: 0 });
  const outcomes: Outcome[] = [];
  for (const { id, edit, variant } of filed) {
    const promoted = (await concluded(api, id)).status === "awaiting_approval";
    outcomes.push({ edit, promoted, higher_mean: score({ agent, edit, variant }) > baseline });
  }
  return outcomes;
}
