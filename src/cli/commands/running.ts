import { join, resolve } from "node:path";
import { Command, Option } from "@commander-js/extra-typings";
import { faultOfApiAddress } from "../../executor/config.ts";
import { counted } from "../../shared/core/wording.ts";
import { callMcp } from "../../shared/mcp/operations.ts";
import type { Answer } from "../../shared/mcp/tools.ts";
import { getSpend } from "../../shared/models/operations.ts";
import { createApi } from "../api.ts";
import { connect, withThrowAway } from "../connect.ts";
import { DEFAULT_DATA } from "../data-folder.ts";
import type { Finding } from "../doctor/finding.ts";
import { mazdaVariables } from "../environment.ts";
import { EXIT } from "../exit.ts";
import {
  agentCommand,
  booksCommand,
  dataOption,
  jsonOption,
  parser,
  portOption,
  type ServerOptions,
  serverCommand,
} from "../options.ts";
import { columns, dollars, say, show } from "../output.ts";
import { INSTALLED, ROOT } from "../package.ts";
import { runUntilStopped } from "../stop.ts";
import { signInLink } from "./tokens.ts";

const serve = new Command("serve")
  .description("run the server on this machine, with its state on disk")
  .addOption(portOption(8787))
  .addOption(dataOption())
  .action(async (options): Promise<void> => {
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

const GUIDE = "docs/guide/first-month.md";

const demo = new Command("demo")
  .description("keep an invented quarter's books and learn from it, in throw-away books")
  .addOption(jsonOption())
  .action(async (options): Promise<void> => {
    const { runDemo } = await import("../demo/run.ts");
    const measured = await withThrowAway((api) => runDemo(api, options.json ? () => {} : say));
    const [serve, guide] = INSTALLED ? ["mazda serve", join(ROOT, GUIDE)] : ["npm start", GUIDE];
    show(options, measured, ["", `Try it yourself: \`${serve}\`, then see ${guide}.`]);
  });

const rowsOf = ({ status, check, detail, advice }: Finding): string[][] => [
  [status, check, detail],
  ...(advice ? [["", "", advice]] : []),
];

const doctor = serverCommand("doctor")
  .description("check the set-up and say what to do; it changes nothing")
  .addOption(portOption(8787))
  .addHelpText("after", "\nServices are checked with this shell's variables, not a deployed server's secrets.")
  .action(async (options): Promise<void> => {
    const [{ checkMachine }, { checkSetUp }] = await Promise.all([
      import("../doctor/machine.ts"),
      import("../doctor/run.ts"),
    ]);
    const items = (await Promise.all([checkMachine(), checkSetUp(options)])).flat();
    const total = (status: Finding["status"]): number => items.filter((item) => item.status === status).length;
    const [problems, warnings] = [total("problem"), total("warning")];
    const summary = `${counted(problems, "problem")}, ${counted(warnings, "warning")}.`;
    show(options, { problems, warnings, items }, [...columns(items.flatMap(rowsOf)), "", summary]);
    // A service that never answered would keep the process waiting.
    process.stdout.write("", () => process.exit(problems > 0 ? EXIT.failed : EXIT.done));
  });

const deploy = new Command("deploy")
  .description("create the resources on Cloudflare, migrate, and deploy the Workers with the MAZDA_* variables")
  // `npm run deploy --dry-run`, typed without the `--`, gives the flag to npm, which passes on only this variable.
  .addOption(
    new Option("--dry-run", "print the plan and bundle each Worker, with no account").env("npm_config_dry_run"),
  )
  .option("--replace <name...>", "take this hostname, or this Worker's name, from what has it now")
  .action(async (options): Promise<void> => {
    const { deployAll } = await import("../deploy/run.ts");
    await deployAll(mazdaVariables(), options);
  });

// To Node, an empty host means every address.
const filled = (expected: string): ((text: string) => string) => parser((text) => text || null, expected);

const executor = new Command("executor")
  .description("run only the executor (OCR and the Claude Agent SDK), for Workers that are deployed elsewhere")
  .addOption(portOption(8788))
  .option("--host <address>", "listen on this address instead", filled("an address"), "127.0.0.1")
  .option("--data <dir>", "where finished runs are kept", filled("a folder"), join(DEFAULT_DATA, "executor"))
  .addHelpText(
    "after",
    `
Every route is a POST, with MAZDA_EXECUTOR_TOKEN as its bearer token.

  /ocr         The body is a picture or a scan, up to 25 MB. Gives {source, engine,
               lines: [{text, page, box, confidence}]}; a box is in fractions of the
               page. After a 202, send the same bytes again.
  /ocr/engine  Says which engine reads pictures.
  /pages/N     The same body. Gives page N as a JPEG.
  /probe       Gives {sdk: {ready, reason}}, without calling the model.
  /claude_sdk  Takes {task}, and optionally context, working_dir (inside
               MAZDA_SDK_DIRS), files (up to 20 of {name, base64}), model and
               max_cost_microdollars. Gives {status, output, usage}. A run can pass
               its cost limit by one model call. With an Idempotency-Key it may have
               tools, each {name, description, input_schema}, and answers in steps.
               A finished run is replayed for its key for seven days.
  /steps       Takes {key, step, results: [{call_id, content, is_error}]}. Gives that
               step, whose status is tool_calls, ended or outage; 202 while it runs.

401 is a wrong token, 403 a folder or model that is not allowed, and 409 a key that
was used for another task. 422 is a bad body or, with usage, a run that met a limit.
After 429 or 503, wait for Retry-After. A 503 without it says what to install or set.`,
  )
  .action(async (options): Promise<void> => {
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

/** Finds the server at each call, so that it may start or restart after the MCP client has. */
async function forward(options: ServerOptions, name: string, input: unknown): Promise<Answer> {
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
  const { result, error } = await connect(options).call(callMcp, {}, message);
  return result?.structuredContent ?? { error: error?.message ?? "The server gave no result." };
}

const mcp = booksCommand("mcp")
  .description("offer the finance verifiers to an MCP client over stdio")
  .action(async (options): Promise<void> => {
    const { createFinanceServer } = await import("../../shared/mcp/server.ts");
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    await createFinanceServer(({ name }, input) => forward(options, name, input)).connect(new StdioServerTransport());
  });

const ESTIMATED = "These costs are an estimate: MAZDA_MODEL_PRICES has no price for this model.";

const spend = agentCommand("spend")
  .description("show what an agent's model calls cost in a day")
  .option("--day <date>", "a UTC day, as YYYY-MM-DD (default: today)")
  .action(async (options): Promise<void> => {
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

export const commands = [serve, demo, doctor, deploy, executor, mcp, spend];
