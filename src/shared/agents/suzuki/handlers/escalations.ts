import { type Handler, handlerFor } from "../../../core/handler.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { approveCommand, dismissEscalation, markMerged, orderHunt } from "../escalation/decide.ts";
import { showEscalation } from "../escalation/show.ts";
import { planHunt } from "../hunt/plan.ts";
import * as ops from "../operations/escalations.ts";

const handle = handlerFor<SuzukiDeps>();

export const handlers: Handler<SuzukiDeps>[] = [
  handle(ops.listEscalations, (services, { query }) => services.escalations.list(query)),
  handle(ops.getEscalation, (services, { params }) => showEscalation(services, params.id)),
  handle(ops.approveEscalation, (services, { actor, params, input }) =>
    approveCommand({ services, actor }, params.id, input.command),
  ),
  handle(ops.dismissEscalation, (services, { actor, params, input }) =>
    dismissEscalation({ services, actor }, params.id, input.reason),
  ),
  handle(ops.markEscalationMerged, (services, { actor, params }) => markMerged({ services, actor }, params.id)),
  handle(ops.huntEscalation, (services, { actor, params, input }) => orderHunt({ services, actor }, params.id, input)),
  handle(ops.planHunt, (services, { input }) => planHunt(services.roster(), input)),
];
