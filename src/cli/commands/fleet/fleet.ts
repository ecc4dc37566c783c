import { Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { counted } from "../../../shared/core/wording.ts";
import type { AgentHealth, FleetHealth } from "../../../shared/fleet/contracts/fleet.ts";
import { getFleet, pushFleet, setUpFleet } from "../../../shared/fleet/operations.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { columns, section, show } from "../../output.ts";

const VERDICTS: Record<FleetHealth["status"], string> = {
  ready: "The fleet is ready.",
  not_ready: "The fleet is not ready.",
  not_set_up: "There is no fleet.",
};
const LINES_SHOWN = 6;

/** The lines that only one side has. The dashboard shows them in place. */
function differenceLines({ name, fault }: AgentHealth): string[] {
  const only = (sign: string, text: string | null, other: string | null): string[] => {
    const shared = new Set(other?.split("\n"));
    const lines = (text?.split("\n") ?? []).filter((line) => !shared.has(line));
    const more = lines.length > LINES_SHOWN ? [`  and ${lines.length - LINES_SHOWN} more`] : [];
    return [...lines.slice(0, LINES_SHOWN).map((line) => `${sign} ${line}`), ...more];
  };
  return (fault?.differences ?? []).flatMap(({ part, expected, found }) =>
    section(`${name}, ${part} (- the revision, + Letta):`, [
      ...only("-", expected, found),
      ...only("+", found, expected),
    ]),
  );
}

function describeHealth({ status, agents, throwaways, last_check, problems, notes }: FleetHealth): string[] {
  const rows = agents.map((agent) => [
    agent.name,
    agent.status.replace("_", " "),
    agent.revision_id,
    `${agent.projections ?? "-"} of ${agent.expected_projections}`,
    `${agent.letta_id ?? ""}${agent.adopted ? " (adopted)" : ""}`,
  ]);
  return [
    VERDICTS[status],
    ...(rows.length > 0 ? ["", ...columns([["Agent", "Status", "Revision", "Projections", "In Letta"], ...rows])] : []),
    ...agents.flatMap(differenceLines),
    ...section("To mend:", problems),
    ...section("Notes:", [
      ...notes,
      ...(throwaways > 0 ? [`${counted(throwaways, "throw-away agent")} will be deleted once idle.`] : []),
      ...(rows.length > 0 ? [last_check ? `Last checked at ${last_check.at}.` : "It has not been checked yet."] : []),
    ]),
  ];
}

type Adoptions = Record<string, string>;

function addAdoption(text: string, earlier: Adoptions = {}): Adoptions {
  const [name, id, ...rest] = text.split("=").map((part) => part.trim());
  if (!name || !id || rest.length > 0) throw new InvalidArgumentError("Expected NAME=ID, such as mazda=agent-1234.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is named twice.`);
  return { ...earlier, [name]: id };
}

export function showHealth(options: ServerOptions, health: FleetHealth): void {
  show(options, health, describeHealth(health));
  if (health.status !== "ready") process.exitCode = EXIT.failed;
}

const setup = serverCommand("setup")
  .description("make the fleet's agents in Letta, and send receipts and hunts to them; safe to repeat")
  .option("--adopt <name=id>", "use an existing Letta agent as this one; repeatable", addAdoption)
  .option("--release <names...>", "leave these adopted agents alone, and make new ones")
  .option("--team <name>", "only the team that this agent leads: mazda or suzuki")
  .option("--without-sdk", "go on although receipts will wait until the Claude Agent SDK is ready")
  .action(async (options): Promise<void> => {
    const { adopt, release, team } = options;
    const api = connect(options);
    const { agents } = await api.call(setUpFleet, {}, { adopt, release, team, if_ready: !options.withoutSdk });
    // Setup ends with a check. Receipts now go to the fleet, and wait for whatever that found.
    const { problems } = await api.call(getFleet);
    const notes = agents.flatMap(({ note }) => note ?? []).filter((note) => !problems.includes(note));
    show(options, { agents, problems }, [
      ...columns(agents.map(({ name, outcome, revision_id, letta_id }) => [name, outcome, revision_id, letta_id])),
      ...section("Notes:", notes),
      "",
      problems.length > 0 ? "The fleet is set up, and is not ready." : "The fleet is ready.",
      ...section("To mend:", problems),
    ]);
    if (agents.some(({ outcome }) => outcome === "missing")) process.exitCode = EXIT.failed;
  });

const status = serverCommand("status")
  .description("show the fleet's health as last recorded")
  .action(async (options): Promise<void> => {
    const health = await connect(options).call(getFleet);
    show(options, health, describeHealth(health));
  });

const push = serverCommand("push")
  .description("write the active revision to Letta again, which repairs drift")
  .argument("[agent]", "one agent (default: all)")
  .action(async (agent, options): Promise<void> => {
    showHealth(options, await connect(options).call(pushFleet, {}, { agent }));
  });

const fleet = new Command("fleet").description("set up and mend the agents in Letta");
for (const command of [setup, status, push]) fleet.addCommand(command.exitOverride());

export const commands = [fleet];
