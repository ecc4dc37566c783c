import { counted } from "../../../core/wording.ts";
import type { Notice, StandingNotice } from "../../../work/contracts/notices.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import type { Escalation, EscalationStatus } from "../contracts/escalation.ts";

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
          detail: `${reasonOf(escalation)}\nSee: mazda escalations ${escalation.id}`.trim(),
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
