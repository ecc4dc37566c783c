import { Command, Option } from "commander";
import type { DeployOptions } from "../deploy/run.ts";
import { mazdaVariables } from "../environment.ts";

export const deploy = new Command("deploy")
  .description("create the resources on Cloudflare, migrate, and deploy the Workers with the MAZDA_* variables")
  // `npm run deploy --dry-run`, typed without the `--`, gives the flag to npm, which passes on only this variable.
  .addOption(
    new Option("--dry-run", "print the plan and bundle each Worker, with no account").env("npm_config_dry_run"),
  )
  .option("--replace <name...>", "take this hostname, or this Worker's name, from what has it now")
  .action(async (options: DeployOptions): Promise<void> => {
    const { deployAll } = await import("../deploy/run.ts");
    await deployAll(mazdaVariables(), options);
  });
