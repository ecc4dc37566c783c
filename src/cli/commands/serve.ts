import { resolve } from "node:path";
import { Command } from "commander";
import { createApi } from "../api.ts";
import { mazdaVariables } from "../environment.ts";
import { dataOption, portOption } from "../options.ts";
import { say } from "../output.ts";
import { runUntilStopped } from "../stop.ts";
import { signInLink } from "./tokens.ts";

export const serve = new Command("serve")
  .description("run the server on this machine, with its state on disk")
  .addOption(portOption(8787))
  .addOption(dataOption())
  .action(async (options: { port: number; data: string }): Promise<void> => {
    const data = resolve(options.data);
    const variables = mazdaVariables();
    const starting = import("../server.ts").then(({ startServer }) => startServer(data, options.port, variables));
    const { url, token } = await runUntilStopped(starting);
    say(
      `Mazda is listening on ${url}`,
      `Open:  ${await signInLink(createApi({ url, token }))}`,
      `Data:  ${data}`,
      `Token: ${variables.MAZDA_TOKEN ? "the value of MAZDA_TOKEN" : token}`,
    );
  });
