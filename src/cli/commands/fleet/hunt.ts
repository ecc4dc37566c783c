import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import type { EscalationDetail, EscalationStatus } from "../../../shared/agents/suzuki/contracts/escalation.ts";
import type { HuntPlan, PlannedStep } from "../../../shared/agents/suzuki/contracts/hunt.ts";
import { type ProofStep, type StageEnvelope, SUZUKI } from "../../../shared/agents/suzuki/contracts/hunt.ts";
import { escalate, getEscalation, huntEscalation, planHunt } from "../../../shared/agents/suzuki/operations.ts";
import { checkFleet } from "../../../shared/fleet/operations.ts";
import { type Api, POLL_MS } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { NO_MODE, type OptionsOf, parser, serverCommand, withModes } from "../../options.ts";
import { columns, dollars, indent, section, show, warn } from "../../output.ts";

function describeReadiness({ llm, model, confined, repositories, problems, notes }: HuntPlan): string[] {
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

const describePlan = (plan: HuntPlan): string[] => [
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

const describeStage = ({ stage, status, summary }: StageEnvelope): string => `${stage}: ${status}. ${summary}`;

const proofLines = ({ name, holds, detail, run }: ProofStep): string[] => [
  `${holds ? "yes" : "no "}  ${name.replaceAll("_", " ")}: ${detail}`,
  ...(run ? [`     ${run.command} at ${run.commit.slice(0, 7)}: ${run.stopped ?? `exit ${run.exit_code}`}`] : []),
];

function describeHunt({ id, bug_id, status, reason, repo_path, result }: EscalationDetail, url: string): string[] {
  return [
    `${bug_id} (${id}): ${status.replace("_", " ")}. ${reason ?? ""}`.trim(),
    ...section("Proof:", result?.proof.flatMap(proofLines) ?? []),
    ...section(`To fetch the branch, in ${repo_path}:`, result?.branch?.fetch_commands ?? []),
    "",
    ...(result ? [`Cost: ${dollars(result.usage.cost_microdollars)}`] : []),
    `${url}/escalations/${id}`,
  ];
}

/** How long a hunt may wait for a service before the command stops following it. The hunt goes on. */
const PATIENCE_MS = 60_000;
/** The door would leave these alone, but a person has asked. A fix that is there to be fetched is not made again. */
const HUNTED_ON_REQUEST: EscalationStatus[] = [
  "recorded",
  "returned",
  "needs_review",
  "not_proven",
  "dismissed",
  "merged",
];
const FOR_A_PERSON: EscalationStatus[] = ["verified", "waiting", "needs_approval", "needs_review"];

type Options = OptionsOf<typeof hunt>;

const toText = parser((text) => text || null, "some text");
const toPath = parser((text) => (text ? resolve(text) : null), "a path");

const planFor = (api: Api, { repo, failingCommand }: Options): Promise<HuntPlan> =>
  api.call(planHunt, {}, { repo_path: repo, failing_command: failingCommand });

/** On Letta it also has each of her agents recompiled and compared, which a dry run must not. */
async function check(api: Api, options: Options): Promise<HuntPlan> {
  const plan = await planFor(api, options);
  if (plan.llm !== "letta") return plan;
  await api.call(checkFleet, {}, { team: SUZUKI });
  return planFor(api, options);
}

function showPlan(options: Options, plan: HuntPlan, describe: (plan: HuntPlan) => string[]): void {
  show(options, plan, describe(plan));
  if (plan.problems.length > 0) process.exitCode = EXIT.failed;
}

/** Prints each stage as it ends. */
async function follow(api: Api, id: string): Promise<EscalationDetail> {
  const said = new Set<string>();
  let waitingSince: number | null = null;
  for (;;) {
    const idle = waitingSince !== null && (await api.pending()) === 0;
    const hunt = await api.call(getEscalation, { id });
    for (const stage of hunt.stages) {
      const key = `${stage.stage} ${stage.finished_at}`;
      if (stage.finished_at && !said.has(key)) warn(describeStage(stage));
      said.add(key);
    }
    if (hunt.status === "waiting") {
      waitingSince ??= Date.now();
      if (idle || Date.now() - waitingSince >= PATIENCE_MS) return hunt;
    } else if (hunt.status === "queued" || hunt.status === "running") waitingSince = null;
    else return hunt;
    await sleep(POLL_MS);
  }
}

async function live(api: Api, bug: string, options: Options): Promise<void> {
  const plan = await check(api, options);
  if (plan.problems.length > 0) {
    warn("Nothing was filed.");
    return showPlan(options, plan, describeReadiness);
  }
  warn(...plan.notes);
  const metadata = { failing_command: options.failingCommand, document_path: options.document };
  const { escalations } = await api.call(escalate, {}, { repo_path: options.repo, bug_description: bug, metadata });
  const [filed] = escalations;
  if (!filed) throw new Error("The server filed nothing for this description.");
  const provable = filed.status === "verified" && options.document !== undefined;
  if (provable || HUNTED_ON_REQUEST.includes(filed.status)) {
    await api.call(huntEscalation, { id: filed.id }, { repo_path: options.repo, metadata });
  } else if (filed.sightings > 1) warn(`This defect was filed before, as ${filed.id}. This is how it stands.`);
  const hunt = await follow(api, filed.id);
  show(options, hunt, describeHunt(hunt, api.url));
  if (hunt.status !== "proven") process.exitCode = FOR_A_PERSON.includes(hunt.status) ? EXIT.waiting : EXIT.failed;
}

const hunt = withModes(serverCommand("hunt"), {
  checkReady: "check her model or fleet, the executor and its repositories",
  dryRun: "show what would be run, and by whom; no model is called",
  live: "file the defect, follow the hunt, and print the proof",
})
  .description("check that Suzuki is ready, show what a hunt would run, or have her hunt a defect")
  .option("--repo <path>", "the repository, as the executor's configuration names it", toPath)
  .option("--bug <text>", "what goes wrong", toText)
  .option("--failing-command <command>", "a command that shows it", toText)
  .option("--document <path>", "the document that met it, on the executor's host; a proof needs one", toPath)
  .addHelpText(
    "after",
    `
Each mode exits with 1 if she is not ready. --live exits with 0 for a proven fix,
3 for one that is only verified or a hunt that waits, and 1 otherwise.`,
  )
  .action(async (options, command: CommandUnknownOpts): Promise<void> => {
    if (options.checkReady) return showPlan(options, await check(connect(options), options), describeReadiness);
    if (options.dryRun) return showPlan(options, await planFor(connect(options), options), describePlan);
    if (!options.live) command.error(NO_MODE);
    if (!options.repo || !options.bug) command.error("error: --live needs --repo and --bug");
    return live(connect(options), options.bug, options);
  });

export const commands = [hunt];
