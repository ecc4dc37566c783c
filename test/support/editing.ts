import { expect } from "vitest";
import { newBooks } from "./books.ts";
import type { Json, Server } from "./server.ts";

export const refusal = (status: number, cause: string) => ({
  status,
  body: { detail: expect.stringContaining(cause) },
});

/** New books, with short ways to edit them and to post a bank's rows, each as `[date, cents, description]`. */
export async function editableBooks(server: Server) {
  const books = await newBooks(server);
  async function ok(method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await books.call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.body.detail}`);
    return reply.body;
  }
  const blank = { posted_date: null, currency: null, bank_id: null, check_number: null, type: null, account: null };
  const unprinted = { account_type: "bank", currency: "USD", period: null, opening_cents: null, closing_cents: null };
  const entry = { date: "2025-03-14", amount_cents: 1250, vendor: "Larkspur Hardware" };
  const items = async (path: string) => (await ok("GET", path)).items;
  return {
    ...books,
    ok,
    items,
    enter: (fields: Json = {}) => ok("POST", "/v1/expenses", { ...entry, ...fields }),
    undo: ({ change_id }: Json) => books.call("POST", `/v1/history/${change_id}/undo`),
    close: (month = "2025-03") => ok("POST", `/v1/months/${month}/close`, { reason: "The board has seen it" }),
    state: () =>
      Promise.all(["expenses", "vendors", "category-tree", "review-notes"].map((list) => items(`/v1/${list}`))),
    statement: (document_id: string, rows: Json[], printed: Json = {}) =>
      books.rpc("postStatement", {
        document_id,
        kind: "statement",
        account: null,
        statement: {
          ...unprinted,
          account: "4411",
          rows: rows.map(([date, amount_cents, description], line) => ({
            ...blank,
            date,
            amount_cents,
            description,
            line,
          })),
          ...printed,
        },
      }),
  };
}
