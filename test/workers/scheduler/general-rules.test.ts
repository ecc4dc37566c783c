import { drizzle } from "drizzle-orm/d1";
import { afterEach, beforeEach, expect, test } from "vitest";
import { describeProposal } from "../../../src/cli/commands/loop/describe-proposal.ts";
import { minionPackages } from "../../../src/shared/agents/mazda/minions/package.ts";
import { d1Cases } from "../../../src/shared/loop/store/cases.ts";
import { startModel } from "../../support/model.ts";
import { borrowServer, type Json, type Server } from "../../support/server.ts";
import { casesOf, FAMILIES, improved, listed, postRows } from "../../support/touches.ts";

let server: Server;
beforeEach(async () => {
  server = await borrowServer();
});
afterEach(() => server.close());

const expenses = () => listed(server, "/v1/expenses");
const expenseOf = async (word: string) => (await expenses()).find(({ description }) => description.includes(word));
const categoryOf = async (word: string) => (await expenseOf(word)).category;

async function approve({ id }: Json) {
  await server.ok("POST", `/v1/proposals/${id}/approve`, {});
  await server.idle();
}

async function rollBack({ baseline_id }: Json) {
  await server.ok("POST", "/v1/agents/mazda/rollback", { revision_id: baseline_id });
  await server.idle();
}

const potter = (family: string) => `RAKU ${family.toUpperCase()} PORTLAND OR`;
const sweep = (family: string) => `${family.toUpperCase()} NESTEGG PLAN`;

async function teachPotters() {
  await postRows(server, FAMILIES.map(potter));
  for (const { id } of await expenses())
    await server.ok("PATCH", `/v1/expenses/${id}`, { category: "program_supplies" });
}

async function teachSweeps() {
  await postRows(server, FAMILIES.map(sweep));
  for (const { id } of await expenses()) await server.ok("POST", `/v1/rows/${id}/reclassify`, { flow: "transfer" });
}

test("a word that corrected payees share is proposed, proven, put to use and rolled back", async () => {
  await teachPotters();
  await postRows(server, [potter("Earlier")]);
  await postRows(server, [potter("Closed")], { month: "2025-01" });
  await server.ok("POST", "/v1/months/2025-01/close", { reason: "Audited." });

  const proposal = await improved(server);
  expect(proposal).toMatchObject({ status: "awaiting_approval", experiment: { losses: 0 } });
  expect(proposal.commands[0].rule).toEqual({ kind: "category_keyword", scope: "raku", value: "program_supplies" });
  const told = describeProposal(proposal).join("\n").split("In detail:")[0];
  expect(told).toContain('A purchase that mentions "raku" belongs in Program supplies.');
  expect(told).toMatch(/RAKU \w+ PORTLAND OR, -\d+\.37: category: none → category: Program supplies/);
  expect(told).toMatch(/Of \d+ payees kept aside to test it, it did better on \d+ and worse on none/);
  expect(told).not.toMatch(/program_supplies|holdout/);
  expect(await categoryOf("EARLIER")).toBeNull();

  await approve(proposal);
  await postRows(server, [potter("Later"), potter("Mistaken")], { month: "2025-04" });
  const categories = () => Promise.all(["EARLIER", "LATER", "CLOSED", "ABARA", "MISTAKEN"].map(categoryOf));
  expect(await categories()).toEqual([
    "program_supplies",
    "program_supplies",
    null,
    "program_supplies",
    "program_supplies",
  ]);

  await server.ok("PATCH", `/v1/expenses/${(await expenseOf("MISTAKEN")).id}`, { category: "meals" });
  await server.idle();
  expect(await listed(server, "/v1/agents/mazda/watches")).toMatchObject([{ runs: 3, failures: 1 }]);

  await rollBack(proposal);
  await postRows(server, [potter("Last")], { month: "2025-05" });
  expect([...(await categories()), await categoryOf("LAST")]).toEqual([
    null,
    null,
    null,
    "program_supplies",
    "meals",
    null,
  ]);
});

test("a transfer's wording is learned, spares what a person or a receipt spoke for, and is rolled back", async () => {
  await teachSweeps();
  const proposal = await improved(server);
  expect(proposal).toMatchObject({ status: "awaiting_approval", commands: [{ rule: { value: "nestegg plan" } }] });

  await postRows(server, [sweep("Earlier"), sweep("Vouched")]);
  await server.ok("PATCH", `/v1/expenses/${(await expenseOf("VOUCHED")).id}`, { category: "insurance" });
  const before = await expenses();
  await approve(proposal);
  await postRows(server, [sweep("Later"), `${sweep("Yearly")} FEE`], { month: "2025-04" });
  const spent = async () => (await expenses()).map(({ description }) => description.split(" ")[0]).sort();
  expect(await spent()).toEqual(["VOUCHED", "YEARLY"]);

  const later = (await listed(server, "/v1/transfers")).find(({ description }) => description.includes("LATER"));
  await server.ingest(
    `Later Nestegg Plan\nDate: 2025-04-14\nAdvice ${-later.amount_cents / 100}\nTotal ${-later.amount_cents / 100}`,
  );
  expect(await expenseOf("Later")).toMatchObject({ status: "COUNTERPART_DOCUMENT_LINKED" });

  await rollBack(proposal);
  expect(await spent()).toEqual(["EARLIER", "Later", "VOUCHED", "YEARLY"]);
  expect(await expenses()).toEqual(expect.arrayContaining(before));
});

test("the watch withdraws a wording whose transfers she keeps marking as spending", async () => {
  await teachSweeps();
  const { id } = await improved(server);
  await approve({ id });
  await postRows(
    server,
    FAMILIES.slice(0, 10).map((family) => sweep(`${family}son`)),
    { month: "2025-04" },
  );
  for (const row of (await listed(server, "/v1/rows?month=2025-04")).slice(0, 8))
    await server.ok("POST", `/v1/rows/${row.id}/reclassify`, { flow: "purchase" });
  await server.idle();
  expect((await server.get(`/v1/proposals/${id}`)).status).toBe("rolled_back");
  expect(await expenses()).toHaveLength(10);
});

test("a few exceptions in a row, or one payee's many, do not withdraw a rule, but many payees' do", async () => {
  await teachPotters();
  const { id } = await improved(server);
  await approve({ id });
  async function except(word: string) {
    for (const expense of (await expenses()).filter(({ description }) => description.toUpperCase().includes(word)))
      await server.ok("PATCH", `/v1/expenses/${expense.id}`, { category: "meals", remember: false });
    await server.idle();
    return (await server.get(`/v1/proposals/${id}`)).status;
  }
  const names = (from: number, to: number, end: string) => FAMILIES.slice(from, to).map((family) => family + end);
  for (const name of names(0, 3, "berg"))
    await server.ingest(`Raku ${name}\nReceipt\nDate 2025-04-02\nTotal 7.${name.length}1`);
  await postRows(server, [...names(3, 7, "berg"), ...Array(12).fill("Oneberg")].map(potter), { month: "2025-04" });
  expect(await except("BERG")).not.toBe("rolled_back");
  expect(await listed(server, "/v1/agents/mazda/watches")).toMatchObject([{ status: "watching", failures: 8 }]);

  await postRows(server, [...names(7, 11, "stad"), "Untouched"].map(potter), { month: "2025-05" });
  await server.ingest("Raku Waiting\nReceipt\nDate 2025-05-02\nTotal 8.15");
  expect(await categoryOf("Waiting")).toBe("program_supplies");
  expect(await except("STAD")).toBe("rolled_back");
  expect([await categoryOf("UNTOUCHED"), await categoryOf("Waiting"), await categoryOf("ONEBERG")]).toEqual([
    null,
    null,
    "meals",
  ]);
});

test("a wording that takes spending for a transfer fails the safety gate", async () => {
  await teachSweeps();
  await postRows(
    server,
    FAMILIES.slice(0, 4).map((family) => `NESTEGG ${family}son ADVISERS`),
  );
  for (const { id } of await expenses())
    await server.ok("PATCH", `/v1/expenses/${id}`, { category: "professional_fees" });
  const commands = [{ type: "context_rule_patch", rule: { kind: "transfer_wording", value: "nestegg" } }];
  const { id } = await server.ok("POST", "/v1/agents/mazda/proposals", { reason: "Too broad.", commands });
  await server.idle();
  const { status, gates } = await server.get(`/v1/proposals/${id}`);
  expect([status, gates[0]]).toMatchObject(["rejected", { name: "safety", passed: false }]);
});

test("one payee's rows are one piece of evidence, and give no rule", async () => {
  await postRows(
    server,
    FAMILIES.map((_, branch) => `RAKU BRANDT #${100 + branch} PORTLAND OR`),
  );
  for (const { id } of await expenses())
    await server.ok("PATCH", `/v1/expenses/${id}`, { category: "program_supplies", remember: false });
  const cases = await casesOf(server);
  expect([cases.length, new Set(cases.map(({ identity, split }) => identity + split)).size]).toEqual([24, 1]);
  expect(await improved(server)).toBeUndefined();
});

test("a row's case reaches no model, whether it reads or proposes, and no minion borrows it", async () => {
  const model = await startModel(() => "{}");
  await server.close();
  server = await borrowServer({ variables: model.variables });
  await teachSweeps();
  await teachPotters();
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model", model_for: "all" } });
  model.calls.length = 0;
  expect((await improved(server)).experiment.wins).toBeGreaterThan(0);
  await server.ok("POST", "/v1/agents/mazda/regressions");
  await server.idle();
  model.close();
  expect(model.calls).toEqual([]);

  const store = d1Cases(drizzle(await server.miniflare.getD1Database("DB")));
  const { borrows } = minionPackages({} as Json, []).find(({ name }) => name === "router")?.learning ?? {};
  expect(await store.borrowing(borrows as Json).heads("router")).toEqual([]);
  expect(await store.borrowing({ ...borrows, except: undefined } as Json).heads("router")).toHaveLength(24);
});

test("a vendor's own category is hidden from its case, in the study, the experiment and the nightly run", async () => {
  await postRows(server, FAMILIES.map(potter));
  for (const { id, vendor } of await expenses())
    await server.ok("PATCH", `/v1/expenses/${id}`, { vendor, category: "program_supplies" });
  const vendors = await listed(server, "/v1/vendors");
  expect(vendors.filter(({ category }) => category === "program_supplies")).toHaveLength(24);
  const [{ input }] = await casesOf(server);
  const byHand = await server.ok("POST", "/v1/agents/mazda/runs", { input });
  expect(byHand.output.category).toBe("program_supplies");

  await server.ok("POST", "/v1/agents/mazda/regressions");
  await server.idle();
  expect(await listed(server, "/v1/agents/mazda/regressions")).toMatchObject([{ cases: 24, cases_right: 0 }]);
  const { status, experiment } = await improved(server);
  expect([status, experiment.wins + experiment.train.wins]).toEqual(["awaiting_approval", 24]);
  expect((await server.send(`/runs/${experiment.won_cases[0].candidate_run_id}`)).status).toBe(200);
});

test("a label that corrected vendors share is proven although each has its lesson, and posts a new vendor's bill", async () => {
  const bill = (family: string, n: number) =>
    `${family} Clinic\nReceipt\nDate 2025-03-14\nExam ${n + 50}.50\nTotal ${n + 50}.50\nGrant 50.00\nYour share ${n}.50`;
  const ids = await Promise.all(FAMILIES.map((family, n) => server.upload(bill(family, n + 10))));
  await server.idle();
  for (const [n, id] of ids.entries())
    await server.ok("POST", `/v1/documents/${id}/correction`, { total_cents: (n + 10) * 100 + 50 });
  expect(await server.ingest(bill("Abara", 70))).toMatchObject({ status: "posted", fields: { total_cents: 7050 } });
  expect((await server.ingest(bill("Early", 72))).fields.total_cents).toBe(12_250);

  const proposal = await improved(server);
  expect(proposal).toMatchObject({ status: "awaiting_approval", terms: { unit: "payee" } });
  await approve(proposal);
  await server.ingest(bill("Stranger", 71));
  expect(await expenseOf("Stranger")).toMatchObject({ amount_cents: 7150 });
});
