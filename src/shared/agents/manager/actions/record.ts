import { counted } from "../../../core/wording.ts";
import type { AuditEntry } from "../../../work/contracts/audit.ts";
import type { StandingNotice } from "../../../work/contracts/notices.ts";
import type { StoredAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";

/** The other events come again when a reversal is undone. */
const ONCE = ["suggested", "approved", "rejected"];

export function entryOf(action: StoredAction, event: string, actor: string, at: string, detail = {}): AuditEntry {
  const { id, agent, tool, summary, impact_cents, posting } = action;
  const about = { agent, tool, summary, impact_cents, ...detail };
  const round = posting?.redone && !ONCE.includes(event) ? `:${posting.redone}` : "";
  return { id: `${id}:${event}${round}`, at, actor, action: `action.${event}`, subject: id, detail: about };
}

/** The entries follow from the action's row, so whoever finds it owed can write those that a crash left out. */
export function auditAction({ audit }: ManagerDeps, action: StoredAction): Promise<void> {
  const { status, input, message_id, reason, decided_by, decided_at, reversed_by, reversed_at } = action;
  const entries = [entryOf(action, "suggested", action.prepared_by, action.created_at, { input, message_id })];
  if (decided_by && decided_at) {
    const isRejection = status === "rejected" && !reversed_at;
    const [event, detail] = isRejection ? ["rejected", { reason }] : ["approved", {}];
    entries.push(entryOf(action, event, decided_by, decided_at, detail));
  }
  if (reversed_by && reversed_at) entries.push(entryOf(action, "reversed", reversed_by, reversed_at));
  return audit.add(entries);
}

export async function noticeActions({ actions, notices }: ManagerDeps): Promise<void> {
  const { pending, blocked } = await actions.waiting();
  const path = "/manager/actions";
  const piles: (StandingNotice & { count: number })[] = [
    {
      id: "actions:pending",
      kind: "approval",
      title: `${counted(pending.count, "suggestion awaits", "suggestions await")} approval`,
      detail: "Nothing changes until a treasurer or an operator approves. To list them, run: mazda actions",
      path,
      ...pending,
    },
    {
      id: "actions:blocked",
      kind: "held",
      title: `${counted(blocked.count, "action is", "actions are")} blocked`,
      detail:
        "The books and QuickBooks may differ. Each says why. Mend the cause and retry it, reverse it, or abandon it.",
      path,
      ...blocked,
    },
  ];
  await notices.stand(
    "actions:",
    piles.flatMap(({ count, ...notice }) => (count > 0 ? [notice] : [])),
  );
}
