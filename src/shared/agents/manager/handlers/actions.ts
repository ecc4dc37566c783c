import { type Handler, handlerFor } from "../../../core/handler.ts";
import { slicePage } from "../../../core/page.ts";
import { addRule, revokeRule } from "../actions/blanket.ts";
import { abandon, actionOf, decide, retry, reverse } from "../actions/decide.ts";
import { differs, stateInWords } from "../actions/state.ts";
import { type PendingAction, ShownAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/actions.ts";

/** Parsing drops the fields that only its job needs. */
const shown = (action: PendingAction): ShownAction =>
  ShownAction.parse({ ...action, state: stateInWords(action), differs: differs(action) });

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.listActions, async (services, { query }) => {
    const page = await services.actions.list(query);
    return { ...page, items: page.items.map(shown) };
  }),
  handle(ops.getAction, async (services, { params }) => shown(await actionOf(services, params.id))),
  handle(ops.approveAction, async (services, { actor, params }) =>
    shown(await decide(services, params.id, "approved", actor)),
  ),
  handle(ops.rejectAction, async (services, { actor, params, input }) => {
    const [{ id }, { reason }] = [params, input];
    return shown(await decide(services, id, "rejected", actor, reason || null));
  }),
  handle(ops.reverseAction, async (services, { actor, params }) => shown(await reverse(services, params.id, actor))),
  handle(ops.retryAction, async (services, { params }) => shown(await retry(services, params.id))),
  handle(ops.abandonAction, async (services, { actor, params }) => shown(await abandon(services, params.id, actor))),
  handle(ops.listBlanketRules, async (services, { query }) =>
    slicePage(await services.actions.rules({ revoked: true }), query),
  ),
  handle(ops.addBlanketRule, async (services, { actor, input: wanted }) => {
    await services.runtimeOf(wanted.agent);
    return addRule(services, wanted, actor);
  }),
  handle(ops.revokeBlanketRule, (services, { actor, params }) => revokeRule(services, params.id, actor)),
];
