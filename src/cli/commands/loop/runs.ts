import { type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { tryJson } from "../../../shared/core/http.ts";
import type { Input } from "../../../shared/core/operation.ts";
import { Verdict } from "../../../shared/core/verdict.ts";
import { scoreText } from "../../../shared/core/wording.ts";
import type { Run } from "../../../shared/loop/contracts/run.ts";
import { RunMode } from "../../../shared/loop/contracts/trace.ts";
import {
  addProposal,
  addRun,
  correctRun,
  getProposal,
  getRun,
  getWrapper,
  listRuns,
} from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { fromTextFile, textOption } from "../../files.ts";
import { agentCommand, type OptionsOf, serverCommand, toScore } from "../../options.ts";
import { columns, listed, section, show, showList } from "../../output.ts";
import { describeProposal } from "./describe-proposal.ts";

const LISTED_CHARACTERS = 40;

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const brief = (value: unknown): string => textOf(value).slice(0, LISTED_CHARACTERS);
const outcome = ({ outage, verdict, score, judgement: { failure_type } }: Run): string =>
  outage
    ? "outage"
    : verdict + (failure_type ? ` (${failure_type})` : "") + (score === undefined ? "" : `, score ${scoreText(score)}`);

function describe(made: Run): string[] {
  const open = made.judgement.scorecard.filter((check) => check.result !== "pass");
  return [
    `${made.id} on ${made.revision_id}: ${made.outage?.reason ?? outcome(made)}`,
    ...section("Output:", made.output === null ? [] : textOf(made.output).split("\n")),
    ...listed("Checks:", open, ({ detail, evidence }) => [detail, ...evidence]),
  ];
}

const run = agentCommand("run")
  .description("run one task, or record and judge a run made elsewhere; posts nothing")
  .argument("<input>", "the task's text, or @FILE")
  .option("--json-input", "the input is JSON: an object of variables, or a list of messages")
  .option("--expected <text>", "the right answer, or @FILE")
  .option("--output <text>", "the answer that was given elsewhere, or @FILE")
  .option("--score <score>", "your own score for that answer, from 0 to 1", toScore)
  .action(async (given, options): Promise<void> => {
    const [text, expected, output] = await Promise.all([given, options.expected, options.output].map(textOption));
    const input = options.jsonInput ? tryJson(text ?? "") : text;
    if (input === undefined) throw new Error("The input is not JSON.");
    const made = await connect(options).call(
      addRun,
      { agent: options.agent },
      { input, expected, output, score: options.score },
    );
    if ("verdict" in made) return show(options, made, describe(made));
    show(options, made, [made.reason, `The run is kept. See \`mazda runs ${made.id}\` later.`]);
    process.exitCode = EXIT.waiting;
  });

const runs = agentCommand("runs")
  .description("list the newest runs, or show one")
  .argument("[id]", "a run")
  .addOption(new Option("--verdict <verdict>", "only these").choices(Verdict.options))
  .addOption(new Option("--mode <mode>", "a task given to mazda by hand is shadow").choices(RunMode.options))
  .option("--limit <count>", "how many, up to 1000", "20")
  .action(async (id, options) => {
    const api = connect(options);
    if (id !== undefined) {
      const made = await api.call(getRun, { id });
      return show(options, made, [...describe(made), ...section("Input:", textOf(made.input).split("\n"))]);
    }
    const { agent, verdict, mode, limit } = options;
    const { items } = await api.call(listRuns, { agent, verdict, mode, limit });
    const rows = items.map((made) => [made.id, made.started_at, outcome(made), brief(made.input), brief(made.output)]);
    const table = columns([["ID", "STARTED", "VERDICT", "INPUT", "OUTPUT"], ...rows]);
    showList(options, items, table, "There are no such runs.");
  });

const correctRunCommand = serverCommand("correct-run")
  .description("say what a run should have answered, or confirm it; either makes a case")
  .argument("<id>", "a run")
  .option("--expected <text>", "the right answer, or @FILE")
  .action(async (id, options): Promise<void> => {
    const expected = await textOption(options.expected);
    const made = await connect(options).call(correctRun, { id }, { expected });
    show(options, made, [`Case ${made.id} expects: ${textOf(made.expected)}`]);
  });

const wrapper = agentCommand("wrapper")
  .description("show the active wrapper as the model is given it")
  .action(async (options): Promise<void> => {
    const active = await connect(options).call(getWrapper, { agent: options.agent });
    show(options, active, [
      `Revision ${active.revision_id}`,
      ...section("System prompt:", active.system_prompt.split("\n")),
      ...section("Prompt template:", active.prompt_template.split("\n")),
      ...listed("Tools:", active.toolset, ({ name, description }) => `${name}: ${description}`),
      ...(active.memory_files ?? []).flatMap(({ name, text }) => section(`system/${name}.md:`, text.split("\n"))),
    ]);
  });

type ProposeOptions = OptionsOf<typeof propose>;

async function commandsOf({
  append,
  note = [],
  commands,
}: ProposeOptions): Promise<Input<typeof addProposal>["commands"]> {
  const filed = commands === undefined ? [] : await fromTextFile(commands, JSON.parse);
  return [
    ...(append ? [{ type: "prompt_patch", target: "system_message", append: await textOption(append) }] : []),
    ...note.map((text) => ({ type: "memory_note", text })),
    ...[filed?.commands ?? filed].flat(),
  ];
}

const propose = agentCommand("propose")
  .description("propose an edit to the wrapper, and test it like any other")
  .requiredOption("--reason <text>", "why it should help")
  .option("--append <text>", "text to add to the system message, or @FILE")
  .option("--note <text...>", "memory notes to add")
  .option("--commands <file>", "a JSON list of commands")
  .option("--no-wait", "do not wait for the experiment")
  .action(async (options, command: CommandUnknownOpts): Promise<void> => {
    const edits = await commandsOf(options);
    if (edits.length === 0) command.error("Give the edit with --append, --note or --commands.");
    const api = connect(options);
    const { id } = await api.call(addProposal, { agent: options.agent }, { reason: options.reason, commands: edits });
    const proposal = await api.until(async (idle) => {
      const now = await api.call(getProposal, { id });
      return !options.wait || idle || now.status !== "testing" ? now : null;
    });
    show(options, proposal, describeProposal(proposal));
    if (proposal.status !== "rejected") process.exitCode = EXIT.waiting;
  });

export const commands = [run, runs, correctRunCommand, wrapper, propose];
