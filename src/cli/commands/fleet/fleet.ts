import { Command, InvalidArgumentError } from "commander";
import type { FleetHealth } from "../../../shared/fleet/contracts/fleet.ts";
import { getFleet, pushFleet, setUpFleet } from "../../../shared/fleet/operations.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { columns, section, show } from "../../output.ts";
import { describeHealth } from "./describe-fleet.ts";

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
  .action(async (options: ServerOptions & { adopt?: Adoptions; release?: string[]; team?: string }): Promise<void> => {
    const { adopt, release, team } = options;
    const api = connect(options);
    const { agents } = await api.call(setUpFleet, {}, { adopt, release, team });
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
  .action(async (options: ServerOptions): Promise<void> => {
    const health = await connect(options).call(getFleet);
    show(options, health, describeHealth(health));
  });

const push = serverCommand("push")
  .description("write the active revision to Letta again, which repairs drift")
  .argument("[agent]", "one agent (default: all)")
  .action(async (agent: string | undefined, options: ServerOptions): Promise<void> => {
    showHealth(options, await connect(options).call(pushFleet, {}, { agent }));
  });

export const fleet = new Command("fleet").description("set up and mend the agents in Letta");
for (const command of [setup, status, push]) fleet.addCommand(command.exitOverride());
