import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCanvas } from "@napi-rs/canvas";
import { describe, expect, onTestFinished, test } from "vitest";
import { receipt } from "../../support/receipts.ts";
import { type Json, type Server, startServer, useServer } from "../../support/server.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const expenses = async (entity: string, on: Server = server): Promise<Json[]> =>
  (await on.get(`/v1/expenses?entity=${entity}&limit=1000`)).items;
const correct = (id: string, body: object) => server.call("POST", `/v1/documents/${id}/correction`, body);

/** Leaves a document as a crash would: claimed, with a lease that nobody holds. */
async function strand(on: Server, id: string, { attempts = 1, until = 0 } = {}) {
  const db = await on.miniflare.getD1Database("DB");
  await db
    .prepare("update documents set status = 'running', lease = 'gone', attempts = ?, next_attempt_at = ? where id = ?")
    .bind(attempts, until, id)
    .run();
}

describe("a receipt", () => {
  test("that adds up is posted, and its run keeps the judge's evidence", async () => {
    const document = await server.ingest(receipt(), "entity=plain");
    expect(document).toMatchObject({
      kind: "receipt",
      status: "posted",
      verdict: "needs_review",
      failure_type: "missed_vendor_key",
      fields: { vendor: "Larkspur Paper Supply", date: "2026-03-14", total_cents: 2200, currency: "USD" },
    });
    expect(await expenses("plain")).toMatchObject([
      { id: document.expense_ids[0], amount_cents: 2200, status: "WAITING_FOR_PAYMENT_COUNTERPART" },
    ]);
    const { judgement } = await server.get(`/v1/runs/${document.run_id}`);
    expect(judgement.scorecard).toContainEqual(expect.objectContaining({ name: "total", result: "pass" }));
  });

  test("that does not add up is held with the reason, and posts nothing", async () => {
    const document = await server.ingest(receipt({ total: 7200 }), "entity=wrong");
    expect(document).toMatchObject({ status: "held", failure_type: "wrong_total", expense_ids: [] });
    expect(document.reason).toMatch(/22\.00/);
    expect(await expenses("wrong")).toEqual([]);
  });

  test("scanned twice in one batch is one expense, and its twin with no marks waits for a person", async () => {
    const unmarked = receipt({ cents: 5000, number: null });
    const texts = [receipt(), `${receipt()}\nThank you`, unmarked, `${unmarked}\nThank you`];
    await Promise.all(texts.map((text) => server.upload(text, "entity=twice")));
    await server.idle();
    expect((await expenses("twice")).map((expense) => expense.amount_cents).sort()).toEqual([2200, 5500]);
    const held = (await server.get("/v1/documents?entity=twice&status=held")).items;
    expect(held).toMatchObject([{ reason: expect.stringMatching(/duplicate/), verdict: "needs_review" }]);
    await correct(held[0].id, {});
    expect(await expenses("twice")).toHaveLength(3);
  });

  test("is posted although others in its batch are unreadable or no receipts", async () => {
    const good = Array.from({ length: 120 }, (_, n) => receipt({ cents: 1000 + 10 * n }));
    const bad = [new Uint8Array([0, 1, 2, 0xff, 0, 0]), "Minutes of the spring meeting", "{"];
    await Promise.all([...bad, ...good].map((content) => server.upload(content, "entity=batch&kind=receipt")));
    await server.idle();
    expect(await expenses("batch")).toHaveLength(120);
  });

  test("as a picture waits for an executor, says so, and is not counted as pending", async () => {
    const document = await server.ingest(createCanvas(40, 40).toBuffer("image/png"), "entity=picture");
    expect(document).toMatchObject({ status: "queued", reason: expect.stringMatching(/MAZDA_EXECUTOR_URL/) });
  });

  test("is verified without being stored", async () => {
    const response = await server.send("/v1/verify?entity=dry&date_order=DMY&name=<b>", {
      method: "POST",
      body: receipt({ date: "03/04/2026" }),
    });
    const verified: Json = await response.json();
    expect(verified).toMatchObject({ hold: null, fields: { date: "2026-04-03", total_cents: 2200 } });
    expect(verified.report_html).toContain("&lt;b&gt;");
    expect((await server.get("/v1/documents?entity=dry")).items).toEqual([]);
  });
});

describe("a correction", () => {
  test("fixes the books, teaches the vendor and its category at once, and becomes a case", async () => {
    const category = (await server.get("/v1/categories")).items.at(-1).key;
    const { id } = await server.ingest(receipt(), "entity=taught");
    await correct(id, { vendor: "Larkspur", category });
    const { body } = await correct(id, { total_cents: 2300 });
    expect(body).toMatchObject({ corrected: true, fields: { vendor_key: "larkspur", total_cents: 2300, category } });
    expect(await expenses("taught")).toMatchObject([{ amount_cents: 2300, vendor_key: "larkspur", category }]);

    const next = await server.ingest(receipt({ cents: 4000 }), "entity=taught");
    expect(next).toMatchObject({ verdict: "pass", fields: { vendor_key: "larkspur", category } });
    const cases: Json[] = (await server.get("/v1/agents/mazda/cases")).items;
    expect(cases.find((made) => made.id === id).expected).toEqual({ vendor: "Larkspur", category, total_cents: 2300 });
  });

  test("posts an unreadable file once it has a date and a total", async () => {
    const { id } = await server.ingest(new Uint8Array([0, 9, 9, 0xff, 0, 0]), "entity=typed");
    expect(await correct(id, { total_cents: 500 })).toMatchObject({
      status: 422,
      body: { detail: expect.stringMatching(/date/) },
    });
    expect((await correct(id, { total_cents: 500, date: "2026-02-30" })).status).toBe(422);
    expect((await correct(id, { total_cents: 500, date: "2026-02-03" })).body.status).toBe("posted");
    expect(await expenses("typed")).toMatchObject([{ amount_cents: 500, date: "2026-02-03" }]);
  });
});

describe("work that a crash left behind", () => {
  test("is taken up by the sweep, and posted once", async () => {
    const { id, expense_ids } = await server.ingest(receipt(), "entity=swept");
    await strand(server, id);
    await server.fire("* * * * *");
    await server.idle();
    expect(await server.get(`/v1/documents/${id}`)).toMatchObject({ status: "posted", expense_ids });
    expect(await expenses("swept")).toHaveLength(1);
  });

  test("fails visibly when it keeps crashing, and can be retried", async () => {
    const { id } = await server.ingest(receipt(), "entity=poison");
    await strand(server, id, { attempts: 5 });
    await server.fire("* * * * *");
    await server.idle();
    expect(await server.get(`/v1/documents/${id}`)).toMatchObject({
      status: "failed",
      reason: expect.stringMatching(/interrupted/),
    });
    await server.ok("POST", `/v1/documents/${id}/retry`);
    await server.idle();
    expect((await server.get(`/v1/documents/${id}`)).status).toBe("posted");
  });

  test("is taken up at the next start, without waiting for its lease", async () => {
    const data = mkdtempSync(join(tmpdir(), "mazda-test-"));
    onTestFinished(() => rmSync(data, { recursive: true }));
    const before = await startServer({ data });
    const { id } = await before.ingest(receipt());
    await strand(before, id, { until: Date.now() + 3_600_000 });
    await before.close();

    const after = await startServer({ data });
    onTestFinished(after.close);
    await after.idle();
    expect((await after.get(`/v1/documents/${id}`)).status).toBe("posted");
    expect(await expenses("default", after)).toHaveLength(1);
  });
});
