import { expect, test } from "vitest";
import { useMazda } from "../../../cli/mazda.ts";
import { purchase } from "../../../support/books.ts";
import { receipt } from "../../../support/receipts.ts";
import { csv, failed, reviewLate, reviewOf, reviewsOf, sql } from "../../../support/reviews.ts";
import { type Json, useServer } from "../../../support/server.ts";

const server = useServer({ variables: { MAZDA_REPO_PATH: "/srv/mazda", MAZDA_EXECUTOR_URL: "" } });
const mazda = useMazda({ inProcess: true });

const PASSED = { verdict: "PASS", outcome: "A" };
const DEFECT = { verdict: "FAIL", outcome: "C", coaching: [], next_attempt: null };
const url = ({ id }: Json) => `/v1/documents/${id}/file`;

const plant = ({ run_id }: Json, path: string, value: unknown) =>
  sql(
    server,
    "update traces set tool_calls = json_set(tool_calls, ?, json(?)) where id = ?",
    path,
    JSON.stringify(value),
    run_id,
  );

async function booksOf(entity: string): Promise<Json> {
  return (await server.miniflare.getDurableObjectNamespace("BOOKS")).getByName(entity);
}

test("a posting is recorded with the references before and after, and passes all five checks", async () => {
  const statement = await server.ingest(csv("2026-03-15,LARKSPUR PAPER SUPPLY,-22.00"), "entity=plain&kind=statement");
  const document = await server.ingest(receipt(), "entity=plain");

  const { tool_calls } = await server.get(`/v1/runs/${document.run_id}`);
  expect(tool_calls.at(-1)).toMatchObject({
    name: "books.post",
    result: {
      result: "inserted",
      expense_id: statement.expense_ids[0],
      before: { receipt_url: null, document_url: url(statement) },
      after: { receipt_url: url(document), document_url: url(statement), moms_ledger: null },
    },
  });
  for (const each of [statement, document]) {
    const review = await reviewOf(server, each);
    expect(review).toMatchObject(PASSED);
    expect(review.checks.map(({ name }: Json) => name)).toEqual([
      "association",
      "field",
      "preserved",
      "expense",
      "actions",
    ]);
    expect(review.report_markdown).not.toContain("Escalation");
  }
});

test("a receipt whose own sums are wrong is rightly held, and passes", async () => {
  const document = await server.ingest(receipt({ total: 9900 }), "entity=held");
  expect(document.status).toBe("held");
  expect(await reviewOf(server, document)).toMatchObject({
    ...PASSED,
    summary: expect.stringContaining("waits for a person"),
  });
});

test("conflicts, tips, settlements, edits, voids and reclassifying are no failures, however late the review", async () => {
  const send = (text: string, kind = "receipt") => server.ingest(text, `entity=later&kind=${kind}`);
  const act = (method: string, path: string, body: Json) => server.ok(method, `${path}?entity=later`, body);
  const invoice = await send(receipt({ cents: 1000, vendor: "Quillon Print" }), "invoice");
  const first = await send(receipt());
  const second = await send(`${receipt()}\nCustomer copy`);
  const meal = await send(receipt({ cents: 4000, vendor: "Juniper Bistro" }));
  const [repaid, alsoRepaid, edited, voided, refiled] = await Promise.all(
    [5000, 6000, 7000, 8000, 9000].map((cents) => send(receipt({ cents }))),
  );
  const ledger = await send(
    "Check,Date,Payee,Amount\n1041,03/14/2026,Quillon Print,11.00\n1042,03/15/2026,Alder Hall,80.00",
    "moms_ledger",
  );
  const rows = [
    "2026-03-15,QUILLON PRINT,-11.00",
    "2026-03-15,JUNIPER BISTRO,-52.00",
    "2026-03-20,REIMBURSE J ALDER,-121.00",
    "2026-03-21,DONATION,500.00",
  ];
  const statement = await send(csv(...rows), "statement");
  const overlap = await send(csv(...rows, "2026-03-22,BANK FEE,-5.00"), "statement");
  expect(statement.expense_ids.slice(0, 2)).toEqual([invoice.expense_ids[0], meal.expense_ids[0]]);
  expect(second.expense_ids).toEqual(first.expense_ids);
  expect(ledger.expense_ids).toEqual(invoice.expense_ids);
  expect((await server.get(`/v1/runs/${statement.run_id}`)).tool_calls[0].result.displaced).toMatchObject([
    { field: "document_url", before: url(invoice), after: url(statement), fate: "gave_way" },
  ]);

  const expense_ids = [...repaid.expense_ids, ...alsoRepaid.expense_ids];
  await act("POST", `/v1/expenses/${statement.expense_ids[2]}/settle`, { expense_ids });
  await act("PATCH", `/v1/expenses/${edited.expense_ids[0]}`, { amount_cents: 123, date: "2024-01-01" });
  await act("PATCH", `/v1/expenses/${meal.expense_ids[0]}`, { amount_cents: 9999 });
  await act("POST", `/v1/expenses/${first.expense_ids[0]}/void`, { reason: "Private." });
  await act("POST", `/v1/documents/${voided.id}/void`, { reason: "Not ours." });
  await act("POST", `/v1/documents/${refiled.id}/reclassify`, { kind: "invoice" });
  await server.idle();

  const all = [invoice, first, second, meal, repaid, alsoRepaid, edited, voided, refiled, ledger, statement, overlap];
  for (const document of all) {
    expect(await reviewOf(server, document)).toMatchObject(PASSED);
    expect(await reviewLate(server, document)).toMatchObject(PASSED);
  }
});

test("a dead reference is a defect: it is escalated and a person is told, and nobody is coached", async () => {
  const statement = await server.ingest(csv("2026-03-15,LARKSPUR PAPER SUPPLY,-34.10"), "entity=dead&kind=statement");
  await (await server.miniflare.getR2Bucket("FILES")).delete(`files/${statement.sha256}`);
  const document = await server.ingest(receipt({ cents: 3100 }), "entity=dead");

  const review = await reviewOf(server, document);
  expect(review).toMatchObject(DEFECT);
  expect(failed(review)).toEqual(["actions"]);
  const block = review.report_markdown.split("\n## Escalation\n")[1];
  expect(block).toContain(`repo_path: /srv/mazda\nbug_description: |\n  The actions check failed. ${url(statement)}`);
  const db = await server.miniflare.getD1Database("DB");
  expect(await db.prepare("select kind from notices where id = 'defect:actions'").first()).toEqual({ kind: "failed" });
  expect((await server.get("/v1/reviews?verdict=FAIL")).items.map(({ id }: Json) => id)).toEqual([document.run_id]);

  // A review that is done again, as after a crash, is no new sighting.
  await reviewLate(server, document);
  expect((await server.get("/v1/escalations")).items).toMatchObject([
    {
      ...{ bug_id: "intake-actions", outcome: "C", status: "waiting", sightings: 1 },
      ...{ run_id: document.run_id, repo_path: "/srv/mazda", metadata: { document_path: url(document) } },
    },
  ]);
});

test("a receipt that the books hold in another field fails", async () => {
  const document = await server.ingest(receipt(), "entity=field");
  await (await booksOf("field")).postPurchases([purchase(document.id, { kind: "invoice" })]);

  const review = await reviewLate(server, document);
  expect(review).toMatchObject(DEFECT);
  expect(failed(review)).toEqual(["field"]);
  expect(review.summary).toContain("a receipt belongs in receipt_url");
});

test("a claim of success that the books do not bear out fails, with or without a recorded posting", async () => {
  const real = await server.ingest(receipt(), "entity=claim");
  const held = await server.ingest(receipt({ cents: 2500, total: 9900 }), "entity=claim");
  await sql(server, "update documents set status = 'posted' where id = ?", held.id);
  expect(await reviewLate(server, held)).toMatchObject({
    ...DEFECT,
    summary: expect.stringContaining("never took it"),
  });

  const copy = "select replace(tool_calls, ?, ?), judgement from traces where id = ?";
  await sql(
    server,
    `update traces set (tool_calls, judgement) = (${copy}) where id = ?`,
    real.id,
    held.id,
    real.run_id,
    held.run_id,
  );
  expect(await reviewLate(server, held)).toMatchObject({
    ...DEFECT,
    summary: expect.stringContaining("hold 0 of its 1"),
  });
});

test.each([
  ["another amount", "$[0].input.total_cents", 2201, "association"],
  ["another date", "$[0].input.date", "2026-03-15", "association"],
  ["another expense", "$[0].result.expense_id", "exp_other", "expense"],
  ["a reference overwritten", "$[0].result.before", { moms_ledger: "/v1/documents/doc_page/file" }, "preserved"],
  ["a crash of the books", "$[0].result", { result: "held", reason: "No.", crashed: true }, "books"],
])("a posting that shows %s fails", async (name, path, value, check) => {
  const document = await server.ingest(receipt(), `entity=${name.replaceAll(" ", "-")}`);
  await plant(document, path, value);
  const review = await reviewLate(server, document);
  expect(review).toMatchObject(DEFECT);
  expect(failed(review)[0]).toBe(check);
});

test("a long statement is checked as a set, and its report stays short", async () => {
  const rows = Array.from({ length: 10_000 }, (_, at) => `2026-0${1 + (at % 9)}-1${at % 10},SHOP ${at},-${at + 1}.25`);
  const document = await server.ingest(csv(...rows), "entity=long&kind=statement");
  const review = await reviewOf(server, document);
  expect(review).toMatchObject(PASSED);
  expect(review.report_markdown).toContain("Links to expenses: 10000");
  expect(review.report_markdown.length).toBeLessThan(1_500);

  await plant(document, "$[0].input.rows", 10_001);
  expect(await reviewLate(server, document)).toMatchObject(DEFECT);
}, 60_000);

test("a person's correction turns a pass into outcome B, and naming an unknown vendor does not", async () => {
  const document = await server.ingest(receipt(), "entity=corrected");
  const correct = async (labels: Json) => {
    await server.ok("POST", `/v1/documents/${document.id}/correction`, labels);
    await server.idle();
    return reviewOf(server, document);
  };
  expect(await correct({ vendor: "Larkspur Paper Supply" })).toMatchObject(PASSED);

  const review = await correct({ date: "2026-03-12" });
  expect(review).toMatchObject({ verdict: "FAIL", outcome: "B", next_attempt: null });
  expect(review.coaching).toEqual([expect.stringContaining("day of the purchase")]);
  expect(await reviewsOf(server, document)).toHaveLength(1);
});

test("a document that has waited past the stated time is stalled", async () => {
  const picture = Uint8Array.from(
    atob("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="),
    (letter) => letter.charCodeAt(0),
  );
  const document = await server.ingest(picture, "entity=stalled");
  const after = async (minutes: number) => {
    await sql(server, "update owed_reviews set due_at = due_at - ? where id = ?", minutes * 60_000, document.id);
    await server.fire("* * * * *");
    await server.idle();
    return reviewsOf(server, document);
  };
  expect(await after(50)).toEqual([]);
  expect(await after(10)).toMatchObject([
    { verdict: "STALLED", run_id: null, summary: expect.stringContaining("OCR") },
  ]);
});

test("a document that intake broke down on each time is a defect, though it has no run", async () => {
  const document = await server.ingest(receipt({ cents: 4400, total: 100 }), "entity=crash");
  await sql(
    server,
    "update documents set status = 'queued', attempts = 5, next_attempt_at = 1 where id = ?",
    document.id,
  );
  await server.fire("* * * * *");
  await server.idle();
  expect(await server.get(`/v1/runs/${document.id}/review`)).toMatchObject({ ...DEFECT, run_id: null });
});

test("the report comes as Markdown on request, and by command", async () => {
  const document = await server.ingest(receipt(), "entity=report");
  const { report_markdown } = await reviewOf(server, document);
  const response = await server.send(`/v1/runs/${document.run_id}/review`, { headers: { accept: "text/markdown" } });
  expect([response.headers.get("content-type"), await response.text()]).toEqual([
    "text/markdown; charset=utf-8",
    report_markdown,
  ]);
  expect((await server.call("GET", "/v1/runs/run_none/review")).status).toBe(404);

  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  expect((await mazda.run(["trainer", document.run_id], env)).stdout).toBe(report_markdown);
  expect((await mazda.run(["trainer", "--verdict", "pass"], env)).stdout).toMatch(
    new RegExp(`${document.run_id} +PASS`),
  );
});

test("a registered agent's run is graded by its tool results and its verdict, whatever it says", async () => {
  const wrapper = { system_message: "Send what you are given.", prompt_template: "{{input}}" };
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name: "clerk", profile, wrapper });
  async function graded(output: string, ...results: Json[]) {
    const tool_calls = results.map((result) => ({ name: "send", input: {}, decision: "ran", result }));
    const run = await server.ok("POST", "/v1/agents/clerk/runs", {
      input: "Send it.",
      expected: "sent",
      output,
      tool_calls,
    });
    await server.idle();
    return (await reviewOf(server, { run_id: run.run_id ?? run.id })).verdict;
  }
  const error = { error: "The mailbox is full." };
  expect(await graded("sent", error, { ok: true })).toBe("PASS");
  expect(await graded("sent", error)).toBe("FAIL");
  expect(await graded("lost", { ok: true })).toBe("FAIL");
});
