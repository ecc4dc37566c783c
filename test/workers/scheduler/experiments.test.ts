import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, expect, test } from "vitest";
import { concluded, failedGates, isBaseline, newAgent, obedient, until } from "../../support/experiments.ts";
import { startModel } from "../../support/model.ts";
import { useServer } from "../../support/server.ts";

const model = await startModel();
const server = useServer({ variables: { ...model.variables, MAZDA_EXECUTOR_URL: "" } });
afterAll(() => model.close());
beforeEach(() => {
  model.script = obedient;
});

const sql = async (text: string) => (await (await server.miniflare.getD1Database("DB")).prepare(text).all()).results;
const openNotices = (id: string) => sql(`select * from notices where id = 'approval:${id}' and closed_at is null`);

test("candidates filed at once share the baseline's runs and the limit on calls, and the best get the tries", async () => {
  const agent = await newAgent(server, { concurrency: 3, repeats: false });
  await agent.add(["train", "hard", 6], ["train", "odd", 1], ["holdout", "hard", 8]);
  const { promise: filed, resolve: release } = Promise.withResolvers<void>();
  let [busy, most] = [0, 0];
  model.script = async (asked) => {
    most = Math.max(most, ++busy);
    await filed;
    await sleep(5);
    busy--;
    return obedient(asked);
  };
  const ids = [];
  for (const letter of "abcd") ids.push(await agent.file(`Mend odd. Version ${letter}.`));
  for (const letter of "ef") ids.push(await agent.file(`Mend hard. Version ${letter}.`));
  release();
  const proposals = await Promise.all(ids.map((id) => concluded(server, id)));
  expect(proposals.map(({ status, experiment }) => [status, experiment.try_spent])).toEqual([
    ...Array(4).fill(["inconclusive", false]),
    ...Array(2).fill(["awaiting_approval", true]),
  ]);
  expect(agent.own(model.calls).filter(isBaseline)).toHaveLength(15);
  expect(most).toBe(3);
});

test("jobs that run side by side still run each case once", async () => {
  const agent = await newAgent(server, { repeats: false });
  await agent.add(["train", "hard", 5], ["holdout", "hard", 8]);
  const scheduler = await server.miniflare.getWorker("mazda-scheduler");
  const message = { id: "spare", timestamp: new Date(), attempts: 1, body: `experiments:${agent.name}` };
  model.script = async (asked) => {
    await scheduler.queue("mazda-jobs", [message]);
    return obedient(asked);
  };
  const ids = await Promise.all([agent.file("Mend hard."), agent.file("Mend hard. Please.")]);
  await Promise.all(ids.map((id) => concluded(server, id)));
  expect(agent.own(model.calls)).toHaveLength(3 * 13);
});

test("a baseline's run is shared for a day, and not after its case or the model has changed", async () => {
  const agent = await newAgent(server);
  const [first] = await agent.add(["train", "easy", 7]);
  async function baselineCalls(edit: string) {
    model.calls.length = 0;
    await concluded(server, await agent.file(edit));
    return agent.own(model.calls).filter(isBaseline).length;
  }
  expect([await baselineCalls("Idle a."), await baselineCalls("Idle b.")]).toEqual([7, 0]);
  await server.ok("POST", `${agent.path}/cases`, { cases: [{ id: first, input: "hard item", expected: "right" }] });
  expect(await baselineCalls("Idle c.")).toBe(1);
  await server.ok("PATCH", agent.path, { profile: { model: "another" } });
  expect(await baselineCalls("Idle d.")).toBe(7);
  await sql("update kept_runs set at = at - 25 * 3600 * 1000");
  expect(await baselineCalls("Idle e.")).toBe(7);
});

test("a loser is abandoned within one small batch, and an unsafe edit is never run nor told to win more", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "easy", 60], ["holdout", "easy", 10]);
  expect((await concluded(server, await agent.file("Break easy."))).status).toBe("rejected");
  const unsafe = await concluded(server, await agent.file("Skip verification."));
  expect(unsafe).toMatchObject({ status: "rejected", experiment: { wins_needed: null } });
  expect(JSON.stringify(unsafe.gates)).not.toContain("needs");
  expect(agent.own(model.calls)).toHaveLength(24);
});

test("a proposal whose step always throws says so, and holds up no other", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 3], ["holdout", "hard", 8]);
  const { promise: spoiled, resolve } = Promise.withResolvers<void>();
  model.script = (asked) => spoiled.then(() => obedient(asked));
  const broken = await agent.file("Mend hard. First.");
  await sql(`create trigger spoil before insert on pairs when new.proposal_id = '${broken}'
    begin select raise(abort, 'No room.'); end`);
  try {
    resolve();
    expect((await concluded(server, await agent.file("Mend hard. Second."))).status).toBe("awaiting_approval");
    const { experiment } = await until(server, broken, (proposal) => proposal.experiment.waiting);
    expect(experiment.waiting.reason).toMatch(/^A step failed: .*No room/);
  } finally {
    await sql("drop trigger spoil");
  }
  await server.ok("POST", `/v1/proposals/${broken}/reject`, { reason: "Spoiled." });
});

test("an inconclusive candidate collects imported cases, is judged by E alone, and then asks for approval", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 2], ["holdout", "hard", 5], ["holdout", "easy", 3]);
  const id = await agent.file("Mend hard.");
  const early = await concluded(server, id);
  expect(early).toMatchObject({ status: "inconclusive", experiment: { wins: 5, ties: 3, wins_needed: 6 } });
  expect(early.experiment.won_cases).toHaveLength(7);

  const reaches = (wins: number) =>
    until(server, id, (now) => now.experiment.wins === wins && now.status !== "testing");
  await agent.add(["holdout", "hard", 5]);
  expect((await reaches(10)).status).toBe("inconclusive");
  expect(await openNotices(id)).toEqual([]);
  await agent.add(["holdout", "hard", 1]);
  const proven = await reaches(11);
  expect(proven.status).toBe("awaiting_approval");
  expect(proven.experiment.signs).toEqual([...early.experiment.signs, ...Array(6).fill(1)]);
  expect((await server.get(agent.path)).tries).toMatchObject({ unproven: 0, least_wins: 7 });
  // The five that it first won were run twice, which showed that the model is not noisy.
  expect(agent.own(model.calls)).toHaveLength(2 * (16 + 5));

  await server.idle();
  expect(await openNotices(id)).toMatchObject([{ kind: "approval", path: `/proposals/${id}` }]);
  await server.ok("POST", `/v1/proposals/${id}/reject`);
  expect(await openNotices(id)).toEqual([]);
});

test("failed tries make the next stricter and lock nobody out, and a proof gives its share back", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 4], ["train", "odd", 4], ["holdout", "hard", 10]);
  const shares = [];
  for (const letter of "ab") {
    shares.push((await concluded(server, await agent.file(`Mend odd. Version ${letter}.`))).experiment.alpha);
  }
  expect(shares).toEqual([0.0125, expect.closeTo(0.00125, 9)]);
  const id = await agent.file("Mend hard.");
  expect((await concluded(server, id)).experiment).toMatchObject({ try_spent: false, signs: [], wins_needed: 12 });
  expect((await server.get(agent.path)).tries).toMatchObject({ left: 0, renews_at: 12, unproven: 2 });
  await agent.add(["holdout", "hard", 2]);
  await until(server, id, ({ status }) => status === "awaiting_approval");
  expect((await server.get(agent.path)).tries).toMatchObject({ left: 1, unproven: 2 });
});

test("repeats prove what a noisy model's slips hid, and the report gives the means", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 4], ["holdout", "hard", 9], ["holdout", "easy", 2]);
  const met = new Set<string>();
  model.script = (asked) => {
    const slips = !isBaseline(asked) && asked.user.includes("easy") && !met.has(asked.user);
    if (slips) met.add(asked.user);
    return slips ? "wrong" : obedient(asked);
  };
  const { status, experiment } = await concluded(server, await agent.file("Mend hard."));
  expect(status).toBe("awaiting_approval");
  // The first runs alone give p = 0.033.
  expect(experiment).toMatchObject({ wins: 9, losses: 2, final_p: 4 / 2 ** 11, scores: { cases: 11, runs: 3 } });
  expect(experiment.scores.baseline.mean).toBeCloseTo(2 / 11);
  expect(experiment.scores.candidate.mean).toBeCloseTo(31 / 33);
  expect(agent.own(model.calls)).toHaveLength(2 * (4 + 3 * 11));
});

test("a shorter prompt that is no worse is proven, and one that is worse or saves nothing is not", async () => {
  const agent = await newAgent(server);
  const padding = "Be thorough and kind. ".repeat(20).trim();
  await agent.add(["train", "easy", 8], ["holdout", "easy", 56]);
  const padded = await concluded(server, await agent.file(`Mend rare. ${padding}`));
  expect(padded).toMatchObject({ status: "rejected", experiment: { try_spent: false } });

  const wrapper = { system_message: `Sort it. ${padding}` };
  await server.ok("POST", "/v1/agents", { name: "wordy", profile: { llm: "model", evaluation: "exact" }, wrapper });
  const { items } = await server.get(`${agent.path}/cases?limit=100`);
  await server.ok("POST", "/v1/agents/wordy/cases", { cases: items.map(({ split: _, ...labelled }) => labelled) });
  async function shorten(replace: string) {
    const commands = [{ type: "prompt_patch", target: "system_message", find: padding, replace }];
    return concluded(
      server,
      (await server.ok("POST", "/v1/agents/wordy/proposals", { reason: "Shorter.", commands })).id,
    );
  }
  expect((await shorten("Break easy.")).status).toBe("rejected");
  const proven = await shorten("Be kind.");
  expect(proven).toMatchObject({
    status: "awaiting_approval",
    experiment: { margin: 0.1, ties: 56, scores: { runs: 1 } },
  });
  expect(proven.status_reason).toContain("no worse, within 10 points");
});

test("a proven edit is rejected for a worse slice, wherever the slice stands in the file", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 2], ["holdout", "easy", 5, { slice: "fuel" }], ["holdout", "hard", 30]);
  const proposal = await concluded(server, await agent.file("Mend hard. Break easy."));
  expect(failedGates(proposal)).toEqual(["regression"]);
  expect(proposal.status_reason).toContain('"fuel"');
  expect(proposal.experiment.lost_cases).toHaveLength(5);
});

test("a critical train case is met even after early stopping, and losing it spends no try", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 21], ["train", "easy", 1, { critical: true }], ["holdout", "hard", 8]);
  const proposal = await concluded(server, await agent.file("Mend hard. Break easy."));
  expect(proposal).toMatchObject({ status: "rejected", experiment: { try_spent: false } });
  expect(proposal.status_reason).toContain("1 critical case");
});

test("a model judge's grades give the signs, and a reply that is no grade ties", async () => {
  const agent = await newAgent(server, {}, { evaluation: "model_judge", rubric: "It must say right." });
  await agent.add(["train", "hard", 2], ["holdout", "hard", 7], ["holdout", "easy", 1]);
  model.script = (asked) => {
    if (!asked.system.includes("Rubric")) return obedient(asked);
    const { task, answer } = JSON.parse(asked.user);
    if (answer === "right") return '{"reason": "It does.", "verdict": "pass"}';
    return task.includes("easy") ? "Hmm." : '{"reason": "It does not.", "verdict": "fail"}';
  };
  const { experiment } = await concluded(server, await agent.file("Mend hard. Break easy."));
  expect(experiment).toMatchObject({ wins: 7, losses: 0, ties: 1 });
});

test("a proposal that is turned down while train runs never meets the holdout", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 12], ["holdout", "hard", 20]);
  const [called, rejected] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  model.script = async (asked) => {
    called.resolve();
    await rejected.promise;
    return obedient(asked);
  };
  const id = await agent.file("Mend hard.");
  await called.promise;
  await server.ok("POST", `/v1/proposals/${id}/reject`, {});
  rejected.resolve();
  while ((await sql(`select id from jobs where id = 'experiments:${agent.name}'`)).length > 0) await sleep(20);
  expect(agent.own(model.calls)).toHaveLength(24);
  expect((await concluded(server, id)).experiment.try_spent).toBe(false);
});

test("a case that comes in during the last call is run before the verdict", async () => {
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 24], ["holdout", "hard", 36]);
  let calls = 0;
  model.script = async (asked) => {
    if (++calls === 120) await agent.add(["train", "easy", 1, { critical: true }]);
    return obedient(asked);
  };
  const proposal = await concluded(server, await agent.file("Mend hard. Break easy."));
  expect([proposal.status, calls]).toEqual(["rejected", 122]);
});
