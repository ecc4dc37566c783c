import { setTimeout as sleep } from "node:timers/promises";
import type { Regression } from "../../../shared/loop/contracts/regression.ts";
import { listPostedRuns, listRegressions, startRegression } from "../../../shared/loop/operations.ts";
import { listJobs } from "../../../shared/work/operations/notices.ts";
import { type Api, POLL_MS } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { columns, section, show } from "../../output.ts";

const latest = async (api: Api, agent: string): Promise<Regression | undefined> =>
  (await api.call(listRegressions, { agent, limit: "1" })).items[0];

async function runRegression(api: Api, agent: string): Promise<Regression> {
  const before = await latest(api, agent);
  const { job_id } = await api.call(startRegression, { agent });
  for (;;) {
    // A job that waits for configuration is not pending, so idleness is read first and the job says why.
    const idle = (await api.pending()) === 0;
    const report = await latest(api, agent);
    if (report && report.id !== before?.id) return report;
    if (idle) {
      const job = (await api.list(listJobs)).find(({ id }) => id === job_id);
      if (job?.reason !== null) throw new Error(`The regression run did not finish. ${job?.reason ?? ""}`);
    }
    await sleep(POLL_MS);
  }
}

export const regression = agentCommand("regression")
  .description("rerun the stored cases on the active wrapper, and compare with its previous run")
  .option("--last", "show the latest report, and start no run")
  .action(async (options: AgentOptions & { last?: boolean }): Promise<void> => {
    const report = await (options.last ? latest : runRegression)(connect(options), options.agent);
    if (!report) throw new Error(`No regression run of ${options.agent} has finished yet.`);
    const lost = report.lost_cases.map(({ case_id, critical, run_id }) => [
      case_id,
      run_id,
      critical ? "critical" : "",
    ]);
    show(options, report, [report.summary, ...section("Lost cases:", columns(lost))]);
    if (report.outcome === "worse") process.exitCode = EXIT.waiting;
  });

export const posted = agentCommand("posted")
  .description("list what a revision posted with no review")
  .argument("<revision>", "one from `mazda revisions`")
  .action(async (revision: string, options: AgentOptions): Promise<void> => {
    const items = await connect(options).list(listPostedRuns, { agent: options.agent, id: revision });
    const rows = items.map(({ subject, name, started_at, corrected }) => [
      subject,
      name ?? "-",
      started_at,
      corrected ? "yes" : "no",
    ]);
    const table = columns([["SUBJECT", "NAME", "RUN AT", "CHECKED SINCE"], ...rows]);
    show(options, { items }, rows.length > 0 ? table : [`${revision} posted nothing.`]);
  });
