// The work of an agent's owner, of the manager's users and of an operator.
import { addSignInLink, addToken, revokeToken } from "../../src/shared/access/operations.ts";
import * as manager from "../../src/shared/agents/manager/operations.ts";
import { dismissEscalation, escalate } from "../../src/shared/agents/suzuki/operations.ts";
import * as loop from "../../src/shared/loop/operations.ts";
import { putRetention } from "../../src/shared/work/operations.ts";
import { AGENT, casesOf, defectOf, MANAGER, policyOf, spansOf, words } from "./inputs.ts";
import { firstOf, type Site } from "./site.ts";

const agent = AGENT;

export async function recordRuns({ api, timed: { call }, time, idle, seed }: Site, round: number): Promise<void> {
  const run = (note: string, body: { output?: string }): Promise<{ id: string }> =>
    time({ via: "route", name: loop.addRun.route, note }, () =>
      api.call(loop.addRun, { agent }, { input: words(seed, `${note} ${round}`, 12), expected: "YES", ...body }),
    );
  await run("on the model", {});
  await idle();
  await run("made elsewhere", { output: "YES" });
  await idle();
  await call(loop.addTraces, { agent }, spansOf(seed, `export ${round}`, 20));
}

/** Last, since a change of the cases or of the wrapper alters what the other features would meet. */
export async function improve({ api, timed: { call }, toTheEnd, idle, seed }: Site): Promise<void> {
  const { revision_id } = await api.call(loop.getWrapper, { agent });
  const { id } = firstOf(await api.call(loop.listProposals, { agent, status: "awaiting_approval" }), "proven edit");
  await call(loop.approveProposal, { id });
  await idle();
  await call(loop.rollBack, { agent }, { revision_id });
  await idle();
  await toTheEnd(loop.improveAgent, "mazda, to the end", () => api.call(loop.improveAgent, { agent: "mazda" }));
  await toTheEnd(loop.startRegression, "mazda, to the end", () => api.call(loop.startRegression, { agent: "mazda" }));
  const cases = casesOf(seed, "late", 20);
  await call(loop.addCases, { agent }, { cases });
  await call(loop.deleteCases, { agent }, { ids: cases.map((each) => each.id), retire_holdout: true });
  const run = firstOf(await api.call(loop.listRuns, { agent, limit: 1 }), "run");
  await call(loop.correctRun, { id: run.id }, { expected: "NO" });
}

export async function register({ timed: { call } }: Site, round: number): Promise<void> {
  const name = `spare-${round}`;
  const profile = { llm: "process", evaluation: "exact" };
  await call(loop.addAgent, {}, { name, profile, wrapper: { system_message: "Answer." } });
  await call(loop.configureAgent, { agent: name }, { settings: { concurrency: 2 } });
  await call(loop.deleteAgent, { agent: name });
}

export async function askManager({ api, timed: { call, upload }, toTheEnd, seed }: Site, round: number): Promise<void> {
  const [agent, id] = [MANAGER, `question-${round}`];
  await toTheEnd(manager.sendMessage, "to its reply", () =>
    api.call(manager.sendMessage, { agent }, { id, from: "treasurer", text: words(seed, id, 12) }),
  );
  await call(manager.rateReply, { agent, message_id: id }, { verdict: "good" });
  await call(manager.changeControls, { agent }, { daily_impact_cap_cents: 10_000 + round });
  const { version } = await api.call(manager.getRules);
  await call(manager.putRules, {}, { text: words(seed, `rules ${round}`, 100), based_on: version });
  const { body } = await upload(manager.addLibraryFile, { name: `${id}.txt` }, policyOf(seed, id));
  await call(manager.removeLibraryFile, { id: body.id });
  const rule = await call(manager.addBlanketRule, {}, { name: id, category: "printing", max_amount_cents: 1_000 });
  await call(manager.revokeBlanketRule, { id: rule.id });
}

export async function operate({ timed: { call }, idle, seed }: Site, round: number): Promise<void> {
  const { escalations } = await call(escalate, {}, defectOf(seed, `defect ${round}`));
  await idle();
  await call(dismissEscalation, { id: firstOf({ items: escalations }, "escalation").id });
  const { id } = await call(addToken, {}, { name: `viewer-${round}`, role: "viewer" });
  await call(revokeToken, { id });
  await call(addSignInLink);
  await call(putRetention, {}, { days: 365 + round });
}
