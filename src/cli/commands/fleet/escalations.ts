import { type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import {
  type Escalation,
  type EscalationDetail,
  EscalationStatus,
} from "../../../shared/agents/suzuki/contracts/escalation.ts";
import {
  approveEscalation,
  dismissEscalation,
  escalate,
  getEscalation,
  huntEscalation,
  listEscalations,
  markEscalationMerged,
} from "../../../shared/agents/suzuki/operations.ts";
import { counted } from "../../../shared/core/wording.ts";
import { type Api, ApiError } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { FileError, listFiles, readDocument, textOption } from "../../files.ts";
import { type OptionsOf, serverCommand } from "../../options.ts";
import { columns, indent, section, show, showList } from "../../output.ts";

const REPORT = /\.(?:md|markdown|txt)$/i;

interface Filing {
  file: string;
  escalations: Escalation[];
  error: string | null;
}

const needsPerson = ({ status }: Escalation): boolean => status === "needs_review" || status === "needs_approval";

const headline = ({ id, bug_id, outcome, status, sightings, reason }: Escalation): string[] => [
  `${id} ${bug_id}: ${outcome ? `outcome ${outcome}` : "not understood"}, ${status}, seen ${counted(sightings, "time")}`,
  ...indent(reason ? [reason] : []),
];

async function fileOne(api: Api, file: string, run_id: string | undefined): Promise<Filing> {
  try {
    const { body } = await api.upload(escalate, { run_id }, await readDocument(file));
    return { file, ...body, error: null };
  } catch (error) {
    const isOwn = error instanceof FileError || (error instanceof ApiError && [413, 422].includes(error.status));
    if (!isOwn) throw error;
    return { file, escalations: [], error: error.message };
  }
}

const escalateCommand = serverCommand("escalate")
  .description("file the escalation blocks of a Trainer's reports")
  .argument("<paths...>", "reports, or folders to search for .md, .markdown and .txt files")
  .option("--run-id <id>", "the run that the reports are about")
  .action(async (paths, options): Promise<void> => {
    const api = connect(options);
    const files = (await listFiles(paths)).filter((file) => paths.includes(file) || REPORT.test(file));
    if (files.length === 0) throw new Error(`There are no reports in ${paths.join(", ")}.`);
    const items: Filing[] = [];
    for (const file of files) items.push(await fileOne(api, file, options.runId));

    const filed = items.flatMap((item) => item.escalations);
    const defects = new Set(filed.map(({ id }) => id)).size;
    show(options, { escalations: filed, items }, [
      ...items.flatMap(({ file, escalations: own, error }) =>
        own.length > 0 ? [file, ...indent(own.flatMap(headline))] : `${file}: ${error ?? "no escalation"}`,
      ),
      `${counted(items.length, "report")}: ${counted(filed.length, "block")}, ${counted(defects, "escalation")}.`,
    ]);
    if (items.some(({ error }) => error)) process.exitCode = EXIT.failed;
    else if (filed.some(needsPerson)) process.exitCode = EXIT.waiting;
  });

const describe = ({ stages, result, ...escalation }: EscalationDetail): string[] => [
  ...headline(escalation),
  ...indent([
    `Repository: ${escalation.repo_path ?? "none named"}`,
    ...(escalation.run_id ? [`Run: ${escalation.run_id}`] : []),
    `Round ${escalation.round}, last seen ${escalation.last_seen_at}`,
  ]),
  ...section("Description", escalation.bug_description.split("\n")),
  // As JSON, so that no line break or control character in a command is hidden from whoever approves it.
  ...section("Metadata", columns(Object.entries(escalation.metadata).map(([key, is]) => [key, JSON.stringify(is)]))),
  ...section("Stages", columns(stages.map(({ stage, status, summary }) => [stage, status, summary]))),
  ...section("Proof", columns(result?.proof.map((step) => [step.name, step.holds ? "yes" : "no", step.detail]) ?? [])),
  ...section("To fetch the fix, run in the live checkout", result?.branch?.fetch_commands ?? []),
];

type Options = OptionsOf<typeof escalations>;

type Decision = (api: Api, id: string) => Promise<Escalation>;

async function decisionOf(options: Options): Promise<Decision | null> {
  const { approve, dismiss, merged, hunt, repo, bug, failingCommand } = options;
  if (approve !== undefined) return (api, id) => api.call(approveEscalation, { id }, { command: approve });
  if (dismiss !== undefined)
    return (api, id) => api.call(dismissEscalation, { id }, dismiss === true ? {} : { reason: dismiss });
  if (merged) return (api, id) => api.call(markEscalationMerged, { id });
  if (!hunt) return null;
  const metadata = { failing_command: failingCommand };
  const order = { repo_path: repo, bug_description: await textOption(bug), metadata };
  return (api, id) => api.call(huntEscalation, { id }, order);
}

async function list(api: Api, options: Options): Promise<void> {
  const items = await api.list(listEscalations, { status: options.status });
  const rows = items.map((item) => [item.id, item.bug_id, item.outcome ?? "?", item.status, String(item.sightings)]);
  const table = columns([["ESCALATION", "BUG", "OUTCOME", "STATUS", "SEEN"], ...rows], [4]);
  showList(options, items, table, "There are no escalations.");
}

const escalations = serverCommand("escalations")
  .description("list escalations, show one, or decide on it")
  .argument("[id]", "the escalation to show or decide on")
  .addOption(new Option("--status <status>", "list only these").choices(EscalationStatus.options))
  .addOption(
    new Option("--approve <command>", "allow its failing command, given exactly").conflicts([
      "dismiss",
      "merged",
      "hunt",
    ]),
  )
  .addOption(new Option("--dismiss [reason]", "stop hunting it").conflicts(["merged", "hunt"]))
  .addOption(new Option("--merged", "say that its fix is merged").conflicts("hunt"))
  .option("--hunt", "hunt it, or hunt it again")
  .option("--repo <path>", "with --hunt, the right repository")
  .option("--bug <text>", "with --hunt, a better description, or @FILE")
  .option("--failing-command <command>", "with --hunt, the command that shows the defect")
  .action(async (id, options, command: CommandUnknownOpts): Promise<void> => {
    if (!options.hunt && (options.repo ?? options.bug ?? options.failingCommand) !== undefined) {
      command.error("error: --repo, --bug and --failing-command go with --hunt");
    }
    const decision = await decisionOf(options);
    if (decision && !id) command.error("error: give the id of the escalation first");
    const api = connect(options);
    if (!id) return list(api, options);
    if (decision) {
      const decided = await decision(api, id);
      return show(options, decided, headline(decided));
    }
    const detail = await api.call(getEscalation, { id });
    show(options, detail, describe(detail));
  });

export const commands = [escalateCommand, escalations];
