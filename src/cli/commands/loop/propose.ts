import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Input } from "../../../shared/core/operation.ts";
import { addProposal, getProposal } from "../../../shared/loop/operations.ts";
import { POLL_MS } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { show } from "../../output.ts";
import { fromTextFile, textOption } from "../../text-file.ts";
import { describeProposal } from "./describe-proposal.ts";

type Options = AgentOptions & { reason: string; append?: string; note?: string[]; commands?: string; wait: boolean };

async function commandsOf({ append, note = [], commands }: Options): Promise<Input<typeof addProposal>["commands"]> {
  const filed = commands === undefined ? [] : await fromTextFile(commands, JSON.parse);
  return [
    ...(append ? [{ type: "prompt_patch", target: "system_message", append: await textOption(append) }] : []),
    ...note.map((text) => ({ type: "memory_note", text })),
    ...[filed?.commands ?? filed].flat(),
  ];
}

export const propose = agentCommand("propose")
  .description("propose an edit to the wrapper, and test it like any other")
  .requiredOption("--reason <text>", "why it should help")
  .option("--append <text>", "text to add to the system message, or @FILE")
  .option("--note <text...>", "memory notes to add")
  .option("--commands <file>", "a JSON list of commands")
  .option("--no-wait", "do not wait for the experiment")
  .action(async (options: Options, command: Command): Promise<void> => {
    const commands = await commandsOf(options);
    if (commands.length === 0) command.error("Give the edit with --append, --note or --commands.");
    const api = connect(options);
    const { id } = await api.call(addProposal, { agent: options.agent }, { reason: options.reason, commands });
    for (;;) {
      // Asked first, so that "nothing pending" means that what is read next is final.
      const idle = !options.wait || (await api.pending()) === 0;
      const proposal = await api.call(getProposal, { id });
      if (idle || proposal.status !== "testing") {
        if (proposal.status !== "rejected") process.exitCode = EXIT.waiting;
        return show(options, proposal, describeProposal(proposal));
      }
      await sleep(POLL_MS);
    }
  });
