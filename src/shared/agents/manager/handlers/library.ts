import { type Handler, handlerFor } from "../../../core/handler.ts";
import { parsed } from "../../../core/operation.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/library.ts";
import { shelveFile } from "../shelve.ts";

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.addLibraryFile, (services, { actor, query }) =>
    shelveFile(services, { ...query, ...parsed(ops.Named, query) }, actor),
  ),
  handle(ops.listLibrary, (services, { query }) => services.library().documents(query)),
  handle(ops.searchLibrary, async (services, { query: { q, limit } }) => ({
    items: await services.library().search(q, limit),
    next_cursor: null,
  })),
  handle(ops.removeLibraryFile, (services, { actor, params }) => services.library().remove(params.id, actor)),
  handle(ops.listLibraryVersions, (services, { query }) => services.library().versions(query)),
  handle(ops.restoreLibraryVersion, (services, { actor, params, input }) =>
    services.library().restore(params.id, input.name, actor),
  ),
  handle(ops.deleteLibraryVersion, (services, { actor, params }) => services.library().removeVersion(params.id, actor)),
  handle(ops.getRules, (services, { query }) => services.library().rules(query.version)),
  handle(ops.putRules, (services, { actor, input }) => services.library().editRules(input, actor)),
  handle(ops.listRuleVersions, (services, { query }) => services.library().ruleVersions(query)),
];
