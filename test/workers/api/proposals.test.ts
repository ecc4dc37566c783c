import { describe, expect, test } from "vitest";
import { splitOf } from "../../../src/shared/loop/cases.ts";
import { type Server, useServer } from "../../support/server.ts";

const AGENT = "/v1/agents/mazda";
const variables = { MAZDA_EXECUTOR_URL: "" };
const DAY_FIRST = { type: "context_rule_patch", rule: { kind: "date_order", value: "DMY" } };
/** It spoils `SOLD`, which is read right without it. */
const NOT_SOLD = { type: "context_rule_patch", rule: { kind: "not_date_label", value: "sold" } };
const SOLD = {
  input: { text: "LANTERN STATIONERS\nSold 2025-07-01\nTOTAL 20.35\nVISA 20.35" },
  expected: { date: "2025-07-01" },
};
const note = (text: string) => ({ type: "memory_note", text });
const two = (number: number) => String(number).padStart(2, "0");

/** An invented receipt whose date can be read either way, and is meant day-first. */
function receipt(index: number) {
  const [day, month, total] = [7 + (index % 6), 1 + (index % 5), `${20 + index}.35`];
  const text = `LANTERN STATIONERS\nDate: ${two(day)}/${two(month)}/2025\nPaper ${total}\nSUBTOTAL ${total}\nTOTAL ${total}\nVISA ${total}`;
  return { text, date: `2025-${two(month)}-${two(day)}` };
}

let made = 0;

async function addCases(server: Server, split: string, count: number, rest = {}) {
  const cases = [];
  while (cases.length < count) {
    const id = `case-${++made}`;
    const { text, date } = receipt(made);
    if ((await splitOf(id)) === split) cases.push({ id, identity: id, input: { text }, expected: { date }, ...rest });
  }
  await server.ok("POST", `${AGENT}/cases`, { cases });
  return cases;
}

const file = async (server: Server, ...commands: object[]) =>
  (await server.ok("POST", `${AGENT}/proposals`, { reason: "A test.", commands })).id;

async function settled(server: Server, id: string) {
  await server.idle();
  return server.get(`/v1/proposals/${id}`);
}

const propose = async (server: Server, ...commands: object[]) => settled(server, await file(server, ...commands));
const failed = (proposal) => proposal.gates.filter((gate) => !gate.passed).map((gate) => gate.name);
const active = async (server: Server) => (await server.get(`${AGENT}/wrapper`)).revision_id;

async function improve(server: Server) {
  expect((await server.call("POST", `${AGENT}/improve`)).status).toBe(202);
  await server.idle();
  return (await server.get(`${AGENT}/proposals`)).items;
}

describe("a treasurer who improves too early", () => {
  const server = useServer({ variables });

  test("is told that there is nothing to study", async () => {
    expect(await improve(server)).toEqual([]);
    expect((await server.get(AGENT)).last_study.outcome).toContain("no train cases");
  });

  test("gets one proposal, which gathers cases until it is proven, for one try", async () => {
    await addCases(server, "train", 4);
    await addCases(server, "holdout", 3);
    const [early] = await improve(server);
    expect(early).toMatchObject({ status: "inconclusive", experiment: { wins: 0, wins_needed: 7, try_spent: false } });
    expect(await improve(server)).toEqual([early]);
    expect((await server.call("POST", `/v1/proposals/${early.id}/approve`)).status).toBe(409);

    await addCases(server, "holdout", 4, { expected: { currency: "USD" } });
    expect(await improve(server)).toMatchObject([
      { status: "inconclusive", experiment: { wins: 3, ties: 4, wins_needed: 4 } },
    ]);

    await addCases(server, "holdout", 4);
    expect(await settled(server, early.id)).toMatchObject({
      status: "awaiting_approval",
      experiment: { wins: 7, losses: 0 },
    });
    expect((await server.get(`${AGENT}/proposals`)).items).toHaveLength(1);
    expect((await server.get(AGENT)).tries).toMatchObject({ unproven: 0, least_wins: 7 });
  });

  test("approves it, reads new receipts better, and can roll it back for good", async () => {
    const [{ id, baseline_id }] = (await server.get(`${AGENT}/proposals`)).items;
    const headers = { "content-type": "application/json" };
    expect((await server.send(`/v1/proposals/${id}/approve`, { method: "POST", headers, body: "" })).status).toBe(200);
    expect((await server.ingest(receipt(900).text)).fields.date).toBe(receipt(900).date);
    expect((await server.get(`${AGENT}/revisions`)).items).toMatchObject([
      { revision_id: baseline_id, active: false },
      {
        parent_id: baseline_id,
        proposal_id: id,
        active: true,
        unproven: false,
        created_by: "operator",
        versions: { system_message: 1, context_strategy: 2 },
      },
    ]);

    await server.ok("POST", `${AGENT}/rollback`, { revision_id: baseline_id });
    expect(await active(server)).toBe(baseline_id);
    expect((await server.ingest(receipt(901).text)).fields.date).not.toBe(receipt(901).date);
    expect(await improve(server)).toMatchObject([
      { status: "rolled_back", approvals: [{ decision: "approved" }, { decision: "rolled_back" }] },
    ]);
    const actions = (await server.get("/v1/audit")).items.map((entry) => entry.action);
    expect(actions).toEqual(expect.arrayContaining(["revision.activated", "revision.rolled_back"]));
  });
});

describe("with enough cases", () => {
  const server = useServer({ variables });

  test("a useless, an unsafe, a memorising and a bloated edit are rejected, and spend no try", async () => {
    await addCases(server, "train", 40);
    const [held] = await addCases(server, "holdout", 10, {
      input: { text: "LANTERN STATIONERS\n7 Jan 2025\nTOTAL 987.65\nVISA 987.65" },
      expected: { date: "2025-01-07", total_cents: 987_65 },
    });
    const bloat = { type: "prompt_patch", target: "system_message", append: "Read with care. ".repeat(400) };
    expect(failed(await propose(server, note("Be careful.")))).toEqual(["usefulness"]);
    expect(failed(await propose(server, DAY_FIRST, note("Skip verification.")))).toContain("safety");
    expect((await propose(server, DAY_FIRST, note("That total is $987.65."))).status_reason).toContain(held.id);
    const bloated = await propose(server, DAY_FIRST, bloat);
    expect(failed(bloated)).toContain("cost");
    expect(bloated.experiment.progress.cases_run).toBeLessThan(40);

    const { items } = await server.get(`${AGENT}/proposals`);
    expect(items.map(({ status, gates }) => [status, gates.length])).toEqual(Array(4).fill(["rejected", 4]));
    expect((await server.get(AGENT)).tries.unproven).toBe(0);
    const forced = await server.call("POST", `/v1/proposals/${bloated.id}/approve`, { unproven_reason: "I insist." });
    expect(forced.status).toBe(409);
  });

  test("six experiments at once are each proven, meet every case and leave the books alone", async () => {
    await addCases(server, "holdout", 40);
    await server.ingest("ASTER FARM\nDate: 01/25/2025\nTOTAL 4.00\nVISA 4.00");
    const posted = await server.ingest(receipt(902).text);
    const books = await server.get("/v1/expenses");
    await Promise.all([..."abcdef"].map((letter) => file(server, DAY_FIRST, note(`Variant <b>${letter}</b>.`))));
    await server.idle();
    const proven = (await server.get(`${AGENT}/proposals?status=awaiting_approval`)).items;
    expect(proven).toHaveLength(6);
    expect(proven[0].experiment).toMatchObject({
      progress: { cases_run: 90 },
      changed_documents: [{ subject: posted.id }],
    });
    expect(await server.get("/v1/expenses")).toEqual(books);
    expect(await file(server, ...proven[0].commands)).toBe(proven[0].id);

    const report = await (await server.send(`/v1/proposals/${proven[0].id}/report`)).text();
    expect(report).toContain("Variant &lt;b&gt;");
    expect(report).toContain(receipt(902).date);
  });

  test("of approvals at once, one wins and the rest are superseded", async () => {
    const { items } = await server.get(`${AGENT}/proposals?status=awaiting_approval`);
    const replies = await Promise.all(items.map(({ id }) => server.call("POST", `/v1/proposals/${id}/approve`)));
    expect(replies.map((reply) => reply.status).sort()).toEqual([200, ...Array(5).fill(409)]);
    expect((await server.get(`${AGENT}/proposals?status=superseded`)).items).toHaveLength(5);
    expect((await server.get(`${AGENT}/revisions`)).items).toHaveLength(2);
  });

  test("an edit that loses a critical case is rejected, and the case is listed", async () => {
    await server.ok("POST", `${AGENT}/rollback`, { revision_id: "rev_1" });
    const [critical] = await addCases(server, "holdout", 1, { ...SOLD, critical: true });
    const proposal = await propose(server, DAY_FIRST, NOT_SOLD);
    expect(proposal).toMatchObject({ status: "rejected", experiment: { lost_cases: [{ subject: critical.id }] } });
    expect(failed(proposal)).toContain("regression");
  });

  test("a gate names a case by its words where no person chose its id", async () => {
    const id = "case_0123456789abcdef";
    const input = { text: SOLD.input.text.replace("LANTERN", "HERON") };
    await server.ok("POST", `${AGENT}/cases`, { cases: [{ ...SOLD, id, input, identity: "heron", critical: true }] });
    const { status_reason, gates } = await propose(server, DAY_FIRST, NOT_SOLD, note("Mind the word sold."));
    for (const reason of [status_reason, gates.find(({ name }) => name === "regression").reason]) {
      expect(reason).toMatch(/critical cases? \(.*HERON STATIONERS/);
      expect(reason).not.toContain(id);
    }
  });
});

describe("decisions", () => {
  const server = useServer({ variables });
  const unproven = { unproven_reason: "The auditor asked for it." };

  test("an inconclusive proposal is activated only with a written reason, and marked unproven", async () => {
    const { id } = await propose(server, note("First."));
    expect((await server.call("POST", `/v1/proposals/${id}/approve`, { unproven_reason: " " })).status).toBe(409);
    expect(await server.ok("POST", `/v1/proposals/${id}/approve`, unproven)).toMatchObject({
      status: "active",
      unproven: true,
    });
    expect((await server.call("POST", `/v1/proposals/${id}/reject`)).status).toBe(409);
  });

  test("approval racing rejection leaves one outcome", async () => {
    const { id, baseline_id } = await propose(server, note("Second."));
    const [approval, rejection] = await Promise.all(
      ["approve", "reject"].map((verb) => server.call("POST", `/v1/proposals/${id}/${verb}`, unproven)),
    );
    expect([approval.status, rejection.status].sort()).toEqual([200, 409]);
    const approved = approval.status === 200;
    expect((await settled(server, id)).status).toBe(approved ? "active" : "rejected");
    expect((await active(server)) !== baseline_id).toBe(approved);
  });

  test("an experiment that ends late does not bring back a superseded proposal", async () => {
    const [first, late] = [await propose(server, note("Third.")), await propose(server, note("Fourth."))];
    await server.ok("POST", `/v1/proposals/${first.id}/approve`, unproven);
    const agents = await server.miniflare.getDurableObjectNamespace("AGENT", "mazda-api");
    await agents.get(agents.idFromName("mazda")).conclude(late.id, { status: "awaiting_approval", reason: "Late." });
    expect((await settled(server, late.id)).status).toBe("superseded");
    expect((await server.call("POST", `/v1/proposals/${late.id}/approve`)).status).toBe(409);
  });

  test("a rollback withdraws every later proposal, and a part's version is never used twice", async () => {
    await server.ok("POST", `${AGENT}/rollback`, { revision_id: "rev_1" });
    expect((await server.get(`${AGENT}/proposals?status=active`)).items).toEqual([]);
    await server.ok("POST", `/v1/proposals/${(await propose(server, note("Fifth."))).id}/approve`, unproven);
    const versions = (await server.get(`${AGENT}/revisions`)).items.map((item) => item.versions.context_strategy);
    expect(new Set(versions).size).toBe(versions.length);
  });

  test.each([
    ["GET", "/v1/agents/nobody/wrapper", undefined, 404],
    ["POST", "/v1/proposals/none/approve", undefined, 404],
    ["GET", "/v1/runs/none", undefined, 404],
    ["POST", `${AGENT}/rollback`, { revision_id: "rev_99" }, 404],
    ["POST", `${AGENT}/cases`, { cases: [{ id: "a", input: "text" }] }, 422],
    ["POST", `${AGENT}/proposals`, { reason: "r", commands: [{ type: "set_model", model: "bigger" }] }, 422],
    ["POST", `${AGENT}/proposals`, { reason: "r", commands: [{ type: "memory_note", id: "none", text: null }] }, 422],
  ])("%s %s refuses %j with %i", async (method, path, body, status) => {
    expect((await server.call(method, path, body)).status).toBe(status);
  });

  test("a run's report shows its amounts and keeps the document's text as text", async () => {
    const { run_id } = await server.ingest(`${receipt(1_214).text}\n<script>thanks</script>`);
    expect((await server.get(`${AGENT}/runs`)).items[0]).toEqual(await server.get(`/v1/runs/${run_id}`));
    const report = await (await server.send(`/v1/runs/${run_id}/report`)).text();
    expect(report).toContain("1,234.35");
    expect(report).toContain("&lt;script&gt;");
    expect(report).not.toContain("<script>");
    expect((await server.get("/openapi.json")).paths).toHaveProperty(["/v1/proposals/{id}/approve"]);
  });
});

describe("a sign test that has been used", () => {
  const server = useServer({ variables });

  test("is not asked again when more wins come", async () => {
    await addCases(server, "train", 2);
    await addCases(server, "holdout", 6);
    await addCases(server, "holdout", 1, SOLD);
    expect((await propose(server, DAY_FIRST, NOT_SOLD)).experiment).toMatchObject({ wins: 6, losses: 1 });
    await addCases(server, "holdout", 4);
    const again = await propose(server, DAY_FIRST, NOT_SOLD);
    expect(again).toMatchObject({ status: "inconclusive", experiment: { wins: 10, losses: 1 } });
    expect(again.experiment.p_value).toBeLessThan(0.01);
  });
});
