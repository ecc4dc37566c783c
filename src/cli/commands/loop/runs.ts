import { Option } from "commander";
import { Verdict } from "../../../shared/core/verdict.ts";
import type { Run } from "../../../shared/loop/contracts/run.ts";
import { RunMode } from "../../../shared/loop/contracts/trace.ts";
import { addRun, correctRun as correctRunOperation, getRun, listRuns } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type AgentOptions, agentCommand, type ServerOptions, serverCommand } from "../../options.ts";
import { columns, section, show } from "../../output.ts";
import { textOption } from "../../text-file.ts";

const LISTED_CHARACTERS = 40;

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const brief = (value: unknown): string => textOf(value).slice(0, LISTED_CHARACTERS);
const outcome = ({ outage, verdict, judgement: { failure_type } }: Run): string =>
  outage ? "outage" : verdict + (failure_type ? ` (${failure_type})` : "");

function describe(made: Run): string[] {
  const open = made.judgement.scorecard.filter((check) => check.result !== "pass");
  return [
    `${made.id} on ${made.revision_id}: ${made.outage?.reason ?? outcome(made)}`,
    ...section("Output:", made.output === null ? [] : textOf(made.output).split("\n")),
    ...section(
      "Checks:",
      open.flatMap(({ detail, evidence }) => [detail, ...evidence]),
    ),
  ];
}

export const run = agentCommand("run")
  .description("run one task, or record and judge a run made elsewhere; posts nothing")
  .argument("<input>", "the task's text, or @FILE")
  .option("--expected <text>", "the right answer, or @FILE")
  .option("--output <text>", "the answer that was given elsewhere, or @FILE")
  .action(async (given: string, options: AgentOptions & { expected?: string; output?: string }): Promise<void> => {
    const [input, expected, output] = await Promise.all([given, options.expected, options.output].map(textOption));
    const made = await connect(options).call(addRun, { agent: options.agent }, { input, expected, output });
    if ("verdict" in made) return show(options, made, describe(made));
    show(options, made, [made.reason, `The run is kept. See \`mazda runs ${made.id}\` later.`]);
    process.exitCode = EXIT.waiting;
  });

export const runs = agentCommand("runs")
  .description("list the newest runs, or show one")
  .argument("[id]", "a run")
  .addOption(new Option("--verdict <verdict>", "only these").choices(Verdict.options))
  .addOption(new Option("--mode <mode>", "a task given to mazda by hand is shadow").choices(RunMode.options))
  .option("--limit <count>", "how many, up to 1000", "20")
  .action(
    async (id: string | undefined, options: AgentOptions & { verdict?: string; mode?: string; limit: string }) => {
      const api = connect(options);
      if (id !== undefined) {
        const made = await api.call(getRun, { id });
        return show(options, made, [...describe(made), ...section("Input:", textOf(made.input).split("\n"))]);
      }
      const { agent, verdict, mode, limit } = options;
      const { items } = await api.call(listRuns, { agent, verdict, mode, limit });
      const rows = items.map((made) => [
        made.id,
        made.started_at,
        outcome(made),
        brief(made.input),
        brief(made.output),
      ]);
      const table = columns([["ID", "STARTED", "VERDICT", "INPUT", "OUTPUT"], ...rows]);
      show(options, { items }, items.length === 0 ? ["There are no such runs."] : table);
    },
  );

export const correctRun = serverCommand("correct-run")
  .description("say what a run should have answered, or confirm it; either makes a case")
  .argument("<id>", "a run")
  .option("--expected <text>", "the right answer, or @FILE")
  .action(async (id: string, options: ServerOptions & { expected?: string }): Promise<void> => {
    const expected = await textOption(options.expected);
    const made = await connect(options).call(correctRunOperation, { id }, { expected });
    show(options, made, [`Case ${made.id} expects: ${textOf(made.expected)}`]);
  });
