import { z } from "zod";
import type { HuntResult, ProofStep, StageName } from "../contracts/hunt.ts";
import { Branch, ChangedFile, type Clone, type CommandRun, Commit } from "../contracts/workshop.ts";
import { envelopeOf, type HuntState } from "./stage.ts";

/** A commit, and how it differs from the one that it was made on. */
export interface Change {
  commit: string;
  files: ChangedFile[];
}

/** All of it is the executor's word. */
export interface Facts {
  /** On the base. */
  reproduction: Change | null;
  /** On the reproduction. */
  patch: Change | null;
  before: CommandRun | null;
  after: CommandRun | null;
  suite: CommandRun | null;
  document: CommandRun | null;
  /** Why the original document cannot be read again. */
  no_document: string | null;
}

/** What a shell, `env` or bubblewrap's child gives for a program that is missing or cannot be run. */
const NOT_STARTED = [126, 127];
/** What pytest and unittest say, by exit code, when the test that was asked for is not there. */
const NO_TEST: Record<number, RegExp> = { 4: /^ERROR: (file or directory )?not found: /m, 5: /no tests ran/i };
const NAMED_FILES = 5;

const listed = (files: ChangedFile[]): string =>
  files
    .slice(0, NAMED_FILES)
    .map(({ path, change }) => `${path} was ${change}`)
    .join(", ") + (files.length > NAMED_FILES ? `, and ${files.length - NAMED_FILES} more` : "");

/** Even a line added to a test that exists can skip it, so only a new file is harmless. */
export const isNewTest = ({ role, change }: ChangedFile): boolean => role === "test" && change === "added";

/** Why this run shows no defect; null when it does. */
export function whyNoFailure({ command, exit_code, stopped, output }: CommandRun): string | null {
  if (exit_code === null)
    return `\`${command}\` did not run to its end, which is no reproduction. ${stopped ?? ""}`.trim();
  if (NOT_STARTED.includes(exit_code)) return `\`${command}\` could not start its program, which is no reproduction.`;
  if (NO_TEST[exit_code]?.test(output)) return `\`${command}\` found no test to run, which is no reproduction.`;
  return exit_code === 0 ? `\`${command}\` passes before any patch.` : null;
}

/** Why a failure after these changes would say nothing of the code as it was. */
export function whyTainted(files: ChangedFile[]): string | null {
  const others = files.filter((file) => !isNewTest(file));
  return others.length > 0 ? `A reproduction may only add tests, but ${listed(others)}.` : null;
}

type Finding = [holds: boolean, detail: string];

function failsBefore({ reproduction, before }: Facts): Finding {
  if (!reproduction || before?.commit !== reproduction.commit) return [false, "No command was seen to fail."];
  const fault = whyTainted(reproduction.files) ?? whyNoFailure(before);
  return [fault === null, fault ?? `\`${before.command}\` fails before the patch, with exit code ${before.exit_code}.`];
}

/** Why these changes leave the tests unfit to judge them. */
export function whyTampered(files: ChangedFile[], command = ""): string | null {
  // A command also fails when the test that it names is missing, and then any new file of that name would pass.
  const touched = files.filter((file) => (isNewTest(file) ? command.includes(file.path) : file.role !== "source"));
  return touched.length > 0 ? `The patch changes the tests that judge it: ${listed(touched)}.` : null;
}

function testsIntact({ patch, before }: Facts): Finding {
  if (!patch || patch.files.length === 0) return [false, "There is no patch."];
  const tampered = whyTampered(patch.files, before?.command);
  if (tampered) return [false, tampered];
  if (patch.files.every(isNewTest)) return [false, "The patch changes no source."];
  return [true, "The patch leaves every test and the harness as they were."];
}

function passes(what: string, run: CommandRun | null, patch: Change | null): Finding {
  if (!patch || run?.commit !== patch.commit) return [false, `${what} was not run on a patch.`];
  if (run.exit_code === 0) return [true, `${what} passes on the patch.`];
  const how = run.exit_code === null ? `It was stopped. ${run.stopped ?? ""}` : `Its exit code is ${run.exit_code}.`;
  return [false, `${what} does not pass on the patch. ${how}`.trim()];
}

export function proofOf(facts: Facts): ProofStep[] {
  const { patch, before, suite, document, no_document } = facts;
  const after = facts.after?.command === before?.command ? facts.after : null;
  const step = (name: ProofStep["name"], [holds, detail]: Finding, run: CommandRun | null): ProofStep => ({
    name,
    holds,
    detail,
    run,
  });
  const reprocessed: Finding = no_document ? [false, no_document] : passes("The original document", document, patch);
  return [
    step("fails_before", failsBefore(facts), before),
    step("tests_intact", testsIntact(facts), null),
    step("passes_after", passes("The failing command", after, patch), after),
    step("suite_passes", passes("The suite", suite, patch), suite),
    step("document_reprocessed", reprocessed, document),
  ];
}

/** The first thing that keeps a fix from being verified. The document is needed only to prove it. */
export const firstUnverified = (proof: ProofStep[]): ProofStep | undefined =>
  proof.find(({ name, holds }) => !holds && name !== "document_reprocessed");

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
