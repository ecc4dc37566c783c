import { expect, test } from "vitest";
import { splitOf } from "../../../src/shared/loop/cases.ts";
import { useServer } from "../../support/server.ts";
import { typeset } from "../../support/typeset.ts";
import { uploadedBooks } from "../../support/uploads.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const AGENT = "/v1/agents/mazda";

const paper = (vendor: string, date: string, body: string) =>
  `${vendor}\nReceipt\nDate ${date}\n${body.replaceAll("|", "\n")}`;
/** Held, since nothing is labelled as a total. */
const levied = (vendor: string, date: string, units: number) => paper(vendor, date, `Levied ${units}.15`);
/** Posted at its total, of which a grant pays 50.00. */
const shared = (vendor: string, date: string, units: number) =>
  paper(vendor, date, `Exam ${units + 50}.15|Total ${units + 50}.15|Grant 50.00|Your share ${units}.15`);
const statusOf = async ({ id }) => (await server.get(`/v1/documents/${id}`)).status;

async function correct({ id }, correction: object) {
  await server.ok("POST", `/v1/documents/${id}/correction`, correction);
  await server.idle();
}

test("a confirmation releases the held documents of that new vendor, and of no other", async () => {
  const books = uploadedBooks(server);
  const first = await books.ingest(levied("Tamarack Supply", "2025-03-14", 30), "receipt");
  const second = await books.ingest(levied("Tamarack Supply", "2025-03-21", 31), "receipt");
  const other = await books.ingest(levied("Juniper Hardware", "2025-03-22", 32), "receipt");
  expect([first, second, other].map(({ status }) => status)).toEqual(["held", "held", "held"]);
  const { questions } = await books.get("/v1/review");
  expect(questions.map(({ count }) => count)).toEqual([2, 1]);
  await correct(first, {});
  expect([await statusOf(second), await statusOf(other)]).toEqual(["posted", "held"]);
  expect(await books.amounts()).toEqual([3015, 3115]);
});

test("one correction of a total that was posted wrong reads the vendor's next PDF rightly", async () => {
  const books = uploadedBooks(server);
  const first = await books.ingest(shared("Larch Dental", "2025-03-14", 40), "receipt");
  expect(first).toMatchObject({ status: "posted", fields: { total_cents: 9015 } });
  await correct(first, { total_cents: 4015 });
  await books.ingest(await typeset(shared("Larch Dental", "2025-04-14", 25)), "receipt");
  expect(await books.amounts()).toEqual([2515, 4015]);
});

test("a lesson counts its uses, and forgetting it stops it and frees what it held", async () => {
  const books = uploadedBooks(server);
  await correct(await books.ingest(shared("Larch Dental", "2025-03-14", 40), "receipt"), { total_cents: 4015 });
  await books.ingest(shared("Larch Dental", "2025-04-14", 25), "receipt");
  const unlike = await books.ingest(paper("Larch Dental", "2025-04-20", "Floss 5.00|Total 5.00"), "receipt");
  expect(unlike.status).toBe("held");
  const [lesson] = await books.list("/v1/lessons?kind=layout");
  expect(lesson).toMatchObject({ field: "total", label: "your share", uses: 1 });

  expect((await books.call("DELETE", `/v1/lessons/${lesson.id}`)).status).toBe(200);
  await books.ingest(shared("Larch Dental", "2025-05-14", 10), "receipt");
  expect(await books.amounts()).toEqual([500, 2515, 4015, 6015]);
});

test("a lesson is offered for what was posted wrong, and can be taken off again", async () => {
  const books = uploadedBooks(server);
  await books.ingest(shared("Larch Dental", "2025-01-14", 10), "receipt");
  await books.post("/v1/months/2025-01/close", { reason: "A test." });
  await books.ingest(shared("Larch Dental", "2025-02-14", 20), "receipt");
  await books.ingest(paper("Larch Dental", "2025-02-20", "Floss 5.00|Total 5.00"), "receipt");
  await books.ingest(shared("Larch Rental", "2025-02-21", 30), "receipt");
  const { id } = await books.ingest(shared("Larch Dental", "2025-03-14", 40), "receipt");
  const { lessons } = await server.ok("POST", `/v1/documents/${id}/correction`, { total_cents: 4015 });
  await server.idle();
  expect(lessons).toMatchObject([{ would_change: 1 }]);
  expect(await books.amounts()).toEqual([500, 4015, 6015, 7015, 8015]);

  expect(await books.post(`/v1/lessons/${lessons[0].id}/apply`)).toMatchObject({ changed: 1 });
  await server.idle();
  expect(await books.amounts()).toEqual([500, 2015, 4015, 6015, 8015]);

  await books.call("DELETE", `/v1/lessons/${lessons[0].id}?earlier=true`);
  await server.idle();
  expect(await books.amounts()).toEqual([500, 4015, 6015, 7015, 8015]);
});

async function propose(...labels: string[]) {
  const commands = labels.map((value) => ({ type: "context_rule_patch", rule: { kind: "total_label", value } }));
  const { id } = await server.ok("POST", `${AGENT}/proposals`, { reason: "A test.", commands });
  await server.idle();
  return server.get(`/v1/proposals/${id}`);
}

async function addCases(name: string, toCase: (units: number) => object) {
  const cases = [];
  for (let made = 0, holdout = 0; holdout < 8; made++) {
    cases.push({ id: `${name}-${made}`, identity: `${name}-${made}`, ...toCase(made + 11) });
    holdout += Number((await splitOf(`${name}-${made}`)) === "holdout");
  }
  await server.ok("POST", `${AGENT}/cases`, { cases });
}

test("an approved rule posts what it reads, and a rollback holds or mends that", async () => {
  await addCases("share", (units) => ({
    input: shared("Aspen Clinic", "2025-02-14", units),
    expected: { total_cents: units * 100 + 15 },
  }));
  const books = uploadedBooks(server);
  const waiting = await books.ingest(levied("Alder Fuel", "2025-03-14", 30), "receipt");
  const closed = await books.ingest(levied("Birch Fuel", "2025-01-14", 31), "receipt");
  const confirmed = await books.ingest(levied("Cedar Fuel", "2025-03-15", 32), "receipt");
  const { revision_id } = await server.get(`${AGENT}/wrapper`);
  await server.ok("POST", `/v1/proposals/${(await propose("your share", "levied")).id}/approve`);
  await server.idle();
  await books.ingest(shared("Elm Clinic", "2025-03-16", 40), "receipt");
  const plain = await books.ingest(paper("Fir Books", "2025-03-17", "Atlas 5.00|Total 5.00"), "receipt");
  expect(await books.amounts()).toEqual([500, 3015, 3115, 3215, 4015]);

  await correct(confirmed, {});
  await books.post("/v1/months/2025-01/close", { reason: "A test." });
  await server.ok("POST", `${AGENT}/rollback`, { revision_id });
  await server.idle();
  expect(await books.amounts()).toEqual([500, 3115, 3215, 9015]);
  expect([await statusOf(waiting), await statusOf(closed)]).toEqual(["held", "posted"]);
  expect((await server.get(`/v1/documents/${plain.id}`)).run_id).toBe(plain.run_id);
  const told = async () => (await server.get("/v1/notices")).items.filter(({ id }) => id.startsWith("withdrawn-rule"));
  expect(await told()).toMatchObject([{ path: `/documents/${closed.id}` }]);

  await books.post("/v1/months/2025-01/reopen", { reason: "A test." });
  await server.idle();
  expect([await statusOf(closed), await told()]).toEqual(["held", []]);
});

test("a rollback mends an amount, and keeps the category that a lesson gave", async () => {
  await addCases("dues", (units) => ({
    input: shared("Aspen Clinic", "2025-02-14", units).replace("Your share", "Member part"),
    expected: { total_cents: units * 100 + 15 },
  }));
  const books = uploadedBooks(server);
  const { revision_id } = await server.get(`${AGENT}/wrapper`);
  await server.ok("POST", `/v1/proposals/${(await propose("member part")).id}/approve`);
  await server.idle();
  const taught = await books.ingest(paper("Zentrik", "2025-03-02", "Atlas 5.00|Total 5.00"), "receipt");
  await books.call("PATCH", `/v1/expenses/${taught.expense_ids[0]}`, { category: "insurance" });
  const ruled = await books.ingest(shared("Zentrik", "2025-03-16", 40).replace("Your share", "Member part"), "receipt");
  const expense = () => books.get(`/v1/expenses/${ruled.expense_ids[0]}`);
  const filed = { category: "insurance", category_source: { by: "lesson" } };
  expect(await expense()).toMatchObject({ amount_cents: 4015, ...filed });
  await server.ok("POST", `${AGENT}/rollback`, { revision_id });
  await server.idle();
  expect(await expense()).toMatchObject({ amount_cents: 9015, ...filed });
});

test("what a rule mends does not excuse one bill that it would post wrong", async () => {
  await addCases("part", (units) => ({
    input: shared("Aspen Clinic", "2025-02-14", units).replace("Your share", "Our portion"),
    expected: { total_cents: units * 100 + 15 },
  }));
  const input = paper("Oak Diocese", "2025-02-14", "Hall 90.00|Total 90.00|Youth fund 50.00|Our portion 40.00");
  let id = "whole";
  while ((await splitOf(id)) !== "train") id += "+";
  await server.ok("POST", `${AGENT}/cases`, { cases: [{ id, identity: id, input, expected: { total_cents: 9000 } }] });
  const { gates } = await propose("our portion");
  expect(gates.find(({ name }) => name === "safety")).toMatchObject({ passed: false });
});

test("the safety gate counts what a rule would post wrong", async () => {
  await addCases("quota", (units) => ({
    input: paper("Oak Diocese", "2025-02-14", `Quota ${units}.15`),
    expected: { total_cents: 700 },
  }));
  const { gates } = await propose("quota");
  expect(gates.find(({ name }) => name === "safety")).toMatchObject({ passed: false });
});
