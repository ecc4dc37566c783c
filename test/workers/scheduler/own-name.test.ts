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
