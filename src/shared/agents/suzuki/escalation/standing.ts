import { counted } from "../../../core/wording.ts";
import { MAZDA } from "../../../documents/contracts/reading.ts";
import { improveJob } from "../../../loop/contracts/proposal.ts";
import type { Notice, StandingNotice } from "../../../work/contracts/notices.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { type Escalation, type EscalationStatus, huntIdOf, huntJob } from "../contracts/escalation.ts";
import { SUZUKI } from "../contracts/hunt.ts";
import type { Routing } from "./route.ts";

// Where an escalation stands once it is routed, and what that sets going.

type Standing = Pick<Escalation, "outcome" | "status" | "reason">;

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

const MOST_NOTICES = 50;

const NEEDS: [status: EscalationStatus, kind: Notice["kind"], words: string][] = [
  ["needs_review", "held", "needs a person to read it"],
  ["needs_approval", "approval", "has a command that waits for approval"],
];

/** A report's words must not pass for a line of ours. */
const reasonOf = ({ reason }: Escalation): string => (reason ?? "").replace(/\s+/g, " ").slice(0, 1_000);

/** One notice for each escalation that needs a person, and one for all that wait. A hunt announces its own end. */
export async function noticeEscalations({ escalations, notices }: SuzukiDeps): Promise<void> {
  const having = async (status: EscalationStatus): Promise<Escalation[]> =>
    (await escalations.list({ status, limit: MOST_NOTICES })).items;
  const needy = await Promise.all(
    NEEDS.map(async ([status, kind, words]) =>
      (await having(status)).map(
        (escalation): StandingNotice => ({
          id: `escalation:${escalation.id}:${status}`,
          kind,
          title: `The escalation ${escalation.bug_id} ${words}`,
          detail:
            `${reasonOf(escalation)}\nIt is on the Escalations page. Or run: mazda escalations ${escalation.id}`.trim(),
          path: `/escalations/${escalation.id}`,
          mark: escalation.round,
        }),
      ),
    ),
  );
  const waiting = await having("waiting");
  const title = `${counted(waiting.length, "escalation waits", "escalations wait")} to be hunted`;
  const outage = waiting.slice(0, 1).map(
    (newest): StandingNotice => ({
      ...{ id: "escalation:waiting", kind: "outage", title },
      ...{ detail: reasonOf(newest), path: "/escalations", mark: 0 },
    }),
  );
  await notices.stand("escalation:", [...needy.flat(), ...outage]);
}

/** Once an escalation has moved on, the end of its last hunt asks nothing more of a person. */
export const closeHuntNotice = ({ notices }: SuzukiDeps, id: string): Promise<void> => notices.stand(`hunt:${id}-`, []);
