import { expect } from "vitest";
import { linesIn } from "../../src/shared/books/exchange/report-text.ts";
import { openBooks } from "./paperwork.ts";
import type { Json, Server } from "./server.ts";

export const sum = (items: Json[], field = "amount_cents") => items.reduce((all, item) => all + item[field], 0);

export const tableOf = (report: Json, key: string, currency = "USD") =>
  report.tables.find((table: Json) => table.key === key && table.currency === currency);

export const byColumn = (table: Json, line: Json) =>
  Object.fromEntries(
    table.columns.flatMap(({ key }: Json, at: number) =>
      line.figures[at] ? [[key, line.figures[at].amount_cents]] : [],
    ),
  );

/** Each line's amounts by column, under its name. */
export function amountsOf(report: Json, key = report.tables[0].key, currency = "USD") {
  const table = tableOf(report, key, currency);
  return table ? Object.fromEntries(linesIn(table).map(({ line }) => [line.name, byColumn(table, line)])) : {};
}

export const figuresOf = (report: Json): Json[] =>
  report.tables.flatMap((table: Json) => linesIn(table).flatMap(({ line }) => line.figures.filter(Boolean)));

export async function reportingBooks(server: Server, ...papers: Json[]) {
  const books = await openBooks(server, ...papers);
  async function ok(method: string, path: string, body?: Json) {
    const reply = await books.call(method, path, body);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    return reply.body;
  }
  const report = (name: string, query: Json = {}) => ok("GET", `/v1/reports/${name}?${new URLSearchParams(query)}`);
  async function rowsOf({ query }: Json, limit = 1_000, cursor?: string): Promise<Json[]> {
    const { items, next_cursor } = await report("rows", { ...query, limit, ...(cursor && { cursor }) });
    return next_cursor ? [...items, ...(await rowsOf({ query }, limit, next_cursor))] : items;
  }
  const categorise = async (words: string, category: string, more: Json = {}) => {
    for (const { id, description } of await books.expenses())
      if (description.toLowerCase().includes(words))
        await ok("PATCH", `/v1/expenses/${id}`, { category, remember: false, ...more });
  };
  return { ...books, ok, report, rowsOf, categorise };
}
