import { join } from "node:path";
import { Command } from "commander";
import { withThrowAway } from "../connect.ts";
import { jsonOption } from "../options.ts";
import { say, show } from "../output.ts";
import { INSTALLED, ROOT } from "../package.ts";

const GUIDE = "examples/README.md";

export const demo = new Command("demo")
  .description("run the whole job on invented documents, in throw-away books")
  .addOption(jsonOption())
  .action(async (options: { json?: boolean }): Promise<void> => {
    const { runDemo } = await import("../demo/run.ts");
    const measured = await withThrowAway((api) => runDemo(api, options.json ? () => {} : say));
    const [serve, guide] = INSTALLED ? ["mazda serve", join(ROOT, GUIDE)] : ["npm start", GUIDE];
    show(options, measured, ["", `Try it yourself: \`${serve}\`, then see ${guide}.`]);
  });
