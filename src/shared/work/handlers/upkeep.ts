import type { App } from "../../app.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { NO_OCR } from "../../documents/contracts/executor.ts";
import { retryFailure } from "../failures.ts";
import { cronStates } from "../notices/crons.ts";
import * as ops from "../operations/upkeep.ts";
import { chooseRetention } from "../retention.ts";

const handle = handlerFor<App>();

export const handlers: Handler<App>[] = [
  handle(ops.listFailures, async (services, { query }) => slicePage(await services.failures.list(), query)),
  handle(ops.retryFailure, async (services, { actor, params: { id } }) => {
    await retryFailure(services, id, actor);
    return { id };
  }),
  handle(ops.getRetention, (services) => services.retention.policy()),
  handle(ops.putRetention, (services, { actor, input }) => chooseRetention(services, input.days, actor)),
  handle(ops.getHealth, () => ({ status: "ok" })),
  handle(ops.getStatus, async (services) => ({ pending: await services.upkeep.pending() })),
  handle(ops.getOcr, async (services) => (await services.executor?.engine()) ?? NO_OCR),
  handle(ops.listAudit, (services, { query }) => services.audit.list(query)),
  handle(ops.listCrons, async (services, { query }) => {
    const { upkeep, now } = services;
    return slicePage(cronStates(await upkeep.firings(), now()), query);
  }),
];
