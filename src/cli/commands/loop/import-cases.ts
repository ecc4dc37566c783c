import { counted } from "../../../shared/core/wording.ts";
import { type CaseImport, MAX_IMPORTED_CASES } from "../../../shared/loop/contracts/case.ts";
import { addCases, getAgent } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { show } from "../../output.ts";
import { fromTextFile } from "../../text-file.ts";

type Options = AgentOptions & { input?: string; expected?: string; dryRun?: boolean };

export const importCases = agentCommand("import-cases")
  .description("import labelled cases")
  .argument("<file>", "JSON Lines, JSON or CSV")
  .option("--input <name>", "the column or key that holds the input")
  .option("--expected <name>", "the column or key that holds the right answer")
  .option("--dry-run", "show the cases as they are read, and store nothing")
  .action(async (file: string, options: Options): Promise<void> => {
    const { readCases } = await import("./case-file.ts");
    const [api, address] = [connect(options), { agent: options.agent }];
    const unlabelled = (await api.call(getAgent, address)).profile.evaluation === "model_judge";
    const cases: CaseImport[] = await fromTextFile(file, (text) => readCases(text, { ...options, unlabelled }));
    if (options.dryRun) {
      const lines = cases.map((labelled) => JSON.stringify(labelled));
      return show(options, { cases }, [...lines, `Would import ${counted(cases.length, "case")}.`]);
    }
    for (let start = 0; start < cases.length; start += MAX_IMPORTED_CASES) {
      await api.call(addCases, address, { cases: cases.slice(start, start + MAX_IMPORTED_CASES) });
    }
    const { train, holdout } = (await api.call(getAgent, address)).cases;
    show(options, { imported: cases.length, train, holdout }, [
      `Imported ${counted(cases.length, "case")}. ${options.agent} has ${train} in train and ${holdout} in the holdout.`,
    ]);
  });
