import { Option } from "commander";
import { counted } from "../../shared/core/wording.ts";
import type { Failure } from "../../shared/work/contracts/failures.ts";
import { MIN_RETENTION_DAYS, type RetentionPolicy } from "../../shared/work/contracts/retention.ts";
import { getRetention, listFailures, putRetention, retryFailure } from "../../shared/work/operations/upkeep.ts";
import { ApiError } from "../api.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { parser, type ServerOptions, serverCommand } from "../options.ts";
import { indent, show } from "../output.ts";

const describe = ({ id, title, reason }: Failure): string[] => [title, ...indent([reason, id]), ""];

export const failures = serverCommand("failures")
  .description("list the work of every kind that has stopped, or try it again")
  .option("--retry <id>", "try one again")
  .addOption(new Option("--retry-all", "try each of them again").conflicts("retry"))
  .action(async (options: ServerOptions & { retry?: string; retryAll?: boolean }): Promise<void> => {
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
    show(options, { items }, items.length > 0 ? [...items.flatMap(describe), advice] : ["No work has failed."]);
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

export const retention = serverCommand("retention")
  .description("show or set how long traces are kept")
  .option("--days <number>", `prune every older trace, from the next night on; at least ${MIN_RETENTION_DAYS}`, toDays)
  .addOption(new Option("--forever", "prune nothing").conflicts("days"))
  .action(async (options: ServerOptions & { days?: number; forever?: boolean }): Promise<void> => {
    const api = connect(options);
    const days = options.forever ? null : options.days;
    const policy = await (days === undefined ? api.call(getRetention) : api.call(putRetention, {}, { days }));
    show(options, policy, describeRetention(policy));
  });
