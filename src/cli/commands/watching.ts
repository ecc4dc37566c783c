import { Option } from "@commander-js/extra-typings";
import { getRunReview, listReviews } from "../../shared/agents/trainer/operations.ts";
import { counted } from "../../shared/core/wording.ts";
import { ReviewVerdict } from "../../shared/loop/contracts/reviews.ts";
import { listAgents, listPostedRuns } from "../../shared/loop/operations.ts";
import type { Failure } from "../../shared/work/contracts/failures.ts";
import type { Notice } from "../../shared/work/contracts/notices.ts";
import { MIN_RETENTION_DAYS, type RetentionPolicy } from "../../shared/work/contracts/retention.ts";
import {
  dismissNotice,
  getRetention,
  listFailures,
  listJobs,
  listNotices,
  putRetention,
  retryFailure,
  retryJob,
  testNotice,
} from "../../shared/work/operations.ts";
import { type Api, ApiError } from "../api.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { agentCommand, parser, type ServerOptions, serverCommand } from "../options.ts";
import { columns, indent, section, show, showList } from "../output.ts";
import { latestRegression, runRegression } from "./loop/check.ts";

const describeNotice = ({ id, title, detail, raised_at, closed_at, delivery }: Notice): string[] => [
  title,
  ...indent([
    ...detail.split("\n"),
    `${id}, raised ${raised_at}${closed_at ? `, closed ${closed_at}` : ""}`,
    ...(delivery.reason && delivery.status !== "not_configured" ? [`Not sent: ${delivery.reason}`] : []),
  ]),
  "",
];

async function sendTrial(api: Api, options: ServerOptions): Promise<void> {
  const { id } = await api.call(testNotice);
  await api.idle();
  const { delivery } = await api.call(dismissNotice, { id });
  if (delivery.status !== "sent") throw new Error(delivery.reason ?? "The receiver has not answered.");
  show(options, delivery, ["The receiver took the test notice."]);
}

const notices = serverCommand("notices")
  .description("list what needs a person")
  .option("--all", "closed notices too")
  .option("--dismiss <id>", "close one")
  .option("--test", "send a test notice to MAZDA_NOTIFY_URL")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    if (options.test) return sendTrial(api, options);
    if (options.dismiss) {
      const notice = await api.call(dismissNotice, { id: options.dismiss });
      return show(options, notice, [`Dismissed: ${notice.title}`]);
    }
    const items = await api.list(listNotices, { status: options.all ? "all" : "open" });
    const { status, reason } = items[0]?.delivery ?? {};
    const lines = [...items.flatMap(describeNotice), ...(status === "not_configured" && reason ? [reason] : [])];
    showList(options, items, lines, "There are no notices.");
    if (items.some(({ kind, closed_at }) => kind !== "digest" && !closed_at)) process.exitCode = EXIT.waiting;
  });

const jobs = serverCommand("jobs")
  .description("list the background jobs that wait, run or gave up")
  .option("--retry <id>", "run one again now")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    if (options.retry) {
      return show(options, await api.call(retryJob, { id: options.retry }), [`Queued ${options.retry}.`]);
    }
    const items = await api.list(listJobs);
    const rows = items.map(({ id, status, reason }) => [id, status, reason ?? ""]);
    showList(options, items, columns([["JOB", "STATUS", "REASON"], ...rows]), "There are no jobs.");
  });

const status = serverCommand("status")
  .description("show how much work is under way, and what the agents and their jobs wait for")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const [pending, agents, all] = await Promise.all([api.pending(), api.list(listAgents), api.list(listJobs)]);
    const waiting = [
      ...agents.flatMap(({ name, waits_for }) => (waits_for ? { name, reason: waits_for } : [])),
      ...all.flatMap(({ id, status, reason }) => (status !== "running" && reason ? { name: id, reason } : [])),
    ];
    const rows = waiting.map(({ name, reason }) => [name, reason]);
    show(options, { pending, waiting }, [`Queued or running: ${pending}.`, ...section("Waiting", columns(rows))]);
  });

const toVerdict = parser(
  (text) => ReviewVerdict.safeParse(text.toUpperCase()).data ?? null,
  `one of ${ReviewVerdict.options.join(", ")}`,
);

const trainer = serverCommand("trainer")
  .description("list the Trainer's reviews, or print its report on one run")
  .argument("[run]", "a run's id, or a document's")
  .addOption(new Option("--verdict <verdict>", `only ${ReviewVerdict.options.join(", ")}`).argParser(toVerdict))
  .option("--agent <name>", "only this agent's runs")
  .option("--limit <count>", "how many of the newest, up to 1000", "50")
  .action(async (run, options): Promise<void> => {
    if (run !== undefined) {
      const report = await connect(options).call(getRunReview, { id: run });
      return show(options, report, report.report_markdown.trimEnd().split("\n"));
    }
    const { verdict, agent, limit } = options;
    const page = await connect(options).call(listReviews, { verdict, agent, limit });
    const rows = page.items.map((each) => [each.id, each.verdict, each.outcome ?? "-", each.subject, each.summary]);
    const table = columns([["RUN", "VERDICT", "OUTCOME", "SUBJECT", "SUMMARY"], ...rows]);
    const more = page.next_cursor ? ["There are older ones: raise --limit."] : [];
    show(options, page, rows.length > 0 ? [...table, ...more] : ["There are no such reviews."]);
  });

const describeFailure = ({ id, title, reason }: Failure): string[] => [title, ...indent([reason, id]), ""];

const failures = serverCommand("failures")
  .description("list the work of every kind that has stopped, or try it again")
  .option("--retry <id>", "try one again")
  .addOption(new Option("--retry-all", "try each of them again").conflicts("retry"))
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const list = (): Promise<Failure[]> => api.list(listFailures);
    if (options.retry || options.retryAll) {
      const retried: string[] = [];
      for (const id of options.retry ? [options.retry] : (await list()).map((failure) => failure.id)) {
        try {
          await api.call(retryFailure, { id });
          retried.push(id);
        } catch (error) {
          // One retry may have mended another failure of the list.
          if (options.retry || !(error instanceof ApiError && [404, 409].includes(error.status))) throw error;
        }
      }
      return show(options, { retried }, [`Queued ${counted(retried.length, "piece", "pieces")} of work again.`]);
    }
    const items = await list();
    const advice = "Once a cause is mended, run: mazda failures --retry ID";
    showList(options, items, [...items.flatMap(describeFailure), advice], "No work has failed.");
    if (items.length > 0) process.exitCode = EXIT.waiting;
  });

function describeRetention({ days, kept_before, pruned_before }: RetentionPolicy): string[] {
  return [
    days === null ? "Traces are kept for ever." : `Traces are kept for ${days} days.`,
    ...(kept_before ? [`Those from before ${kept_before.slice(0, 10)} are kept until you set --days.`] : []),
    ...(pruned_before ? [`Some from before ${pruned_before.slice(0, 10)} have been pruned.`] : []),
  ];
}

const toDays = parser((text) => (/^\d+$/.test(text) ? Number(text) : null), "a number of days, such as 90");

const retention = serverCommand("retention")
  .description("show or set how long traces are kept")
  .option("--days <number>", `prune every older trace, from the next night on; at least ${MIN_RETENTION_DAYS}`, toDays)
  .addOption(new Option("--forever", "prune nothing").conflicts("days"))
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const days = options.forever ? null : options.days;
    const policy = await (days === undefined ? api.call(getRetention) : api.call(putRetention, {}, { days }));
    show(options, policy, describeRetention(policy));
  });

const regression = agentCommand("regression")
  .description("rerun the stored cases on the active wrapper, and compare with its previous run")
  .option("--last", "show the latest report, and start no run")
  .action(async (options): Promise<void> => {
    const report = await (options.last ? latestRegression : runRegression)(connect(options), options.agent);
    if (!report) throw new Error(`No regression run of ${options.agent} has finished yet.`);
    const lost = report.lost_cases.map(({ case_id, critical, run_id }) => [
      case_id,
      run_id,
      critical ? "critical" : "",
    ]);
    show(options, report, [report.summary, ...section("Lost cases:", columns(lost))]);
    if (report.outcome === "worse") process.exitCode = EXIT.waiting;
  });

const posted = agentCommand("posted")
  .description("list what a revision posted with no review")
  .argument("<revision>", "one from `mazda revisions`")
  .action(async (revision, options): Promise<void> => {
    const items = await connect(options).list(listPostedRuns, { agent: options.agent, id: revision });
    const rows = items.map(({ subject, name, started_at, corrected }) => [
      subject,
      name ?? "-",
      started_at,
      corrected ? "yes" : "no",
    ]);
    const table = columns([["SUBJECT", "NAME", "RUN AT", "CHECKED SINCE"], ...rows]);
    showList(options, items, table, `${revision} posted nothing.`);
  });

export const commands = [status, notices, trainer, failures, retention, jobs, regression, posted];
