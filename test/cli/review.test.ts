import { expect, test } from "vitest";
import { receipt } from "../support/receipts.ts";
import { csv } from "../support/reviews.ts";
import { type Json, useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const mazda = useMazda();
const run = (...args: string[]) => mazda.launch(args, { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const review = (...args: string[]) => run("review", ...args);

test("the command and the page ask the same questions in the same order", async () => {
  const held = await server.ingest(receipt({ total: 9900 }));
  const failed = await server.ingest("{\\rtf1 Petrol}");
  const voided = await server.ingest(receipt({ cents: 7000 }));
  await server.ok("POST", `/v1/documents/${voided.id}/void`, {});
  await server.ingest(
    csv("03/20/2026,ATM WITHDRAWAL,-400.00", "04/20/2026,ATM WITHDRAWAL,-410.00", "04/21/2026,ZORVATH QUILL,-5.00"),
    "kind=statement",
  );

  const { questions, uncategorised } = await server.get("/v1/review");
  expect(questions).toMatchObject([
    { sort: "note", count: 2, amount_cents: 81_000 },
    { sort: "held", id: held.id },
    { sort: "failed", id: failed.id },
  ]);
  const { stdout } = await review();
  expect(stdout).toContain("1. Note · 2 alike · 810.00 USD");
  const listed = stdout.match(/^ {2}(?:doc|exp|note)_\w+/gm)?.map((id) => id.trim());
  expect(listed).toEqual([...questions, ...uncategorised].map(({ id }: Json) => id));
  for (const [at, { id }] of questions.entries()) {
    expect(await (await server.send(`/review?item=${id}`)).text()).toContain(`${at + 1} of 3 ·`);
  }
  expect(JSON.parse((await review("--json")).stdout)).toMatchObject({ questions, held: [held], failed: [failed] });

  expect((await run("sort", questions[0].id, "transfer")).stdout).toContain("Settled 2 rows.");
  expect((await run("sort", uncategorised[0].id, "printing")).stdout).toContain("Settled 1 expense.");
  expect((await run("progress")).stdout).toMatch(/^2026-04 +2 +1 +1 +100\.0 +2 +0 +0%$/m);
});

test("voided documents crowd no failure out of the queue, which says when it has more", async () => {
  const [failed, voided] = [
    await server.ingest("{\\rtf1 A}", "entity=few"),
    await server.ingest("{\\rtf1 B}", "entity=few"),
  ];
  expect((await server.get("/v1/review?entity=few&limit=1")).counts.failed).toBe(2);
  await server.ok("POST", `/v1/documents/${voided.id}/void`, {});
  expect(await server.get("/v1/review?entity=few&limit=1")).toMatchObject({
    questions: [{ id: failed.id }],
    counts: { failed: 1 },
  });
});

test("income with no category is not passed over, by the command or the page", async () => {
  await server.ingest(
    csv("03/20/2026,DEPOSIT,400.00", "03/21/2026,MONTHLY SERVICE FEE,-5.00"),
    "kind=statement&entity=gifts",
  );
  const { code, stdout } = await review("--entity", "gifts");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^No question waits, but some income has no category/)]);
  expect(await (await server.send("/review?entity=gifts")).text()).toContain("Next: income with no category");
});
