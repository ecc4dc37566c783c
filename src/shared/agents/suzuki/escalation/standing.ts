// Where an escalation stands once it is routed, and what that sets going.

import { MAZDA } from "../../../documents/reading/task.ts";
import { improveJob } from "../../../loop/contracts/proposal.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { type Escalation, huntIdOf, huntJob } from "../contracts/escalation.ts";
import { SUZUKI } from "../contracts/hunt.ts";
import type { Routing } from "./route.ts";

export type Standing = Pick<Escalation, "outcome" | "status" | "reason">;

async function agentOf({ traces }: SuzukiDeps, run_id: string | null): Promise<{ agent: string; isKnown: boolean }> {
  const [trace] = run_id ? await traces.get([run_id]) : [];
  return { agent: trace?.agent ?? MAZDA, isKnown: trace !== undefined };
}

/** What is missing that can be told without a call to the private host. The hunt finds out the rest. */
async function missing(services: SuzukiDeps): Promise<string[]> {
  const profile = (await services.agents.get(SUZUKI))?.profile ?? { llm: "model", evaluation: "exact" };
  return [
    ...(services.workshop ? [] : ["an executor (MAZDA_EXECUTOR_URL)"]),
    ...(profile.llm === "model" && !services.model(profile) ? ["a model (MAZDA_MODEL_URL)"] : []),
  ];
}

export async function huntable(services: SuzukiDeps, repo_path: string | null): Promise<Standing> {
  if (!repo_path)
    return { outcome: "C", status: "needs_review", reason: "It names no repository: give its repo_path." };
  const absent = await missing(services);
  return absent.length > 0
    ? { outcome: "C", status: "waiting", reason: `It is kept, and waits for ${absent.join(" and ")}.` }
    : { outcome: "C", status: "queued", reason: null };
}

export async function standingOf(
  services: SuzukiDeps,
  { outcome, why }: Routing,
  { repo_path, run_id }: Pick<Escalation, "repo_path" | "run_id">,
): Promise<Standing> {
  if (outcome === "C") return huntable(services, repo_path);
  if (outcome !== "B") return { outcome, status: outcome ? "recorded" : "needs_review", reason: why };
  const { agent, isKnown } = await agentOf(services, run_id);
  const run = isKnown ? ` The run is at /runs/${run_id}.` : "";
  return {
    outcome,
    status: "returned",
    reason: `${why} It went to the loop of ${agent}, as a request for a study.${run}`,
  };
}

/** For one that is new, or has just changed. */
export async function setGoing(services: SuzukiDeps, { id, status, run_id }: Escalation): Promise<void> {
  if (status === "queued" || status === "waiting") await services.jobs.add([huntJob(id)]);
  if (status === "returned") await services.jobs.add([improveJob((await agentOf(services, run_id)).agent)]);
}

export const hasBegun = async ({ escalations }: SuzukiDeps, escalation: Escalation): Promise<boolean> =>
  (await escalations.hunts(escalation.id)).some(({ id }) => id === huntIdOf(escalation));
