import { fileUrl } from "../../books/contracts/postings.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Check } from "../../core/verdict.ts";
import type { Review, ReviewReport } from "../../loop/contracts/reviews.ts";
import { notStored } from "../../work/contracts/retention.ts";
import type { TrainerDeps } from "./contracts/deps.ts";
import { failures } from "./grade.ts";

const MAX_CHARACTERS = 1_000;
const MAX_ITEMS = 20;

const OUTCOMES = { A: "A, success", B: "B, the agent's mistake", C: "C, a defect of the application" };

/** Any of it may quote a document. On one line and with no markup, it cannot start a heading, a fence or a key. */
const inline = (text: string): string =>
  text
    .slice(0, MAX_CHARACTERS)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .replace(/[\\`*[\]<>#|~&]/g, "\\$&")
    .trim();

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", `## ${heading}`, "", ...lines] : [];

const checkLines = ({ name, result, detail, evidence }: Check): string[] => [
  `- **${result}** ${inline(name)}: ${inline(detail)}`,
  ...evidence.slice(0, MAX_ITEMS).map((line) => `  - "${inline(line)}"`),
];

function escalation({ run_id, subject, checks }: Review, repo_path: string | undefined): string[] {
  const failed = failures(checks);
  return [
    ...(run_id ? [`run_id: ${run_id}`] : []),
    `bug_id: intake-${failed[0]?.name}`,
    ...(repo_path ? [`repo_path: ${/\s/.test(repo_path) ? JSON.stringify(repo_path) : repo_path}`] : []),
    "bug_description: |",
    ...failed.map(({ name, detail }) => `  The ${name} check failed. ${inline(detail)}`),
    "  It is a defect of the application, not of the agent.",
    "metadata:",
    `  document_id: ${inline(subject)}`,
    `  document_path: ${fileUrl(inline(subject))}`,
  ];
}

export function toMarkdown(review: Review, repo_path?: string): string {
  const { id, verdict, outcome, agent, subject, revision_id, attempt, summary, checks, coaching } = review;
  const lines = [
    `# Review of ${inline(id)}: ${verdict}`,
    "",
    `- Outcome: ${outcome ? OUTCOMES[outcome] : "none yet"}`,
    `- Agent: ${inline(agent)}${revision_id ? `, ${inline(revision_id)}` : ""}`,
    `- Subject: ${inline(subject)}`,
    ...(attempt > 0 ? [`- After coaching: ${attempt}`] : []),
    `- Summary: ${inline(summary)}`,
    ...section("Checks", checks.slice(0, MAX_ITEMS).flatMap(checkLines)),
    ...section(
      "Coaching",
      coaching.slice(0, MAX_ITEMS).map((advice) => `- Advice: ${inline(advice)}`),
    ),
    ...section("Escalation", outcome === "C" ? escalation(review, repo_path) : []),
  ];
  return `${lines.join("\n")}\n`;
}

/** `id` is a run's, or a document's, which gives its latest review. */
export async function reportOn(services: TrainerDeps, id: string): Promise<ReviewReport> {
  const { reviews, traces, repoPath } = services;
  const review = (await reviews.list({ subject: id, limit: 1 })).items[0] ?? (await reviews.get([id]))[0];
  if (review) return { ...review, report_markdown: toMarkdown(review, repoPath) };
  const [trace] = await traces.get([id]);
  if (!trace) throw await notStored(services, `run ${id}, and no review of a document with that id`);
  if (trace.mode !== "live") throw new Refusal(404, `Only live runs are reviewed; this one ran in ${trace.mode} mode.`);
  if (trace.outage) throw new Refusal(404, "This run met an outage, so it has no outcome to review.");
  throw new Refusal(404, "This run has not been reviewed yet. GET /v1/status says when no work is pending.");
}
