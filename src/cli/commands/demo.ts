import { Command } from "commander";
import { withThrowAway } from "../connect.ts";
import { jsonOption } from "../options.ts";
import { say, show } from "../output.ts";

export const demo = new Command("demo")
  .description("run the whole job on invented documents, in throw-away books")
  .addOption(jsonOption())
  .action(async (options: { json?: boolean }): Promise<void> => {
    const { runDemo } = await import("../demo/run.ts");
    const measured = await withThrowAway((api) => runDemo(api, options.json ? () => {} : say));
    show(options, measured, ["", "Try it yourself: `npm start`, then see examples/README.md."]);
  });
