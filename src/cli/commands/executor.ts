import { Command } from "commander";
import { mazdaVariables } from "../environment.ts";
import { portOption } from "../options.ts";
import { say } from "../output.ts";
import { runUntilStopped } from "../stop.ts";

export const executor = new Command("executor")
  .description("run only the executor (OCR), for Workers that are deployed elsewhere")
  .addOption(portOption(8788))
  .action(async ({ port }: { port: number }): Promise<void> => {
    const token = mazdaVariables().MAZDA_EXECUTOR_TOKEN;
    if (!token) throw new Error("Set MAZDA_EXECUTOR_TOKEN to the secret that the Workers will send.");
    const starting = import("../../executor/server.ts").then(({ startExecutor }) => startExecutor({ port, token }));
    const { url } = await runUntilStopped(starting);
    say(`The executor is listening on ${url}`);
  });
