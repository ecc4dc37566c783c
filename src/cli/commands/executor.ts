import { join } from "node:path";
import { Command } from "commander";
import { faultOfApiAddress } from "../../executor/config.ts";
import { DEFAULT_DATA } from "../data-folder.ts";
import { mazdaVariables } from "../environment.ts";
import { parser, portOption } from "../options.ts";
import { say } from "../output.ts";
import { runUntilStopped } from "../stop.ts";

// To Node, an empty host means every address.
const filled = (expected: string): ((text: string) => string) => parser((text) => text || null, expected);

export const executor = new Command("executor")
  .description("run only the executor (OCR and the Claude Agent SDK), for Workers that are deployed elsewhere")
  .addOption(portOption(8788))
  .option("--host <address>", "listen on this address instead", filled("an address"), "127.0.0.1")
  .option("--data <dir>", "where finished runs are kept", filled("a folder"), join(DEFAULT_DATA, "executor"))
  .action(async (options: { port: number; host: string; data: string }): Promise<void> => {
    const variables = mazdaVariables();
    const token = variables.MAZDA_EXECUTOR_TOKEN;
    if (!token) throw new Error("Set MAZDA_EXECUTOR_TOKEN to the secret that the Workers will send.");
    const fault = faultOfApiAddress(variables);
    if (fault) throw new Error(fault);
    const starting = import("../../executor/server.ts").then(({ startExecutor }) =>
      startExecutor({ ...options, token, variables }),
    );
    const { url } = await runUntilStopped(starting);
    say(`The executor is listening on ${url}`);
  });
