import { acknowledged, mayBeInForce, notRefused, repeated } from "./asked.ts";
import type { Agent, Finding, Journal, RunRecord } from "./record.ts";

type Revision = Agent["revisions"][number];

const fault = ({ name }: Agent, detail: string): Finding => ({ check: "revision", detail: `${name}: ${detail}` });

/** The proposals that a revision is made of. */
function lineageOf(agent: Agent, revision: Revision | undefined): string[] {
  if (!revision?.proposal_id) return [];
  const parent = agent.revisions.find(({ revision_id }) => revision_id === revision.parent_id);
  return [...lineageOf(agent, parent), revision.proposal_id];
}

function* auditApprovals(journal: Journal, agent: Agent): Iterable<Finding> {
  const asked = journal.activations.filter((activation) => activation.agent === agent.name);
  const made = agent.revisions.slice(1);
  for (const { revision_id, proposal_id } of made) {
    const decisions = agent.proposals.find(({ id }) => id === proposal_id)?.approvals ?? [];
    const approvals = decisions.filter(({ decision }) => decision === "approved").length;
    if (approvals !== 1) yield fault(agent, `${revision_id} has ${approvals} approvals on record.`);
    if (!notRefused(asked).some((activation) => activation.proposal_id === proposal_id)) {
      yield fault(agent, `nobody approved ${revision_id}.`);
    }
  }
  for (const id of repeated(made, ({ proposal_id }) => String(proposal_id))) {
    yield { check: "twice", detail: `${id} became more than one revision.` };
  }
  for (const { proposal_id } of acknowledged(asked)) {
    if (proposal_id && !made.some((revision) => revision.proposal_id === proposal_id)) {
      yield { check: "lost", detail: `The approval of ${proposal_id} made no revision.` };
    }
  }
}

function* auditActive(journal: Journal, agent: Agent): Iterable<Finding> {
  const [active, ...others] = agent.revisions.filter((revision) => revision.active);
  if (!active || others.length > 0) return yield fault(agent, "it does not have exactly one active revision.");
  if (agent.wrapper.revision_id !== active.revision_id) yield fault(agent, "its wrapper is not the active revision.");

  const isAsked = mayBeInForce(journal.activations.filter((activation) => activation.agent === agent.name)).some(
    (asked) =>
      asked ? asked.revision_id === active.revision_id || asked.proposal_id === active.proposal_id : !active.parent_id,
  );
  if (!isAsked) yield fault(agent, `${active.revision_id} is active, and was not the last to be asked for.`);

  const lineage = lineageOf(agent, active);
  for (const { id, status } of agent.proposals) {
    if ((status === "active") !== lineage.includes(id)) yield fault(agent, `${id} should not be ${status}.`);
  }
  for (const { text } of journal.proposals.filter((proposal) => proposal.agent === agent.name)) {
    const isActive = agent.proposals.some(({ id, commands }) => lineage.includes(id) && commands[0]?.append === text);
    const times = agent.wrapper.system_message.split(text).length - 1;
    if (times !== Number(isActive)) yield fault(agent, `its wrapper says "${text}" ${times} times.`);
  }
}

export function* auditRevisions({ journal, shown }: RunRecord): Iterable<Finding> {
  for (const agent of shown.agents) {
    yield* auditApprovals(journal, agent);
    yield* auditActive(journal, agent);
  }
  const proposals = shown.agents.flatMap((agent) => agent.proposals);
  for (const { id } of acknowledged(journal.proposals)) {
    if (!proposals.some((proposal) => proposal.id === id))
      yield { check: "lost", detail: `The proposal ${id} is gone.` };
  }
  for (const { id, status } of proposals) {
    if (status === "testing") yield { check: "unfinished", detail: `The proposal ${id} is still being tested.` };
  }
}
