import { request } from "node:http";
import { expect, test } from "vitest";
import { ROWS_A_MESSAGE } from "../../../src/shared/finance/contracts/statement.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();

test("a statement too long for one message to the books is posted whole, in the order of its rows", async () => {
  const count = ROWS_A_MESSAGE + 2;
  const rows = Array.from({ length: count }, (_, at) => `2025-03-14,QUILLON FERRIES,-${at + 1}.00`);
  const document = await server.ingest(["Date,Description,Amount", ...rows].join("\n"), "entity=long");
  expect(document.status).toBe("posted");
  expect(new Set(document.expense_ids).size).toBe(count);
  const last = await server.get(`/v1/expenses/${document.expense_ids.at(-1)}?entity=long`);
  expect(last).toMatchObject({ amount_cents: count * 100, documents: [{ line: count }] });
  const { lines } = await server.get(`/v1/documents/${document.id}/text`);
  expect(lines.slice(1).map(({ text }) => text)).toEqual(rows);
});

test("a large body waits while another fills the memory, and a small one does not", async () => {
  await server.makeBooks("turns");
  const path = "/v1/documents?entity=turns&kind=other";
  const headers = { authorization: `Bearer ${server.token}`, "content-length": 25 * 1024 * 1024 };
  const stalled = request(server.url + path, { method: "POST", headers }).on("error", () => {});
  await new Promise((resolve) => stalled.write(new Uint8Array(20 * 1024 * 1024), resolve));

  const answered: string[] = [];
  const send = async (name: string, size: number) => {
    const { status } = await server.send(path, { method: "POST", body: new Uint8Array(size) });
    answered.push(`${name} ${status}`);
  };
  const large = send("large", 600_000);
  for (const size of [1, 2, 3]) await send("small", size);
  expect(answered).toEqual(Array(3).fill("small 202"));
  stalled.destroy();
  await large;
  expect(answered.at(-1)).toBe("large 202");
  await server.idle();
});
