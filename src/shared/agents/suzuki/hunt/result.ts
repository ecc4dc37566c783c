import { z } from "zod";
import type { HuntResult, StageName } from "../contracts/hunt.ts";
import { Branch, ChangedFile, type Clone, Commit } from "../contracts/workshop.ts";
import { type Change, type Facts, firstUnverified, proofOf } from "./proof.ts";
import { envelopeOf } from "./stage.ts";
import type { HuntState } from "./state.ts";

const Committed = z.object({ commit: Commit, files: z.array(ChangedFile) });

export const changeOf = (state: HuntState, stage: StageName): Change | null =>
  Committed.safeParse(envelopeOf(state, stage)?.artifacts).data ?? null;

export function whyNoDocument(clone: Clone | null): string | null {
  if (!clone?.has_document) {
    return `There is no original document to read again. ${clone?.document_problem ?? ""}`.trim();
  }
  return clone.repository.reprocess_command ? null : "The repository has no command that reads a document again.";
}

export function factsOf(state: HuntState): Facts {
  const [after = null, suite = null] = envelopeOf(state, "verify")?.evidence ?? [];
  return {
    reproduction: changeOf(state, "reproduce"),
    patch: changeOf(state, "patch"),
    before: envelopeOf(state, "reproduce")?.evidence.at(-1) ?? null,
    after,
    suite,
    document: envelopeOf(state, "regression_check")?.evidence.at(-1) ?? null,
    no_document: whyNoDocument(state.clone),
  };
}

/** Why the defect is the agent's own to learn from, when triage or the report found it to be B. */
export function whyReturned(state: HuntState): string | null {
  const triage = envelopeOf(state, "triage");
  if (triage?.artifacts.outcome === "B") return `Triage found no fault in the source (outcome B). ${triage.summary}`;
  const { report } = state.hunt;
  return report?.outcome === "B" ? `The report found no fault in the source (outcome B). ${report.what_failed}` : null;
}

export function resultOf(state: HuntState): HuntResult {
  const { stages } = state.hunt;
  const facts = factsOf(state);
  const proof = proofOf(facts);
  const failure = stages.find(({ status }) => status === "failed");
  const missing =
    whyReturned(state) ??
    (failure && `The stage ${failure.stage} failed. ${failure.summary}`) ??
    proof.find(({ holds }) => !holds)?.detail;
  const closing = envelopeOf(state, "regression_check")?.artifacts;
  return {
    called_stages: stages.filter(({ status }) => status !== "skipped").map(({ stage }) => stage),
    reproduction_achieved: proof.some(({ name, holds }) => name === "fails_before" && holds),
    patch_produced: Boolean(facts.patch?.files.length),
    fix_verified: !firstUnverified(proof),
    has_failed_stages: failure !== undefined,
    proven: missing === undefined,
    summary:
      missing ?? "It failed before the patch and passes after, the suite passes, and the document gives outcome A.",
    proof,
    wrapper_lesson: z.string().safeParse(closing?.wrapper_lesson).data ?? null,
    branch: Branch.safeParse(closing?.branch).data ?? null,
    usage: state.work.usage,
  };
}
