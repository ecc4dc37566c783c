import type { Notice } from "../../shared/work/contracts/notices.ts";
import { dismissNotice, listJobs, listNotices, retryJob, testNotice } from "../../shared/work/operations/notices.ts";
import type { Api } from "../api.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { type ServerOptions, serverCommand } from "../options.ts";
import { columns, indent, show } from "../output.ts";

const describe = ({ id, title, detail, raised_at, closed_at, delivery }: Notice): string[] => [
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

export const notices = serverCommand("notices")
  .description("list what needs a person")
  .option("--all", "closed notices too")
  .option("--dismiss <id>", "close one")
  .option("--test", "send a test notice to MAZDA_NOTIFY_URL")
  .action(async (options: ServerOptions & { all?: boolean; dismiss?: string; test?: boolean }): Promise<void> => {
    const api = connect(options);
    if (options.test) return sendTrial(api, options);
    if (options.dismiss) {
      const notice = await api.call(dismissNotice, { id: options.dismiss });
      return show(options, notice, [`Dismissed: ${notice.title}`]);
    }
    const items = await api.list(listNotices, { status: options.all ? "all" : "open" });
    const { status, reason } = items[0]?.delivery ?? {};
    const lines = [...items.flatMap(describe), ...(status === "not_configured" && reason ? [reason] : [])];
    show(options, { items }, items.length > 0 ? lines : ["There are no notices."]);
    if (items.some(({ kind, closed_at }) => kind !== "digest" && !closed_at)) process.exitCode = EXIT.waiting;
  });

export const jobs = serverCommand("jobs")
  .description("list the background jobs that wait, run or gave up")
  .option("--retry <id>", "run one again now")
  .action(async (options: ServerOptions & { retry?: string }): Promise<void> => {
    const api = connect(options);
    if (options.retry) {
      return show(options, await api.call(retryJob, { id: options.retry }), [`Queued ${options.retry}.`]);
    }
    const items = await api.list(listJobs);
    const rows = items.map(({ id, status, reason }) => [id, status, reason ?? ""]);
    show(
      options,
      { items },
      rows.length > 0 ? columns([["JOB", "STATUS", "REASON"], ...rows]) : ["There are no jobs."],
    );
  });
