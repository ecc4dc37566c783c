import { jsonDigest } from "../../../core/digest.ts";
import type { Suggestion } from "../../../loop/contracts/agent-package.ts";
import type { Basis, StoredAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { basisOf, changedBasis, type Subject } from "./basis.ts";
import { approveByRule } from "./blanket.ts";
import { changedFacts } from "./changed-facts.ts";
import { actionOf } from "./decide.ts";
import { auditAction, noticeActions } from "./record.ts";
import { stateInWords } from "./state.ts";

export interface Draft extends Pick<StoredAction, "summary" | "impact_cents" | "posting"> {
  /** What it would do, without the wording. */
  identity: unknown[];
  /** With no posting, the books and accounts that it speaks of. */
  subjects?: Subject[];
}

type Source = Pick<StoredAction, "agent" | "tool" | "message_id">;

/** Whether an earlier action that would do the same stands for this suggestion too. */
function standsFor(earlier: StoredAction, { message_id }: Source, { posting }: Draft, basis: Basis[]): boolean {
  if (earlier.message_id === message_id) return true;
  if (changedBasis(earlier.basis, basis)) return false;
  if (earlier.posting && posting && changedFacts(earlier.posting, posting)) return false;
  const isUnposted = earlier.status === "pending" || (earlier.status === "approved" && earlier.books === "unchanged");
  if (isUnposted) return earlier.posting?.was === posting?.was;
  const inEffect = posting !== null && (!posting.in_books || posting.was === posting.category);
  return earlier.status !== "rejected" && !earlier.reversed_at && inEffect;
}

export async function suggestionOf(services: ManagerDeps, source: Source, draft: Draft): Promise<Suggestion> {
  const { identity, subjects = [], ...effect } = draft;
  const { summary, impact_cents } = effect;
  if (source.message_id === null) return { summary, impact_cents, filing: null };
  const fingerprint = await jsonDigest([source.agent, source.tool, identity]);
  const basis = await basisOf(services, subjects);
  const alike = await services.actions.alike(fingerprint);
  // Not random: runs that make one suggestion at once must arrive at one id, to be counted and filed once.
  const fresh = `act_${(await jsonDigest([fingerprint, alike.length])).slice(0, 16)}`;
  const id = alike.findLast((earlier) => standsFor(earlier, source, draft, basis))?.id ?? fresh;

  async function file(given: unknown): Promise<Record<string, unknown>> {
    await services.actions.add({
      ...{ id, fingerprint, ...source, ...effect, basis, input: given as Record<string, unknown> },
      ...{ status: "pending", prepared_by: source.agent, created_at: services.now().toISOString() },
      ...{ decided_by: null, decided_at: null, reversed_by: null, reversed_at: null, reason: null },
      ...{ sent: false, owed: false, blocked: false },
      books: effect.posting?.in_books ? "unchanged" : "not_applicable",
      quickbooks: effect.posting ? "not_sent" : "not_applicable",
    });
    const filed = await actionOf(services, id);
    await auditAction(services, filed);
    const action = filed.message_id === source.message_id ? await approveByRule(services, filed) : filed;
    await noticeActions(services);
    return { held: stateInWords(action), action_id: id, status: action.status, summary: action.summary };
  }
  return { summary, impact_cents, filing: { id, file } };
}
