import { type Command, Option } from "@commander-js/extra-typings";
import { SUZUKI } from "../../../shared/agents/suzuki/contracts/hunt.ts";
import { Tier } from "../../../shared/agents/suzuki/contracts/workshop.ts";
import { formatCents } from "../../../shared/core/money.ts";
import type { Input, Output } from "../../../shared/core/operation.ts";
import { inParts } from "../../../shared/core/page.ts";
import { counted } from "../../../shared/core/wording.ts";
import { type AgentSettings, DEFAULT_REFACTOR_CENTS, Profile } from "../../../shared/loop/contracts/agents.ts";
import { type CaseImport, MAX_IMPORTED_CASES } from "../../../shared/loop/contracts/case.ts";
import {
  addAgent,
  addCases,
  configureAgent,
  deleteAgent,
  getAgent,
  getWrapper,
  listAgents,
} from "../../../shared/loop/operations.ts";
import { variablesOf } from "../../../shared/loop/template.ts";
import { connect } from "../../connect.ts";
import { fromTextFile, textOption } from "../../files.ts";
import { agentCommand, type OptionsOf, type ServerOptions, serverCommand, toCents, toNumber } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Agent = Output<typeof getAgent>;
type Added = Input<typeof addAgent>;
type Changed = NonNullable<Input<typeof configureAgent>["profile"]>;

/** What both commands take. A null clears a field. */
interface Change {
  profile: Changed;
  settings: Added["settings"];
}

type Choices = Partial<OptionsOf<typeof configure>>;

const choice = <Flags extends string>(flags: Flags, description: string, values: string[]): Option<Flags> =>
  new Option(flags, description).choices(values);

const PROVIDERS = Profile.shape.provider.unwrap().options;

// Its type is left to be inferred, since that is what names the flags to the actions.
const withChoices = <Args extends unknown[], Given extends ServerOptions>(command: Command<Args, Given>) =>
  command
    .addOption(choice("--evaluation <name>", "how its answers are judged", Profile.shape.evaluation.options))
    .addOption(choice("--provider <name>", "the API that its model speaks", PROVIDERS))
    .option("--model <name>", "its model; empty for the server's default")
    .option(
      "--temperature <number>",
      "0 to 2, sent if its model takes one; empty for none",
      (text) => text.trim() && toNumber(text),
    )
    .option("--proposer-model <name>", "the model that proposes edits; empty for its own")
    .addOption(choice("--proposer-provider <name>", "that model's API, if not the agent's", PROVIDERS))
    .option("--judge-model <name>", "the model that grades; empty for its own")
    .addOption(choice("--judge-provider <name>", "that model's API, if not the agent's", PROVIDERS))
    .option("--pass-score <score>", "the least score that passes, 0 to 1", toNumber)
    .addOption(choice("--tools <state>", "off: for a model that cannot call tools", ["on", "off"]))
    .addOption(choice("--plain <state>", "on: no variables, conversations or toolset", ["on", "off"]))
    .option("--rubric <text>", "what a model judge grades by, or @FILE")
    .option("--output-schema <file>", "a JSON Schema that its answers must follow; empty for none")
    .option("--daily-cap <dollars>", "the most that it may spend in a day", toCents)
    .option("--experiment-share <share>", "the most of the cap that experiments may spend, 0 to 0.9", toNumber)
    .option("--concurrency <calls>", "model calls at once", toNumber)
    .option("--search-calls <calls>", "the most model calls that one search may make; 0 for the default", toNumber)
    .addOption(choice("--automation <state>", "off: no model is called and nothing is proposed", ["on", "off"]))
    .addOption(
      choice("--repeats <state>", "off: an experiment runs no case twice, even on a noisy model", ["on", "off"]),
    )
    .option(
      "--margin <share>",
      "the fall in mean score that a cheaper edit must rule out; 0: it must be better",
      toNumber,
    )
    .option("--growth <share>", "how much a proposal may add to the cost of a case", toNumber)
    .option("--wrapper-tokens <tokens>", "the largest wrapper that a proposal may make", toNumber);

const orCleared = (name?: string): string | null | undefined => (name === "" ? null : name);
const isOn = (state?: string): boolean | undefined => (state === undefined ? undefined : state === "on");

async function changeOf(chosen: Choices): Promise<Change> {
  const { llm, evaluation, provider, model, outputSchema, automation } = chosen;
  const profile: Change["profile"] = {
    llm,
    evaluation,
    provider,
    model: orCleared(model),
    temperature: typeof chosen.temperature === "string" ? null : chosen.temperature,
    proposer_model: orCleared(chosen.proposerModel),
    proposer_provider: chosen.proposerModel === "" ? null : chosen.proposerProvider,
    judge_model: orCleared(chosen.judgeModel),
    judge_provider: chosen.judgeModel === "" ? null : chosen.judgeProvider,
    pass_score: chosen.passScore,
    model_for: chosen.modelFor,
    tools: isOn(chosen.tools),
    plain: isOn(chosen.plain),
    rubric: await textOption(chosen.rubric),
    output_schema: outputSchema === "" ? null : outputSchema && (await fromTextFile(outputSchema, JSON.parse)),
  };
  const settings: Change["settings"] = {
    daily_cap_cents: chosen.dailyCap,
    experiment_share: chosen.experimentShare,
    concurrency: chosen.concurrency,
    search_calls: chosen.searchCalls === 0 ? null : chosen.searchCalls,
    automation: isOn(automation),
    ask_about_payees: isOn(chosen.askAboutPayees),
    repeats: isOn(chosen.repeats),
    margin: chosen.margin,
    limits: { growth: chosen.growth, wrapper_tokens: chosen.wrapperTokens },
    strong_model: orCleared(chosen.strongModel),
    cheap_model: orCleared(chosen.cheapModel),
    cheapest_model: orCleared(chosen.cheapestModel),
    refactor_budget_cents: chosen.refactorBudget,
  };
  return { profile, settings };
}

const runsOn = ({ llm, model }: Profile): string => (llm === "model" ? (model ?? "the default model") : llm);

const refactorRows = (settings: AgentSettings): string[][] => [
  ...Tier.options.map((tier) => [`Refactor, ${tier}`, settings[`${tier}_model`] ?? "her own model"]),
  ["Refactor budget", `$${formatCents(settings.refactor_budget_cents ?? DEFAULT_REFACTOR_CENTS)}`],
];

function describe({ name, profile, settings, revision_id, cases, budget, waits_for }: Agent): string[] {
  const { daily_cap_cents, experiment_share, concurrency, automation, limits } = settings;
  return columns([
    ["Agent", name],
    ["Runs on", runsOn(profile)],
    ["Evaluation", profile.evaluation],
    ...Object.entries({
      Temperature: profile.temperature,
      Proposer: profile.proposer_model,
      Judge: profile.judge_model,
      "Pass score": profile.pass_score,
    }).flatMap(([label, value]) => (value === undefined ? [] : [[label, String(value)]])),
    ["Revision", revision_id],
    ["Cases", `${cases.train} train, ${cases.holdout} holdout`],
    ["Daily cap", `$${formatCents(daily_cap_cents)}, up to ${Math.round(experiment_share * 100)}% for experiments`],
    ["Concurrency", String(concurrency)],
    ...(budget.search_calls > 0 ? [["Search", `up to ${budget.search_calls} model calls`]] : []),
    ["Automation", automation ? "on" : "off"],
    ...Object.entries(limits).map(([limit, value]) => ["Cost limit", `${limit} ${value}`]),
    ...(name === SUZUKI ? refactorRows(settings) : []),
    ...(waits_for ? [["Waiting", waits_for]] : []),
  ]);
}

const agents = serverCommand("agents")
  .description("list the agents")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listAgents);
    const rows = items.map(({ name, profile, revision_id, cases, waits_for }) => [
      name,
      runsOn(profile),
      profile.evaluation,
      revision_id,
      String(cases.train + cases.holdout),
      waits_for ?? "",
    ]);
    show(
      options,
      { items },
      columns([["NAME", "RUNS ON", "EVALUATION", "REVISION", "CASES", "WAITING"], ...rows], [4]),
    );
  });

const addAgentCommand = withChoices(
  serverCommand("add-agent")
    .description("register an agent")
    .argument("<name>")
    .requiredOption("--system <text>", "its system message, or @FILE")
    .option("--template <text>", "its prompt template, with {{input}} or {{variables}}, or @FILE")
    .option("--process", "your own program runs its tasks"),
).action(async (name, options): Promise<void> => {
  const { evaluation = options.rubric ? "model_judge" : "exact" } = options;
  const { profile: chosen, settings } = await changeOf(options);
  const given = Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== null));
  const profile = { ...given, llm: options.process ? "process" : "model", evaluation };
  const wrapper = {
    system_message: await textOption(options.system),
    prompt_template: await textOption(options.template),
  };
  const agent = await connect(options).call(addAgent, {}, { name, profile, settings, wrapper });
  show(options, agent, describe(agent));
});

const configure = withChoices(agentCommand("configure").description("show or change an agent's model and settings"))
  .addOption(choice("--llm <name>", "what it runs on", Profile.shape.llm.options))
  .addOption(choice("--model-for <documents>", "what mazda's model reads", Profile.shape.model_for.unwrap().options))
  .addOption(choice("--ask-about-payees <state>", "off: mazda sends no payee's name to her model", ["on", "off"]))
  .option("--strong-model <name>", "for suzuki's specifier, coder and architect; empty for her own")
  .option("--cheap-model <name>", "for suzuki's cleaner; empty for her own")
  .option("--cheapest-model <name>", "for suzuki's hardener and QA; empty for her own")
  .option("--refactor-budget <dollars>", "the most that one of suzuki's six-role refactors may spend", toCents)
  .action(async (options): Promise<void> => {
    const [api, address] = [connect(options), { agent: options.agent }];
    const change = await changeOf(options);
    const unchanged = JSON.stringify(change) === JSON.stringify(await changeOf({}));
    const agent = await (unchanged ? api.call(getAgent, address) : api.call(configureAgent, address, change));
    show(options, agent, describe(agent));
  });

const importCases = agentCommand("import-cases")
  .description("import labelled cases")
  .argument("<file>", "JSON Lines, JSON or CSV, up to 25 MB; one unreadable row stops it all")
  .option(
    "--input <name>",
    "the column or key that holds the input (default: input, question, prompt, text, messages, vars, or the template's variables)",
  )
  .option(
    "--expected <name>",
    "the column or key that holds the right answer (default: expected, expected_output, label, answer, target or ideal)",
  )
  .option("--dry-run", "show the cases as they are read, and store nothing")
  .action(async (file, options): Promise<void> => {
    const { readCases } = await import("./case-file.ts");
    const [api, address] = [connect(options), { agent: options.agent }];
    const { evaluation, plain } = (await api.call(getAgent, address)).profile;
    const unlabelled = ["model_judge", "reported"].includes(evaluation);
    const variables = plain ? [] : variablesOf((await api.call(getWrapper, address)).prompt_template);
    const cases: CaseImport[] = await fromTextFile(file, (text) =>
      readCases(text, { ...options, unlabelled, variables }),
    );
    if (options.dryRun) {
      const lines = cases.map((labelled) => JSON.stringify(labelled));
      return show(options, { cases }, [...lines, `Would import ${counted(cases.length, "case")}.`]);
    }
    // A request's cases are in the Worker's memory seven times over.
    for (const some of inParts(cases, 8_000_000, { count: MAX_IMPORTED_CASES }))
      await api.call(addCases, address, { cases: some });
    const { train, holdout } = (await api.call(getAgent, address)).cases;
    show(options, { imported: cases.length, train, holdout }, [
      `Imported ${counted(cases.length, "case")}. ${options.agent} has ${train} in train and ${holdout} in the holdout.`,
    ]);
  });

const deleteAgentCommand = serverCommand("delete-agent")
  .description("delete a registered agent with its revisions, cases, runs and proposals")
  .argument("<name>")
  .requiredOption("--yes", "it cannot be undone")
  .action(async (agent, options): Promise<void> => {
    const result = await connect(options).call(deleteAgent, { agent });
    const rest = result.status === "deleting" ? " Its name is free once a step of its work has ended." : "";
    show(options, result, [`Deleted ${agent}.${rest}`]);
  });

export const commands = [agents, addAgentCommand, configure, deleteAgentCommand, importCases];
