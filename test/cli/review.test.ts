import { expect, test } from "vitest";
import { receipt } from "../support/receipts.ts";
import { csv } from "../support/reviews.ts";
import { type Json, useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const mazda = useMazda();
const review = (...args: string[]) =>
  mazda.launch(["review", ...args], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });

test("the command and the page ask the same questions in the same order", async () => {
  const held = await server.ingest(receipt({ total: 9900 }));
  const failed = await server.ingest("{\\rtf1 Petrol}");
  const voided = await server.ingest(receipt({ cents: 7000 }));
  await server.ok("POST", `/v1/documents/${voided.id}/void`, {});
  await server.ingest(
    csv("03/20/2026,QUILL LANE LETTINGS,-40.00", "04/20/2026,QUILL LANE LETTINGS,-41.00"),
    "kind=statement",
  );

  const { questions } = await server.get("/v1/review");
  expect(questions).toMatchObject([
    { sort: "held", id: held.id },
    { sort: "failed", id: failed.id },
    { sort: "vendor", printed: true, expense_ids: { length: 2 } },
  ]);
  const listed = (await review()).stdout.match(/^\s*(?:doc|exp)_\w+/gm)?.map((id) => id.trim());
  expect(listed).toEqual(questions.map(({ id }: Json) => id));
  for (const [at, { id }] of questions.entries()) {
    expect(await (await server.send(`/review?item=${id}`)).text()).toContain(`${at + 1} of 3 ·`);
  }
  expect(JSON.parse((await review("--json")).stdout)).toMatchObject({ questions, held: [held], failed: [failed] });
});

test("voided documents crowd no failure out of the queue, which says when it has more", async () => {
  const [failed, voided] = [
    await server.ingest("{\\rtf1 A}", "entity=few"),
    await server.ingest("{\\rtf1 B}", "entity=few"),
  ];
  expect((await server.get("/v1/review?entity=few&limit=1")).more).toEqual(["failed"]);
  await server.ok("POST", `/v1/documents/${voided.id}/void`, {});
  expect(await server.get("/v1/review?entity=few&limit=1")).toMatchObject({ questions: [{ id: failed.id }], more: [] });
});
