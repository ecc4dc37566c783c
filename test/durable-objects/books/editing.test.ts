import { expect, test } from "vitest";
import { purchase } from "../../support/books.ts";
import { editableBooks, refusal } from "../../support/editing.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();

test("every edit can be undone, redone and undone again, last first", async () => {
  const books = await editableBooks(server);
  await books.post(purchase("doc_a"));
  const edits = [
    ["POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" }],
    ["POST", "/v1/vendors", { name: "Inkwell Press", category: "printing" }],
    ["PATCH", "/v1/vendors/larkspur_hardware", { name: "Larkspur Tools", add_aliases: ["LKSP"], category: null }],
    ["POST", "/v1/vendors/larkspur_hardware/merge", { into: "Inkwell Press" }],
    ["POST", "/v1/categories", { name: "Garden", parent: "program" }],
    ["PATCH", "/v1/categories/garden", { name: "Allotment", functional_class: "fundraising" }],
    ["DELETE", "/v1/categories/garden?into=travel"],
    ["DELETE", "/v1/categories/printing?into=travel"],
  ];
  const done = [];
  for (const [method, path, body] of edits) {
    const before = await books.state();
    const change = await books.ok(method, path, body);
    const after = await books.state();
    expect(after, path).not.toEqual(before);
    const undone = await books.undo(change);
    expect(await books.state(), `${path} ${undone.body.detail}`).toEqual(before);
    await books.undo(undone.body);
    expect(await books.state(), path).toEqual(after);
    done.unshift({ change, before });
  }
  for (const { change, before } of done) {
    expect(await books.undo(change)).toMatchObject({ status: 200 });
    expect(await books.state()).toEqual(before);
  }
}, 60_000);

test("a posting and a correction each name their own way back", async () => {
  const books = await editableBooks(server);
  await books.post(purchase("doc_a"));
  await books.correct(purchase("doc_a"), { total_cents: 1300 });
  const [corrected, posted] = await books.items("/v1/history");
  expect(await books.undo({ change_id: corrected.id })).toMatchObject(refusal(409, "Correct the document again"));
  expect(await books.undo({ change_id: posted.id })).toMatchObject(refusal(409, "Void the document"));
});
