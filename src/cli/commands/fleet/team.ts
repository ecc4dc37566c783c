import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { type CommandUnknownOpts, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { describeFleetRun, dryRunFleet } from "../../../shared/agents/mazda/operations.ts";
import { messageOf } from "../../../shared/core/refusal.ts";
import { counted } from "../../../shared/core/wording.ts";
import { uploadDocument } from "../../../shared/documents/operations/documents.ts";
import { isReadBy } from "../../../shared/finance/contracts/kinds.ts";
import type { Dispatch, DryRun, FleetHealth } from "../../../shared/fleet/contracts/fleet.ts";
import { checkFleet } from "../../../shared/fleet/operations.ts";
import type { ToolCallRecord, Trace } from "../../../shared/loop/contracts/trace.ts";
import { getRun } from "../../../shared/loop/operations.ts";
import { type Api, unlessMissing } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { kindOfFolder, readNamedFile } from "../../files.ts";
import { booksCommand, NO_MODE, type OptionsOf, withModes } from "../../options.ts";
import { dollars, indent, listed, section, show, warn } from "../../output.ts";
import { describeDocument, exitFor } from "../documents/describe-document.ts";
import { documentWaiter, postForOcr, statusOf } from "../documents/upload.ts";
import { showHealth } from "./fleet.ts";

const SHOWN_CHARACTERS = 160;

function brief(value: unknown): string {
  const text = JSON.stringify(value ?? null);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}

function callLines({ name, input, result, run }: ToolCallRecord): string[] {
  if (!run) return [`${name} ${brief(input)}`, ...indent([`gave ${brief(result)}`])];
  const who = [run.agent, run.revision_id, dollars(run.usage.cost_microdollars)].filter(Boolean).join(" · ");
  return [who, ...indent([`asked ${brief(input)}`, ...run.tool_calls.flatMap(callLines), `gave ${brief(result)}`])];
}

function describeDelegation({ id, agent, revision_id, tool_calls, usage }: Trace): string[] {
  const asked = tool_calls.some(({ run }) => run) ? [] : ["It asked no minion."];
  const tokens = `${usage.input_tokens} tokens in, ${usage.output_tokens} out`;
  return [
    `${agent} · ${revision_id} · ${id}`,
    ...indent([...tool_calls.flatMap(callLines), ...asked]),
    "",
    `Cost: ${dollars(usage.cost_microdollars)} (${tokens})`,
  ];
}

const addressOf = ({ name, revision_id, letta_id }: Dispatch): string =>
  [name, revision_id, letta_id ?? "not in Letta yet"].filter(Boolean).join(" · ");

const equipmentOf = ({ holds, tools }: Dispatch): string[] => [
  `Memory: ${holds.files.map(({ name }) => name).join(", ") || "none"}`,
  `Tools: ${tools.join(", ") || "none"}`,
];

function describeDryRun({ not_sent, dispatches: [first, ...members], problems }: DryRun): string[] {
  const head = "A dry run: no model was called, and nothing was stored or posted.";
  if (!first) return [head, "", `Nothing would be sent. ${not_sent}`];
  return [
    head,
    ...section(`To ${addressOf(first)}`, [
      ...equipmentOf(first),
      `Message: ${counted(first.rules.length, "rule")} and a briefing, which --json shows, and then:`,
      ...indent(first.task.split("\n")),
    ]),
    ...listed(`To each that ${first.name} chooses to ask, the same document with the request:`, members, (member) => [
      addressOf(member),
      ...indent(equipmentOf(member)),
    ]),
    ...section("To mend before it can be sent:", problems),
  ];
}

const MAZDA = "mazda";

type Options = OptionsOf<typeof team>;

function toPath(source: string): string {
  if (/^file:/i.test(source)) {
    try {
      return fileURLToPath(source);
    } catch (error) {
      throw new InvalidArgumentError(`${messageOf(error)}.`);
    }
  }
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(source)) return source;
  throw new InvalidArgumentError("Expected a path or a file: URI. Nothing is fetched, so save the document first.");
}

const check = (api: Api, team = MAZDA): Promise<FleetHealth> => api.call(checkFleet, {}, { team });

async function dryRun(api: Api, options: Options): Promise<void> {
  const { sourceUri: file } = options;
  const plan: DryRun =
    file === undefined
      ? await api.call(describeFleetRun)
      : await postForOcr(api, dryRunFleet, await readNamedFile(file), { kind: kindOfFolder(file) });
  show(options, plan, describeDryRun(plan));
  if (plan.problems.length > 0) process.exitCode = EXIT.failed;
}

async function live(api: Api, file: string, options: Options): Promise<void> {
  const bytes = await readNamedFile(file);
  // Or else the rules might post it, and it would pass for the fleet's work.
  const health = await check(api);
  if (health.status !== "ready") {
    warn(`${file} was not sent.`);
    return showHealth(options, health);
  }
  const query = { name: basename(file), kind: kindOfFolder(file) };
  const sent = await api.upload(uploadDocument, query, bytes);
  const document = await documentWaiter(api)(sent.body.id);
  const repeated = sent.status === 200;
  const status = statusOf(document);
  const { run_id, kind } = document;
  const isPurchase = isReadBy(kind, "purchase");
  const wasRun = run_id !== null && isPurchase && status !== "waiting";
  const run = wasRun ? await api.call(getRun, { id: run_id }).catch(unlessMissing) : null;
  const unread =
    status === "waiting"
      ? "It is stored, and will be read when the cause is gone."
      : "It did not go to the fleet, which reads only receipts and invoices.";
  const absence = wasRun ? "The trace of its reading was pruned." : unread;
  show(options, { repeated, document, run }, [
    ...(repeated ? ["These bytes were sent before, and were not read again. This is what became of them.", ""] : []),
    ...(run ? describeDelegation(run) : [absence]),
    "",
    ...describeDocument(document),
  ]);
  process.exitCode = exitFor([status]);
}

const team = withModes(booksCommand("team"), {
  checkReady: "recompile and compare each agent, and probe the executor",
  dryRun: "show what would be sent to whom; no model is called",
  live: "send the document through the fleet and into the books",
})
  .description("check that the fleet is ready, show what it would be sent, or send it a document")
  .option("--source-uri <path>", "the document, as a path or a file: URI", toPath)
  .addOption(
    new Option("--team <name>", "the leader of the team to check (default: mazda)").conflicts(["dryRun", "live"]),
  )
  .action(async (options, command: CommandUnknownOpts): Promise<void> => {
    if (options.checkReady) return showHealth(options, await check(connect(options), options.team));
    if (options.dryRun) return dryRun(connect(options), options);
    if (!options.live) command.error(NO_MODE);
    if (options.sourceUri === undefined) command.error("error: --live needs a document: give --source-uri");
    return live(connect(options), options.sourceUri, options);
  });

export const commands = [team];
