import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, InvalidArgumentError, Option } from "commander";
import { describeFleetRun, dryRunFleet } from "../../../shared/agents/mazda/operations/dry-run.ts";
import { messageOf } from "../../../shared/core/refusal.ts";
import { uploadDocument } from "../../../shared/documents/operations/uploads.ts";
import type { DryRun, FleetHealth } from "../../../shared/fleet/contracts/fleet.ts";
import { checkFleet } from "../../../shared/fleet/operations.ts";
import { getRun } from "../../../shared/loop/operations.ts";
import { type Api, ApiError } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { kindOfFolder, readDocument } from "../../files.ts";
import { booksCommand, type ModeOptions, NO_MODE, withModes } from "../../options.ts";
import { show, warn } from "../../output.ts";
import { describeDocument, exitFor } from "../documents/describe-document.ts";
import { documentWaiter, statusOf } from "../documents/upload.ts";
import { postForOcr } from "../documents/verification.ts";
import { describeDelegation, describeDryRun } from "./describe-team.ts";
import { showHealth } from "./fleet.ts";

const MAZDA = "mazda";

interface Options extends ModeOptions {
  sourceUri?: string;
  team?: string;
}

function toPath(source: string): string {
  if (/^file:/i.test(source)) {
    try {
      return fileURLToPath(source);
    } catch (error) {
      throw new InvalidArgumentError(`${messageOf(error)}.`);
    }
  }
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(source)) return source;
  throw new InvalidArgumentError("Expected a path or a file: URI. Nothing is fetched, so save the document first.");
}

const read = (file: string): Promise<Uint8Array> =>
  readDocument(file).catch((error: Error) => {
    throw new Error(`${file}: ${error.message}`);
  });

const check = (api: Api, team = MAZDA): Promise<FleetHealth> => api.call(checkFleet, {}, { team });

function unlessPruned(error: unknown): null {
  if (error instanceof ApiError && error.status === 404) return null;
  throw error;
}

async function dryRun(api: Api, options: Options): Promise<void> {
  const { sourceUri: file } = options;
  const plan: DryRun =
    file === undefined
      ? await api.call(describeFleetRun)
      : await postForOcr(api, dryRunFleet, await read(file), { kind: kindOfFolder(file) });
  show(options, plan, describeDryRun(plan));
  if (plan.problems.length > 0) process.exitCode = EXIT.failed;
}

async function live(api: Api, file: string, options: Options): Promise<void> {
  const bytes = await read(file);
  // Or else the rules might post it, and it would pass for the fleet's work.
  const health = await check(api);
  if (health.status !== "ready") {
    warn(`${file} was not sent.`);
    return showHealth(options, health);
  }
  const query = { name: basename(file), kind: kindOfFolder(file) };
  const sent = await api.upload(uploadDocument, query, bytes);
  const document = await documentWaiter(api)(sent.body.id);
  const repeated = sent.status === 200;
  const status = statusOf(document);
  const { run_id, kind } = document;
  const isPurchase = kind === "receipt" || kind === "invoice";
  const wasRun = run_id !== null && isPurchase && status !== "waiting";
  const run = wasRun ? await api.call(getRun, { id: run_id }).catch(unlessPruned) : null;
  const unread =
    status === "waiting"
      ? "It is stored, and will be read when the cause is gone."
      : "It did not go to the fleet, which reads only receipts and invoices.";
  const absence = wasRun ? "The trace of its reading was pruned." : unread;
  show(options, { repeated, document, run }, [
    ...(repeated ? ["These bytes were sent before, and were not read again. This is what became of them.", ""] : []),
    ...(run ? describeDelegation(run) : [absence]),
    "",
    ...describeDocument(document),
  ]);
  process.exitCode = exitFor([status]);
}

export const team = withModes(booksCommand("team"), {
  checkReady: "recompile and compare each agent, and probe the executor",
  dryRun: "show what would be sent to whom; no model is called",
  live: "send the document through the fleet and into the books",
})
  .description("check that the fleet is ready, show what it would be sent, or send it a document")
  .option("--source-uri <path>", "the document, as a path or a file: URI", toPath)
  .addOption(
    new Option("--team <name>", "the leader of the team to check (default: mazda)").conflicts(["dryRun", "live"]),
  )
  .action(async (options: Options, command: Command): Promise<void> => {
    if (options.checkReady) return showHealth(options, await check(connect(options), options.team));
    if (options.dryRun) return dryRun(connect(options), options);
    if (!options.live) command.error(NO_MODE);
    if (options.sourceUri === undefined) command.error("error: --live needs a document: give --source-uri");
    return live(connect(options), options.sourceUri, options);
  });
