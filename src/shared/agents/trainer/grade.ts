// Classifies a run, and only then decides whether to coach it. Data in, data out.

import type { Standing } from "../../books/contracts/postings.ts";
import type { Check } from "../../core/verdict.ts";
import { coachingOf, postingOf } from "../../documents/contracts/calls.ts";
import type { StoredDocument } from "../../documents/contracts/documents.ts";
import { MAX_COACHINGS, type Review, STALL_MINUTES } from "../../loop/contracts/reviews.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { wasRefused } from "../../loop/index.ts";
import { checkBooks, checkOf } from "./book-checks.ts";
import { foundByJudge, foundByPerson, type Misreading } from "./misreadings.ts";

export type Grade = Pick<Review, "verdict" | "outcome" | "summary" | "checks" | "coaching" | "next_attempt">;

export interface DocumentRun {
  trace: Trace;
  document: StoredDocument;
  standing: Standing;
  dead: Map<string, string>;
  onModel: boolean;
  /** The coached runs that the document has had. */
  attempts: number;
  /** The answer that this run was coached on. */
  previous: unknown;
}

/** The name of the check that fails when the rules, which the wrapper drives, throw. */
export const RULES_CRASH = "rules";

export const failures = (checks: Check[]): Check[] => checks.filter(({ result }) => result === "fail");

const graded = (verdict: Grade["verdict"], outcome: Grade["outcome"], summary: string, checks: Check[]): Grade => ({
  verdict,
  outcome,
  summary,
  checks,
  coaching: [],
  next_attempt: null,
});

export const defect = (checks: Check[]): Grade =>
  graded("FAIL", "C", `A defect of the application, not of the agent. ${failures(checks)[0]?.detail}`, checks);

const stalled = (reason: string | null): Grade =>
  graded("STALLED", null, `It has had no outcome for over ${STALL_MINUTES} minutes. ${reason ?? ""}`.trim(), []);

export const fault = (name: string, detail: string): Check => checkOf(name, [detail], "");

/** A model's nonsense stops a run too, and cannot be told from a crash by its message. In doubt, B. */
function crashes({ trace, onModel }: DocumentRun): Check[] {
  const result = postingOf(trace)?.result;
  return [
    ...failures(trace.judgement.scorecard).flatMap(({ name, detail }) => {
      if (name === "judge") return [fault(name, detail)];
      return name === "run" && !onModel ? [fault(RULES_CRASH, detail)] : [];
    }),
    ...(result?.result === "held" && result.crashed ? [fault("books", result.reason)] : []),
  ];
}

function againstBooks({ trace, document, standing, dead }: DocumentRun): Check[] {
  const call = postingOf(trace);
  const isLatest = document.run_id === trace.id;
  if (!call || call.result.result === "held") {
    const claimed = isLatest && document.status === "posted" && !document.corrected;
    return claimed ? [fault("association", "The document is shown as posted, but the books never took it.")] : [];
  }
  if (trace.judgement.hold !== null) return [fault("association", "It was posted although the judge held it.")];
  const { input, result } = call;
  const stands =
    standing.kinds.includes(input.kind) || (isLatest && document.kind === input.kind && !standing.withdrawn);
  return checkBooks({ document_id: document.id, input, result, standing: stands ? standing : null, dead });
}

function coach(run: DocumentRun, misread: Misreading[], checks: Check[]): Grade {
  const { trace, document, onModel, attempts, previous } = run;
  const found = misread.map(({ check }) => check);
  const end = (verdict: Grade["verdict"], next: string, next_attempt: number | null = null): Grade => ({
    ...graded(verdict, "B", `${found.map(({ detail }) => detail).join(" ")} ${next}`, [...found, ...checks]),
    coaching: misread.map(({ advice }) => advice),
    next_attempt,
  });
  // Queued or running, since a review that a crash cut short may have sent it back already.
  const isOpen = document.run_id === trace.id && !["posted", "failed"].includes(document.status);
  if (!isOpen) return end("FAIL", "The coaching is kept for the proposer.");
  if (!onModel) return end("FAIL", "The rules would read it the same again, so the coaching is kept for the proposer.");
  if (attempts < MAX_COACHINGS) {
    return end("FAIL", `It is tried again with coaching ${attempts + 1} of ${MAX_COACHINGS}.`, attempts + 1);
  }
  return coachingOf(trace) && JSON.stringify(previous) === JSON.stringify(trace.output)
    ? end("STALLED", "The last coaching changed nothing. It waits for a person.")
    : end("FAIL", `It has had its ${MAX_COACHINGS} coachings, and waits for a person.`);
}

function standingInWords({ trace, document }: DocumentRun): string {
  const result = postingOf(trace)?.result;
  if (result && result.result !== "held") return "It was posted, and every check passed.";
  const reason = result?.reason ?? trace.judgement.hold ?? "The reading is incomplete.";
  const waits = document.run_id === trace.id && document.status === "held";
  return `It was rightly held${waits ? ", and waits for a person" : ""}. ${reason}`;
}

export function gradeDocumentRun(run: DocumentRun): Grade {
  const { trace, document } = run;
  const checks = [...crashes(run), ...againstBooks(run)];
  if (failures(checks).length > 0) return defect(checks);

  // A person who has looked at the paper overrules the judge, also in the reading's favour.
  const isVouched = document.corrected && document.run_id === trace.id && document.fields !== null;
  const byJudge = foundByJudge(trace).filter(({ check }) => !isVouched || ["run", "output"].includes(check.name));
  const misread = [...foundByPerson(trace, document), ...(wasRefused(trace) ? [] : byJudge)];
  if (misread.length > 0) return coach(run, misread, checks);

  const coached = coachingOf(trace);
  return coached
    ? graded("CORRECTED", "A", `It came right after coaching ${coached.attempt}. ${standingInWords(run)}`, checks)
    : graded("PASS", "A", standingInWords(run), checks);
}

/** A document that has no run to show. Null when it has moved on. */
export function gradeWithoutRun({ status, reason, failure_type }: StoredDocument): Grade | null {
  if (status === "failed" && failure_type === "other") return defect([fault("intake", reason ?? "It broke down.")]);
  if (status !== "queued" && status !== "running") return null;
  return stalled(reason);
}

const errorOf = (result: unknown): string | null =>
  typeof result === "object" && result !== null && "error" in result && result.error ? String(result.error) : null;

/** A registered agent has no books here, and its tools are not this application's: so never C. */
export function gradeOtherRun({ tool_calls, judgement, outage }: Trace): Grade {
  if (outage) return stalled(outage.reason);
  // An error that a later call of the same tool put right is no fault.
  const errors = [...new Map(tool_calls.map((call) => [call.name, errorOf(call.result)]))].flatMap(([name, error]) =>
    error === null ? [] : `The last call of ${name} failed: ${error}`,
  );
  const checks = [
    checkOf("tools", errors, `No tool ended in an error. Calls: ${tool_calls.length}.`),
    ...judgement.scorecard,
  ];
  const faults = failures(checks).map(({ detail }) => detail);
  if (errors.length > 0 || judgement.verdict === "fail") {
    return { ...graded("FAIL", "B", faults[0] ?? "The judge failed it.", checks), coaching: faults };
  }
  const summary = judgement.verdict === "pass" ? "The judge passed it." : "No fault was found; it waits for a person.";
  return graded("PASS", "A", summary, checks);
}
