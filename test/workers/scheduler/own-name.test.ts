import { expect, test } from "vitest";
import { useServer } from "../../support/server.ts";
import { csvText, uploadedBooks } from "../../support/uploads.ts";

const server = useServer();

const invoice = (seller, buyer, title = "INVOICE", number = 311) =>
  `${seller}\n12 Main St\n${title}\nInvoice #${number}\nDate: March 14, 2025\nBill to: ${buyer}\nHall rental 400.00\nCleaning 50.00\nTotal due $450.00`;

test("naming the books takes their own invoices and transfers out of spending", async () => {
  const books = uploadedBooks(server);
  await books.ingest(invoice("Alder Creek Fellowship", "Pinemart Dance School"), "invoice");
  await books.ingest(
    csvText(
      "2025-03-02,ACH PAYMENT TO ALDER CREEK FELLOWSHIP,-512.40",
      "2025-03-15,MOSS CAFE,-7.25",
      "2025-03-16,DEPOSIT,90.00",
    ),
    "statement",
  );
  expect(await books.amounts()).toEqual([725, 45_000, 51_240]);
  await server.ok("POST", "/v1/entities", { key: books.entity, name: "Alder Creek Fellowship" });
  await server.idle();
  expect(await books.amounts()).toEqual([725]);
});

const OWN_ROW = "ACH PAYMENT TO ALDER CREEK FELLOWSHIP,-512.40";
const name = (books, name) => server.ok("POST", "/v1/entities", { key: books.entity, name }).then(server.idle);

test("a name leaves the other expenses and a closed month as they were, and a wrong one can be taken back", async () => {
  const books = uploadedBooks(server);
  const rows = ["2025-02-15,MOSS CAFE,-7.25", `2025-03-02,${OWN_ROW}`, "2025-03-15,PINEMART,-9.10"];
  const { id } = await books.ingest(csvText(...rows, "2025-03-16,DEPOSIT,90.00"), "statement");
  await books.post("/v1/months/2025-02/close", { reason: "The audit." });
  const others = (await books.list("/v1/expenses")).filter(({ amount_cents }) => amount_cents < 1_000);
  await name(books, "Alder Creek Fellowship");
  expect([await books.list("/v1/expenses"), (await server.get(`/v1/documents/${id}`)).status]).toEqual([
    others,
    "posted",
  ]);
  await name(books, "Birch Hill Pantry");
  expect(await books.amounts()).toEqual([725, 910, 51_240]);
});

test("a name changes a closed month's figure only once the month is reopened", async () => {
  const books = uploadedBooks(server);
  await books.ingest(
    csvText(`2025-03-02,${OWN_ROW}`, "2025-03-15,PINEMART,-9.10", "2025-03-16,DEPOSIT,90.00"),
    "statement",
  );
  await books.post("/v1/months/2025-03/close", { reason: "The audit." });
  await name(books, "Alder Creek Fellowship");
  expect(await books.amounts()).toEqual([910, 51_240]);
  await books.post("/v1/months/2025-03/reopen", { reason: "The name." }).then(server.idle);
  expect(await books.amounts()).toEqual([910]);
});

test.each([
  ["an invoice that replaces another", invoice("Kestrel Roofing", "A. Quill", "REVISED INVOICE"), "takes the place"],
  [
    "a text of two bills, one with no total line",
    `${invoice("Kestrel Roofing", "A. Quill")}\n\nKestrel Roofing\nInvoice #312\nDate: March 14, 2025\nGutter repair 120.00`,
    "second bill",
  ],
])("%s is held", async (_, text, reason) => {
  const books = uploadedBooks(server);
  expect(await books.ingest(text, "invoice")).toMatchObject({
    status: "held",
    reason: expect.stringContaining(reason),
  });
  expect(await books.amounts()).toEqual([]);
});
