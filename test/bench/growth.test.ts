import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import {
  addingVendors,
  costsOf,
  exporting,
  importingVendors,
  overlappingDownloads,
  payEach,
  type Scenario,
} from "../../bench/speed/growth.ts";
import { metered } from "../../bench/speed/meter.ts";
import { categoriseExpenses, listExpenses } from "../../src/shared/books/operations/expenses.ts";
import { exportIncome } from "../../src/shared/documents/operations/books.ts";
import { getReviewQueue, uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { newBooks, purchase } from "../support/books.ts";
import { useServer } from "../support/server.ts";

const server = useServer({ rewire: metered });

/** How many times the rows are read for four times the size, by what the scenario measures. */
async function growth(scenario: Scenario, size: number) {
  const [small, large] = [await costsOf(server, scenario, size), await costsOf(server, scenario, 4 * size)];
  return Object.fromEntries([...small].map(([name, { rows }]) => [name, large.get(name).rows / rows]));
}

const categorising: Scenario = async (api, size, measure) => {
  await payEach(api, size);
  const expense_ids = (await api.list(listExpenses, {})).map(({ id }) => id);
  await measure("edit", () => api.call(categoriseExpenses, {}, { category: "printing", expense_ids }));
};

const reviewingUnnamed: Scenario = async (api, size, measure) => {
  const checks = Array.from({ length: size }, (_, n) => `2025-03-14,CHECK ${1_000 + n},-${10 + n}.00`);
  await api.upload(
    uploadDocument,
    { name: "bank.csv" },
    Buffer.from(["Date,Description,Amount", ...checks].join("\n")),
  );
  await api.idle();
  await measure("queue", () => api.call(getReviewQueue, {}));
};

test.each([
  ["the review of payments that name no payee", reviewingUnnamed, 20],
  ["importing new vendors", importingVendors, 25],
  ["adding vendors one at a time", addingVendors, 10],
  ["one edit over many payees", categorising, 25],
  ["a full export", exporting, 50],
])("%s reads rows in proportion to its size", async (_, scenario, size) => {
  const ratios = Object.values(await growth(scenario, size));
  expect(Math.min(...ratios)).toBeGreaterThan(2);
  expect(Math.max(...ratios)).toBeLessThan(5);
});

test("a month reads rows in proportion to its overlapping downloads", async () => {
  expect((await growth(overlappingDownloads, 6))["Their month, read"]).toBeLessThan(5);
});

test("a month's income is exported without reading the other months", async () => {
  const exportingMay: Scenario = async (api, size, measure) => {
    await payEach(api, size);
    const may = "Date,Description,Amount\n2025-05-06,MOBILE DEPOSIT,750.00\n2025-05-07,QUILLON FERRIES,-4.50\n";
    await api.upload(uploadDocument, { name: "may.csv", account: "checking" }, Buffer.from(may));
    await api.idle();
    await measure("income", async () => {
      const file = await api.download(exportIncome, { from: "2025-05-01", to: "2025-05-31" }).then(buffer);
      expect(String(file)).toContain("2025-05-06,750.00");
    });
  };
  expect((await growth(exportingMay, 25)).income).toBeLessThan(1.1);
});

test("the directory that grows with each lesson is the one that would be read afresh", async () => {
  const { call, rpc, post, expenses } = await newBooks(server);
  const steps: [method: string, path: string, body: object][] = [
    [
      "POST",
      "/v1/vendors",
      { name: "Larkspur Hardware", aliases: ["LRKSPR 0042", "Okoro Nursery"], category: "printing" },
    ],
    ["POST", "/v1/vendors", { name: "Quillon Ferries" }],
    ["PATCH", "/v1/vendors/larkspur_hardware", { add_aliases: ["Velmont Tools"] }],
    ["PATCH", "/v1/vendors/quillon_ferries", { category: "printing" }],
    ["PATCH", "/v1/vendors/quillon_ferries", { category: "bank_fees" }],
    ["POST", "/v1/vendors", { name: "Tamarind Stationers" }],
  ];
  for (const step of steps) {
    expect((await call(...step)).status).toBeLessThan(300);
    expect(await rpc("directory")).toMatchObject(await rpc("trainDirectory"));
  }
  await post(purchase("doc_1", { vendor: "VELMONT TOOLS" }));
  expect(await expenses()).toMatchObject([{ vendor_key: "larkspur_hardware", category: "printing" }]);
  expect((await call("GET", "/v1/history")).body.items.map(({ summary }) => summary)).toContain(
    "Added the vendor Quillon Ferries.",
  );
});
