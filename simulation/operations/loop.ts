import { BUG } from "../../test/support/repositories.ts";
import type { Activation, Agent, Outcome, Proposal } from "../auditor/record.ts";
import type { Reply } from "../client.ts";
import { SORTERS } from "../script.ts";
import { ask, type Operation, oneAtATime, type Stage } from "./stage.ts";

export const KINDS = ["red", "green", "blue"];

export type LoopOperation = "proposal" | "approval" | "rollback" | "hunt";

export function loopOperations(stage: Stage): Record<LoopOperation, Operation> {
  const { client, journal, chance, outside } = stage;
  const alone = oneAtATime();
  let serial = 0;
  /** The others are left alone until the first has been through a whole turn, which a short run has time for once. */
  const anyAgent = (): string =>
    chance.pick(SORTERS.slice(0, journal.activations.some(({ revision_id }) => revision_id) ? undefined : 1)) ?? "";

  const activate = (activation: Activation, path: string, body: object): Promise<Outcome> =>
    ask(
      stage,
      journal.activations,
      () => client.send("POST", path, body),
      () => activation,
    );

  return {
    async proposal() {
      const agent = anyAgent();
      const open = await client.peek<Proposal>(`/v1/agents/${agent}/proposals?status=testing`, 2);
      if (open.length >= 2) return null;
      const { body } = await client.send<Agent["wrapper"]>("GET", `/v1/agents/${agent}/wrapper`);
      const broken = KINDS.filter((kind) => !body?.system_message.includes(kind));
      // The first mends enough to be proven. One that mends nothing is there to be rejected.
      const kinds = broken.filter((_, at) => serial === 0 || at === 0 || chance.happens(0.2));
      if (kinds.length === 0 && chance.happens(0.8)) return null;
      const text = [...kinds.map((kind) => `Mend ${kind}.`), `(Edit ${serial++})`].join(" ");
      const filing = {
        reason: "To sort better.",
        commands: [{ type: "prompt_patch", target: "system_message", append: text }],
      };
      const path = `/v1/agents/${agent}/proposals`;
      return ask(
        stage,
        journal.proposals,
        () => client.send("POST", path, filing),
        (body) => ({ agent, text, id: body?.id ?? null }),
      );
    },

    approval() {
      const agent = anyAgent();
      return alone(agent, async () => {
        const proposals = await client.peek<Proposal>(`/v1/agents/${agent}/proposals`, 10);
        const ripe = chance.pick(
          proposals.filter(({ status }) => ["awaiting_approval", "inconclusive"].includes(status)),
        );
        if (!ripe) return null;
        const body = ripe.status === "inconclusive" ? { unproven_reason: "It can only help." } : {};
        return activate({ agent, proposal_id: ripe.id }, `/v1/proposals/${ripe.id}/approve`, body);
      });
    },

    rollback() {
      const agent = anyAgent();
      return alone(agent, async () => {
        const revisions = await client.peek<Agent["revisions"][number]>(`/v1/agents/${agent}/revisions`);
        const others = revisions.filter(({ active }) => !active);
        // Mostly to the first, which leaves something to mend again.
        const target = (chance.happens(0.7) && others.find(({ parent_id }) => !parent_id)) || chance.pick(others);
        if (!target) return null;
        const { revision_id } = target;
        return activate({ agent, revision_id }, `/v1/agents/${agent}/rollback`, { revision_id });
      });
    },

    async hunt() {
      const filed = await client.peek<{ id: string; status: string }>("/v1/escalations", 20);
      // Mazda asks the executor about each unmerged fix every ten minutes, so they must not pile up.
      for (const { id } of filed.filter(({ status }) => status === "proven").slice(1)) {
        const merged = (): Promise<Reply<unknown>> => client.send("POST", `/v1/escalations/${id}/merged`);
        await ask(stage, journal.merges, merged, () => ({ id }));
      }
      if (filed.filter(({ status }) => ["queued", "running", "waiting"].includes(status)).length >= 2) return null;
      const bug_id = `importer-${serial++}`;
      const request = {
        bug_id,
        repo_path: outside.repository.path,
        bug_description: `${BUG.description} Traceback in ${bug_id}.`,
        metadata: { failing_command: BUG.failing_command, document_path: BUG.document_path },
      };
      return ask(
        stage,
        journal.hunts,
        () => client.send<{ escalations: { id: string }[] }>("POST", "/escalate", request),
        (body) => ({ bug_id, id: body?.escalations[0]?.id ?? null }),
      );
    },
  };
}
