import { counted } from "../../../shared/core/wording.ts";
import { getSpend } from "../../../shared/models/operations.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { columns, dollars, show } from "../../output.ts";

const ESTIMATED = "These costs are an estimate: MAZDA_MODEL_PRICES has no price for this model.";

export const spend = agentCommand("spend")
  .description("show what an agent's model calls cost in a day")
  .option("--day <date>", "a UTC day, as YYYY-MM-DD (default: today)")
  .action(async (options: AgentOptions & { day?: string }): Promise<void> => {
    const day = await connect(options).call(getSpend, { agent: options.agent, day: options.day });
    const rows = [
      ["Live", dollars(day.live_microdollars), ""],
      ["Experiments", dollars(day.experiment_microdollars), `of ${dollars(day.experiment_cap_microdollars)}`],
      ["Reserved", dollars(day.reserved_microdollars), ""],
      ["Total", dollars(day.total_microdollars), `of ${dollars(day.cap_microdollars)}`],
    ];
    show(options, day, [
      `${day.day}: ${counted(day.calls, "call")}. ${day.model ? `The model is ${day.model}.` : "No model is configured."}`,
      ...columns(rows, [1]),
      ...(day.estimated ? [ESTIMATED] : []),
    ]);
  });
