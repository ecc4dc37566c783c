import { afterAll, describe, expect, test, vi } from "vitest";
import { concluded, failedGates, isBaseline, newAgent, obedient, until } from "../../support/experiments.ts";
import { type Asked, type Broken, type Scripted, startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { type Json, useServer } from "../../support/server.ts";

const model = await startModel(obedient);
afterAll(() => model.close());
const REFUSAL = { status: 400 };

describe("a model's service that gives no answer", () => {
  const server = useServer({ variables: { ...model.variables, MAZDA_EXECUTOR_URL: "" } });
  const eventually = (check: () => Promise<unknown>) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
  const outageNotices = async (name: string) =>
    (await server.get("/v1/notices")).items.filter(({ id }: Json) => id === `outage:${name}:model`);

  /** It answers so many calls, and then fails all until the function that it gives is called. */
  function failAfter(answers: number, failure: Scripted | Broken, usual: (asked: Asked) => Scripted = obedient) {
    let left = answers;
    model.script = (asked) => (left-- > 0 ? usual(asked) : failure);
    return () => {
      model.script = usual;
    };
  }

  test.for<[string, Scripted | Broken]>([
    ...[400, 401, 402, 403, 404, 422, 429, 500].map((status): [string, Scripted] => [String(status), { status }]),
    ["an error in a 200", { status: 200 }],
    ["a 200 with no choices", { raw: { choices: [] } }],
    ["a cut connection", { cut: true }],
    ["a filter's 200", { raw: { choices: [{ message: { content: null }, finish_reason: "content_filter" }] } }],
  ])("%s in mid-experiment makes it wait, and leaves nothing that could prove an idle edit", async ([, failure]) => {
    const agent = await newAgent(server);
    await agent.add(["train", "hard", 2], ["holdout", "hard", 8], ["holdout", "easy", 2]);
    const restore = failAfter(7, failure);
    const id = await agent.file("Mend hard.");
    expect((await until(server, id, ({ experiment }) => experiment.waiting)).status).toBe("testing");
    restore();
    expect(await concluded(server, id)).toMatchObject({
      status: "awaiting_approval",
      experiment: { wins: 8, losses: 0, ties: 2, set_aside: [] },
    });
    const idle = await concluded(server, await agent.file("Idle a."));
    expect(idle.experiment).toMatchObject({ wins: 0, train: { wins: 0 } });
    expect(await outageNotices(agent.name)).toEqual([]);
  });

  test.for([400, 401, 402])("%i from the start spends no try, and a person is told at once", async (status) => {
    const agent = await newAgent(server);
    await agent.add(["train", "easy", 3], ["holdout", "easy", 8]);
    const restore = failAfter(0, { status });
    const id = await agent.file("Idle a.");
    await until(server, id, ({ experiment }) => experiment.waiting);
    expect(await outageNotices(agent.name)).toHaveLength(1);
    restore();
    expect((await concluded(server, id)).experiment.train).toEqual({ wins: 0, losses: 0, ties: 3 });
    expect((await server.get(agent.path)).tries.unproven).toBe(0);
  });

  test.for<[string, Scripted]>([
    ["empty", ""],
    ["cut off", { message: { content: "ri" }, finish_reason: "length" }],
  ])("a spell of replies that are %s leaves no run for an idle edit to beat", async ([, failure]) => {
    const agent = await newAgent(server);
    await agent.add(["train", "easy", 2], ["holdout", "easy", 8, { critical: true }]);
    const restore = failAfter(0, failure);
    await concluded(server, await agent.file("Idle a."));
    restore();
    const idle = await concluded(server, await agent.file("Idle b."));
    expect(idle.experiment).toMatchObject({ wins: 0, train: { wins: 0, ties: 2 } });
  });

  test("a refusal that has passed by the time of the control costs the run nothing", async () => {
    const agent = await newAgent(server);
    const refusals = [REFUSAL];
    model.script = (asked) => refusals.pop() ?? obedient(asked);
    const run = await server.ok("POST", `${agent.path}/runs`, { input: "easy item", expected: "right" });
    expect(run.verdict).toBe("pass");
  });

  test("cases that it refuses to the baseline alone are set aside, and are no wins", async () => {
    const agent = await newAgent(server);
    await agent.add(["train", "hard", 2], ["holdout", "long", 7]);
    model.script = (asked) => (asked.user.includes("long") && isBaseline(asked) ? REFUSAL : obedient(asked));
    const { status, experiment } = await concluded(server, await agent.file("Mend hard. Mend long."));
    expect([status, experiment.wins, experiment.set_aside.length]).toEqual(["inconclusive", 0, 7]);
  });

  test.for([
    ["every task", () => true],
    ["the tasks that were right", ({ user }: Asked) => user.includes("easy")],
  ] as const)("a candidate that it refuses on %s is rejected, and does not wait for ever", async ([, refuses]) => {
    const agent = await newAgent(server);
    await agent.add(["train", "hard", 2], ["holdout", "hard", 8], ["holdout", "easy", 6]);
    model.script = (asked) => (!isBaseline(asked) && refuses(asked) ? REFUSAL : obedient(asked));
    const proposal = await concluded(server, await agent.file("Mend hard."));
    expect([proposal.status, proposal.experiment.losses]).toEqual(["rejected", 0]);
    expect(failedGates(proposal)).toContain("regression");
  });

  test("refusals roll no revision back, by day or by night, and teach the proposer nothing", async () => {
    const agent = await newAgent(server);
    model.script = obedient;
    await agent.add(["train", "hard", 4], ["train", "easy", 2, { critical: true }], ["holdout", "hard", 8]);
    const run = (n: number) => server.ok("POST", `${agent.path}/runs`, { input: `easy item x${n}`, expected: "right" });
    for (let n = 0; n < 30; n++) await run(n);
    const { id } = await concluded(server, await agent.file("Mend hard."));
    await server.ok("POST", `/v1/proposals/${id}/approve`, {});

    model.script = (asked) => (asked.user.includes("easy") ? REFUSAL : obedient(asked));
    for (let n = 30; n < 42; n++) expect((await run(n)).judgement.failure_type).toBe("refused");
    await server.ok("POST", `${agent.path}/regressions`);
    await server.ok("POST", `${agent.path}/improve`);
    await server.idle();
    expect((await server.get(`${agent.path}/regressions`)).items).toMatchObject([{ outcome: "first", lost_cases: [] }]);
    expect((await server.get(agent.path)).last_study.outcome).toMatch(/^No failures among 4 train cases/);
    expect((await server.get(`${agent.path}/watches`)).items).toMatchObject([{ status: "watching", failures: 0 }]);
  });

  test("a case that alone meets a 403 holds up neither the night nor the study", async () => {
    const agent = await newAgent(server);
    await agent.add(["train", "easy", 2], ["train", "flagged", 1]);
    model.script = (asked) => (asked.user.includes("flagged") ? { status: 403 } : obedient(asked));
    await server.ok("POST", `${agent.path}/regressions`);
    await server.ok("POST", `${agent.path}/improve`);
    await eventually(async () => {
      await server.fire("@reboot");
      expect((await server.get(`${agent.path}/regressions`)).items).toMatchObject([{ cases: 2, cases_left_out: 1 }]);
      expect((await server.get(agent.path)).last_study?.outcome).toMatch(/^No failures among 2 train cases/);
    });
  });

  test("a model judge that is refused gives no grade until it is back", async () => {
    const agent = await newAgent(server, {}, { evaluation: "model_judge", rubric: "It is polite." });
    const restore = failAfter(0, REFUSAL, () => '{"reason": "It is.", "verdict": "pass"}');
    const { id, status } = await server.ok("POST", `${agent.path}/runs`, { input: "Hello", output: "Good day" });
    expect(status).toBe("waiting");
    restore();
    await eventually(async () => expect((await server.get(`/v1/runs/${id}`)).verdict).toBe("pass"));
  });

  test.for<[string, Scripted | Broken, number]>([
    ["refusals", REFUSAL, 1000],
    ["cut connections", { cut: true }, 2000],
  ])("a receipt waits through %s, however often it is tried, and is then posted", async ([, failure, cents]) => {
    await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
    const reading = {
      vendor: "Larkspur Paper Supply",
      date: "2026-03-14",
      total_cents: cents + cents / 10,
      currency: "USD",
    };
    const restore = failAfter(0, failure, () => JSON.stringify(reading));
    const id = await server.upload(receipt({ cents }));
    const calls = async () => (await server.get("/v1/agents/mazda/model-calls?limit=100")).items;
    const before = (await calls()).length;
    await eventually(async () => {
      // A start in mid-reading counts as a crash, and five of those fail the document.
      expect((await server.get(`/v1/documents/${id}`)).status).not.toBe("running");
      await server.fire("@reboot");
      expect((await calls()).length).toBeGreaterThan(before + 6);
    });
    expect((await calls()).filter(({ subject }: Json) => subject === id)).toHaveLength(1);
    expect((await server.get(`/v1/documents/${id}`)).status).toMatch(/queued|running/);
    restore();
    await eventually(async () => {
      await server.fire("@reboot");
      expect((await server.get(`/v1/documents/${id}`)).status).toBe("posted");
    });
  });
});
