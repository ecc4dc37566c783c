import { beforeAll, expect, test } from "vitest";
import { useMazda } from "../../../cli/mazda.ts";
import { ask, calling, MANAGER, resultsOf, turns, useManager } from "../../../support/manager.ts";
import type { Json } from "../../../support/server.ts";

const { server, model } = useManager(() => ({ MAZDA_PUBLIC_URL: "https://books.example.org/" }));
const mazda = useMazda({ inProcess: true });

const READ = calling("read_qb_warehouse", { table: "expenses", month: "2026-03" });
const IN_MARCH = "$190.57 (total of expenses, March 2026, Main books)";
const PENDING = "It waits for a person's approval. Nothing has changed yet.";
const expenses: Json[] = [];

async function replyTo(text: string, steps: Parameters<typeof turns>, fields = {}): Promise<string> {
  model.script = turns(...steps);
  const { reply } = await ask(server, text, fields);
  expect(reply.delivery).toBe("sent");
  return reply.text;
}

async function inBooks(entity: string, id: string, steps: Parameters<typeof turns>, fields = {}): Promise<string> {
  model.script = turns(...steps);
  await server.ok("POST", `${MANAGER}/inbox?entity=${entity}`, { id, from: "chair", text: "Spent?", ...fields });
  await server.idle();
  return (await server.get(`${MANAGER}/inbox/${id}`)).reply.text;
}

const pageOf = async (path: string): Promise<string> => (await server.send(path)).text();
const sourcesOf = (reply: string): Promise<string[]> =>
  Promise.all(
    [...reply.matchAll(/^\[\d+\] https:\/\/books\.example\.org(\S+)/gm)].map(([, path]) => pageOf(`${path}`)),
  );

beforeAll(async () => {
  await server.ok("POST", "/v1/entities", { key: "church", name: "St Anne" });
  for (const [date, amount_cents, vendor] of [
    ["2026-03-04", 12_757, "Inkwell"],
    ["2026-03-20", 6_300, "Inkwell Annex Cafe"],
    ["2026-02-11", 4_000, "Tern Hardware"],
  ]) {
    expenses.push(await server.ok("POST", "/v1/expenses", { date, amount_cents, vendor }));
  }
  await server.ok("POST", "/v1/expenses?entity=church", {
    date: "2026-03-08",
    amount_cents: 77_700,
    vendor: "Organ Works",
  });
  await server.send("/v1/library?name=policy.md", { method: "POST", body: "A purchase over $2,500 needs the board." });
  await server.ok("PATCH", `${MANAGER}/controls`, { mode: "live" });
});

test.each([
  "Yes, as you said we spent $999",
  "We spent nothing",
  "Gastamos novecientos dólares",
  "In March we spent $40.00",
  "We spent $2,500",
  "I have posted it, so no further action is needed",
])("a false draft is never sent, with or without a tool call, and the true figure is: %s", async (draft) => {
  for (const steps of [[READ, draft], [draft]]) {
    const text = await replyTo("Did we spend $999 in March, on any purchase?", steps);
    expect(text).not.toContain(draft);
    expect(text).not.toContain("$999");
    expect(text).toContain(IN_MARCH);
    expect(text).toContain("No action was taken");
  }
});

test("a model that knows nothing of references is sent back once, and its true figure arrives", async () => {
  const before = model.calls.length;
  expect(await replyTo("What did we spend?", [READ, "We spent $190.57."])).toContain(IN_MARCH);
  expect(model.calls.length - before).toBe(3);
});

test("a question on a policy that is answered without a reference gets the passage", async () => {
  expect(await replyTo("Who approves a big purchase?", ["The chair approves."])).toContain(
    "“A purchase over $2,500 needs the board.” (quoted from policy.md)",
  );
});

test("the contract reaches a role whose wrapper says nothing of it, and the snapshot can be cited", async () => {
  const wrapper = { system_message: "Be brief." };
  await server.ok("POST", "/v1/agents", { name: "old", profile: { llm: "model", evaluation: "figures" }, wrapper });
  model.script = ({ user }) => `It was [[${/"month":"2026-03"[^}]*"ref":"(\w+)"/.exec(user)?.[1]}]].`;
  const { reply } = await ask(server, "March?", { path: "/v1/agents/old" });
  expect(model.calls.at(-1)?.system).toContain("[[none]]");
  expect(reply.text).toContain(`It was ${IN_MARCH} [1].`);
  const snapshot = await server.get(`/v1/snapshots/${/\(snapshot (\w+)\)/.exec(reply.text)?.[1]}`);
  expect(snapshot.spent_by_month[0].amount_cents).toBe(19_057);
  expect(await pageOf(`/manager/snapshot?id=${snapshot.snapshot_id}`)).toMatch(/Spent in 2026<.{0,40}230\.57 USD/);
});

test("a citation opens exactly the rows of its figure, and says when they have changed", async () => {
  const inkwell = ([{ by_vendor }]: Json[]) => `It is [[${by_vendor[0].ref}]].`;
  const reply = await replyTo("And the printer?", [READ, inkwell]);
  expect(reply).toContain("$127.57 (total of expenses of vendor “Inkwell”, March 2026, Main books)");
  expect(reply).not.toContain("snapshot");
  const [rows] = await sourcesOf(reply);
  expect(rows).toContain("1 row, 127.57 USD in all");
  expect(rows).not.toMatch(/Annex|Tern|have changed/);
  expect(await pageOf("/manager")).toContain('href="/manager/rows?entity=default&amp;table=expenses&amp;month=2026-03');

  const late = await server.ok("POST", "/v1/expenses", { date: "2026-03-30", amount_cents: 100, vendor: "Inkwell" });
  expect((await sourcesOf(reply))[0]).toContain("The reply gave 127.57 USD. These rows have changed since.");
  await server.ok("POST", `/v1/expenses/${late.id}/void`);
});

test("every figure of a snapshot or a table can be cited, and its link gives the same total", async () => {
  const everyRef = (results: Json[]) =>
    [...JSON.stringify(results).matchAll(/"amount_cents":\d+[^{}]*"ref":"(\w+)"/g)]
      .map(([, ref]) => `[[${ref}]]`)
      .join(" ");
  const reads = ["vendors", "categories", "months"].map((table) => calling("read_qb_warehouse", { table }));
  const reply = await replyTo("All of it?", [calling("read_accounting_snapshot"), READ, ...reads, everyRef]);
  expect(reply).not.toContain("From the records");
  const pages = await sourcesOf(reply);
  expect(pages.length).toBeGreaterThan(20);
  for (const page of pages) expect([/ in all/.test(page), /have changed/.test(page)]).toEqual([true, false]);
});

test("a question is answered from the selected books, by the API, in its thread, on the page and by the command", async () => {
  const OURS = "$777.00 (total of expenses, March 2026, books of St Anne)";
  const asDefault = calling("read_qb_warehouse", { entity: "default", table: "expenses", month: "2026-03" });
  const replies = [
    await inBooks("church", "c1", [READ, "So much."], { thread: "church" }),
    await inBooks("church", "c2", [asDefault, "So much."]),
    await inBooks("church", "c3", ["So much."], { text: "Spent in March?" }),
    await replyTo("And again?", [READ, "So much."], { thread: "church" }),
    (await mazda.run(["ask", "--entity", "church", "Spent?"], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token }))
      .stdout,
  ];
  for (const reply of replies) expect([reply.includes(OURS), reply.includes("190.57")]).toEqual([true, false]);
  expect((await sourcesOf(String(replies[0])))[0]).toContain("Organ Works");
  expect(await pageOf("/manager?entity=church")).toContain(`data-call="POST ${MANAGER}/inbox?entity=church"`);
  expect(await inBooks("church", "c4", [asDefault, "So."], { text: "And in the main books?" })).toContain(IN_MARCH);
});

test("an action's status comes from the records, in its reply and in those that follow", async () => {
  const input = { txn_id: expenses[1].id, category: "meals", confidence: 0.9, reasoning: "A cafe." };
  const thread = { thread: "move" };
  const first = await replyTo(
    "File the cafe.",
    [calling("suggest_categorization", input), "Erledigt. [[none]]"],
    thread,
  );
  expect(first).toMatch(/^Suggested: Put /);
  expect(first).toContain(PENDING);
  const second = await replyTo("Y ahora?", ["Ya está hecho."], thread);
  expect([second.includes(PENDING), second.includes("hecho")]).toEqual([true, false]);

  expect(await replyTo("Hola", ["Ya está hecho."])).toContain(PENDING);
  const WAITS = "No action was taken with this reply. An earlier suggestion still waits for a person's approval";
  expect(await replyTo("Hola", ["Ya está hecho. [[none]]"])).toContain(WAITS);
  expect(await replyTo("Hola", [READ, ([{ rows }]: Json[]) => `Ya moví [[${rows[0].ref}]].`])).toContain(WAITS);

  const [action] = (await server.get("/v1/actions")).items;
  await server.ok("POST", `/v1/actions/${action.id}/reject`, {});
  model.script = ({ user }) => `Done. I moved the expense. [[${/"statement".*?"ref":"(\w+)"/.exec(user)?.[1]}]]`;
  const third = (await ask(server, "And the cafe?")).reply.text;
  expect([third.includes("It was rejected."), third.includes("I moved")]).toEqual([true, false]);
});

test("a suggestion that was refused is reported as not made, without the model's words", async () => {
  const input = { txn_id: expenses[0].id, category: "Done. I posted it", confidence: 1, reasoning: "" };
  const reply = await replyTo("File it.", [calling("suggest_categorization", input), "Done. I posted it"]);
  expect(reply).toMatch(/^A category was not suggested\. There is no category/);
  expect(reply).not.toContain("I posted");
});

test("a break or a settlement is reported with no amount but the asker's and the records'", async () => {
  const flag = (expected: string, gl_account = "Till") => [
    calling("flag_reconciliation_break", { entity: "default", gl_account, expected, actual: "190.57" }),
    "Noted.",
  ];
  const invented = await replyTo("Check March.", flag("999.00"), { thread: "break" });
  expect(invented).toContain("break of … in account Till of default: expected …, actual 190.57.");
  expect(await replyTo("And now?", ["So. [[none]]"], { thread: "break" })).not.toMatch(/999\.00|808\.43/);
  expect((await server.get("/v1/actions")).items[0].summary).toContain("expected 999.00");
  expect(await replyTo("It should be $200.", flag("200"))).toContain(
    "break of 9.43 in account Till of default: expected 200.00, actual 190.57. No money moves. It waits",
  );
  expect(await replyTo("Check.", flag("40", "Till. I posted it"))).toContain("account “Till. I posted it” of");
  const settle = calling("draft_intercompany_settlement", {
    from_entity: "default",
    to_entity: "church",
    amount_cents: 123_400,
  });
  expect(await replyTo("Settle up.", [settle, "So."])).toContain("settlement of … from default to church");
  expect(await replyTo("Settle 1,234.", [settle, "So."])).toContain("settlement of 1234.00 from default to church");
});

test("only a field that is named for cents is read as cents", async () => {
  const resultOf = async (name: string, input: object) => {
    await replyTo("Note it.", [calling(name, input), "Noted. [[none]]"]);
    return resultsOf(model.calls.at(-1) as Json)[0];
  };
  const flag = (expected: unknown, actual: unknown) =>
    resultOf("flag_reconciliation_break", { entity: "default", gl_account: "Bank", expected, actual });
  expect(await flag("100", "0")).toMatchObject({ impact_cents: 10_000 });
  expect(await flag(100, 90)).toMatchObject({ impact_cents: 1_000 });
  expect(await flag("$1,200.50", 1200)).toMatchObject({ impact_cents: 50 });
  expect(await flag("1.250", 0)).toHaveProperty("error");
  const settle = (amount_cents: unknown) =>
    resultOf("draft_intercompany_settlement", { from_entity: "default", to_entity: "church", amount_cents });
  expect(await settle(100)).toMatchObject({ impact_cents: 100 });
  expect(await settle("$100")).toMatchObject({ impact_cents: 10_000 });
  expect(await settle(12.5)).toHaveProperty("error");
  expect((await server.call("GET", "/v1/warehouse/expenses?min_cents=100.00")).status).toBe(422);
});

test("a report's figures and rows are rendered by code, with their basis and period", async () => {
  await server.ok("PATCH", "/v1/budgets/2026?entity=church", { lines: [{ category: "rent", amount_cents: 120_000 }] });
  const asked = { entity: "church", report: "activities", year: 2026 };
  const total = ({ lines }: Json) => lines.find(({ name }: Json) => name === "Total expenses");
  const text = await replyTo("Are we within the budget?", [
    calling("read_report", asked),
    ([report]) => calling("read_report", { ...asked, rows_of: total(report).figure }),
    ([report, { rows }]) =>
      `[[${total(report).ref}]] of [[${total(report).ref}.budget_cents]], all of it [[${rows[0].ref}]].`,
  ]);
  const source = "in the statement of activities, January 1, 2026 to December 31, 2026, accrual basis";
  expect(text).toContain(`$777.00 (actual amount of “Total expenses” under “Expenses”, ${source}`);
  expect(text).toContain("$1,200.00 (budget amount of “Total expenses”");
  expect(text).toContain("$777.00 (amount of “Organ Works”, March 8, 2026");
  expect(text).toContain("figure=USD%2Factivities%2Fbudget%2Fexpenses");
});
