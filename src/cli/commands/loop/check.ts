import { messageOf } from "../../../shared/core/refusal.ts";
import { counted, scoreText } from "../../../shared/core/wording.ts";
import type { Check, Regression } from "../../../shared/loop/contracts/regression.ts";
import { getCheck, listRegressions, startCheck, startRegression } from "../../../shared/loop/operations.ts";
import { listJobs } from "../../../shared/work/operations.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { agentCommand, numberUpTo, toScore } from "../../options.ts";
import { columns, section, show } from "../../output.ts";

export const latestRegression = async (api: Api, agent: string): Promise<Regression | undefined> =>
  (await api.call(listRegressions, { agent, limit: "1" })).items[0];

/** Gives a run that began after it was asked for. Throws once the run has waited for a service for so long. */
async function rerun<Report extends Pick<Check, "id" | "started_at">>(
  api: Api,
  start: () => Promise<{ job_id: string; asked_at: string }>,
  read: () => Promise<Report | null | undefined>,
  patienceSeconds = Infinity,
): Promise<Report> {
  const before = await read();
  const { job_id, asked_at } = await start();
  let advancing = Date.now();
  const report = await api.until<Report>(async (idle) => {
    const job = (await api.list(listJobs)).find(({ id }) => id === job_id);
    const latest = await read();
    if (latest && latest.id !== before?.id) return latest;
    if (!job) throw new Error("The run ended with no case scored.");
    if (job.reason === null) advancing = Date.now();
    // A job that waits for configuration is not pending, and says why.
    else if (idle || Date.now() - advancing > patienceSeconds * 1_000) {
      throw new Error(`The run did not finish. ${job.reason}`);
    }
    return null;
  });
  return report.started_at < asked_at ? rerun(api, start, read, patienceSeconds) : report;
}

export const runRegression = (api: Api, agent: string): Promise<Regression> =>
  rerun(
    api,
    () => api.call(startRegression, { agent }),
    () => latestRegression(api, agent),
  );

const OUTCOMES = { passed: EXIT.done, below: EXIT.failed, unknown: EXIT.unknown };
/** A mean of tenths may fall a hair short of the tenth that it equals. */
const ROUNDING = 1e-9;

/** A case with no score could have had any, so it decides unless both the best and the worst give one answer. */
function outcomeOf({ scores }: Check, least: number): keyof typeof OUTCOMES {
  if (scores.mean === null) return "unknown";
  const { mean, scored, unscored } = scores;
  const reaches = (assumed: number): boolean =>
    (mean * scored + assumed * unscored) / (scored + unscored) >= least - ROUNDING;
  if (reaches(0)) return "passed";
  return reaches(1) ? "unknown" : "below";
}

function describe({ revision_id, scores, cases_left_out }: Check, least: number, outcome: string): string[] {
  if (scores.mean === null) return ["Could not tell: no case could be scored."];
  const { mean, scored, unscored, lowest } = scores;
  const head = { passed: "Passed", below: "Too low" }[outcome] ?? "Could not tell";
  return [
    `${head}: ${revision_id} scores ${scoreText(mean)} on ${counted(scored, "case")}, and must score ${least}.`,
    ...(unscored > 0 ? [`Cases that could not be scored: ${unscored}.`] : []),
    ...(cases_left_out > 0 ? [`Cases left out, as older or as timing out: ${cases_left_out}.`] : []),
    ...section("Lowest:", columns(lowest.map(({ case_id, score }) => [case_id, scoreText(score)]))),
  ];
}

const check = agentCommand("check")
  .description("for CI: run the cases on the active wrapper, and fail below a score")
  .requiredOption("--min-score <score>", "the least mean score", toScore)
  .option("--patience <seconds>", "how long to wait out an outage", numberUpTo(86_400, "seconds, up to a day"), 60)
  .action(async (options): Promise<void> => {
    const { agent, minScore: min_score, patience } = options;
    // Until it is known to be something else, so that a check which is stopped never passes.
    process.exitCode = EXIT.unknown;
    try {
      const api = connect(options);
      const read = async (): Promise<Check | null> => (await api.call(getCheck, { agent })).report;
      const report = await rerun(api, () => api.call(startCheck, { agent }), read, patience);
      const outcome = outcomeOf(report, min_score);
      const score = report.scores.mean;
      show(options, { outcome, score, min_score, report }, describe(report, min_score, outcome));
      process.exitCode = OUTCOMES[outcome];
    } catch (error) {
      const reason = messageOf(error);
      show(options, { outcome: "unknown", score: null, min_score, reason }, [`Could not tell: ${reason}`]);
    }
  });

export const commands = [check];
