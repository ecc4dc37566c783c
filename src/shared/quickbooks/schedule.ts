import { jobHandlerFor, type Schedule } from "../core/job.ts";
import type { QuickBooksDeps } from "./contracts/deps.ts";
import { extractJob } from "./contracts/quickbooks.ts";

async function refreshAll(deps: QuickBooksDeps): Promise<void> {
  const errors: unknown[] = [];
  for (const entity of await deps.documents.entities()) {
    const company = deps.quickbooks(entity);
    try {
      const { status } = await company.connection();
      if (status === "connected") await company.refresh();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** As it starts, an object encrypts tokens that are in the clear, and checks the others against the configured key. */
export const openQuickBooks = async (deps: QuickBooksDeps): Promise<unknown> =>
  Promise.all((await deps.entities.list()).map(({ key }) => deps.quickbooks(key).connection()));

const handle = jobHandlerFor<QuickBooksDeps>();

export const schedule: Schedule<QuickBooksDeps> = {
  jobs: [handle(extractJob, (deps, entity) => deps.quickbooks(entity).advanceRefresh())],
  start: { "check the QuickBooks tokens": openQuickBooks },
  nightly: { "refresh from QuickBooks": refreshAll },
};
