import type { EscalationDetail } from "../../../shared/agents/suzuki/contracts/escalation.ts";
import type { ProofStep, StageEnvelope } from "../../../shared/agents/suzuki/contracts/hunt.ts";
import type { HuntPlan, PlannedStep } from "../../../shared/agents/suzuki/contracts/hunt-plan.ts";
import { columns, dollars, indent, section } from "../../output.ts";

export function describeReadiness({ llm, model, confined, repositories, problems, notes }: HuntPlan): string[] {
  const executor = confined === null ? "not reached" : confined ? "confined by bubblewrap" : "not confined";
  return [
    problems.length === 0 ? "Suzuki is ready to hunt." : "Suzuki is not ready to hunt.",
    "",
    ...columns([
      ["Runs on", [llm, model].filter(Boolean).join(": ")],
      ["Executor", executor],
    ]),
    ...section("Repositories:", columns(repositories.map(({ path, test_command }) => [path, test_command]))),
    ...section("To mend:", problems),
    ...section("Notes:", notes),
  ];
}

const stepLines = ({ name, agent, model, tools, commands }: PlannedStep): string[] => [
  `${name}: ${agent}${model ? ` on ${model}` : ""}`,
  ...indent([
    ...(tools.length > 0 ? [`may use ${tools.join(", ")}`] : []),
    ...commands.map((command) => `the executor runs ${command}`),
  ]),
];

export const describePlan = (plan: HuntPlan): string[] => [
  ...describeReadiness(plan),
  ...section("Stages, in a scratch clone:", plan.stages.flatMap(stepLines)),
  ...section(
    "If the report asks for the second hop, these make the patch:",
    columns(plan.second_hop.map(({ agent, model }) => [agent, model ?? "no model"])),
  ),
  ...section("Suzuki's lessons, which go to each specialist:", plan.lessons),
  "",
  "No model was called, and nothing was stored.",
];

export const describeStage = ({ stage, status, summary }: StageEnvelope): string => `${stage}: ${status}. ${summary}`;

const proofLines = ({ name, holds, detail, run }: ProofStep): string[] => [
  `${holds ? "yes" : "no "}  ${name.replaceAll("_", " ")}: ${detail}`,
  ...(run ? [`     ${run.command} at ${run.commit.slice(0, 7)}: ${run.stopped ?? `exit ${run.exit_code}`}`] : []),
];

export function describeHunt(
  { id, bug_id, status, reason, repo_path, result }: EscalationDetail,
  url: string,
): string[] {
  return [
    `${bug_id} (${id}): ${status.replace("_", " ")}. ${reason ?? ""}`.trim(),
    ...section("Proof:", result?.proof.flatMap(proofLines) ?? []),
    ...section(`To fetch the branch, in ${repo_path}:`, result?.branch?.fetch_commands ?? []),
    "",
    ...(result ? [`Cost: ${dollars(result.usage.cost_microdollars)}`] : []),
    `${url}/escalations/${id}`,
  ];
}
