import { clip, counted } from "../../../shared/core/wording.ts";
import { textOf } from "../../../shared/loop/evaluators/json.ts";
import { deleteCases, listCases } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { agentCommand } from "../../options.ts";
import { columns, show, showList } from "../../output.ts";

const brief = (value: unknown): string => clip(textOf(value), 40);

const cases = agentCommand("cases")
  .description("list an agent's cases")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listCases, { agent: options.agent });
    const rows = items.map(({ id, split, input, expected }) => [id, split, brief(input), brief(expected)]);
    showList(options, items, columns([["ID", "SPLIT", "INPUT", "EXPECTED"], ...rows]), "There are no cases.");
  });

const deleteCasesCommand = agentCommand("delete-cases")
  .description("delete cases; proposals that are testing or inconclusive are superseded")
  .argument("<ids...>", "from `mazda cases`")
  .option("--retire-holdout", "if an edit lost one, move the other holdout cases that it was tried on to train")
  .action(async (ids, options): Promise<void> => {
    const { agent, retireHoldout: retire_holdout } = options;
    const result = await connect(options).call(deleteCases, { agent }, { ids, retire_holdout });
    const moved = result.retired > 0 ? ` Moved ${result.retired} from the holdout to train.` : "";
    show(options, result, [`Deleted ${counted(result.deleted, "case")}.${moved}`]);
  });

export const commands = [cases, deleteCasesCommand];
