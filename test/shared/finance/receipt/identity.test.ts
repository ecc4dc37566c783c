import { expect, test } from "vitest";
import { readMarks } from "../../../../src/shared/finance/receipt/identity.ts";

test.each([
  ["Invoice No.: INV-2025-0042", "invoice:INV20250042"],
  ["Payment for invoice #1042.", "invoice:1042"],
  ["INV-1042", "invoice:1042"],
  ["Invoice number\n1042", "invoice:1042"],
  ["Invoice # 1042 03/04/2025", "invoice:1042"],
  ["Receipt 7731 10:15", "receipt:7731"],
  ["REG#02TRAN#5120CSHR#77", "transaction:5120"],
  ["TC# 1234 5678 9012", "transaction:123456789012"],
  ["Order #112-5550142-0000007", "order:11255501420000007"],
  ["03/04/2025 No: AB-5512", "till:AB5512"],
  ["Previous invoice 1041\nInvoice 1042", "invoice:1042"],
])("%j has the number %s", (text, number) => expect(readMarks(text).numbers).toEqual([number]));

test.each([
  "Tax ID: 12-3456789",
  "Tel 555-0142",
  "Store #412 Reg 3",
  "Store #412 03/04/2025",
  "Invoice 03/04/2025",
  "Check 45.00",
  "Bill 1,200.00",
  "SKU 400123 Twine",
  "Customer ref 88123",
  "Purchase order 5512",
  "Return with receipt 30 days",
  "INVOICE\n12 Mill Street",
])("%j has no number", (text) => expect(readMarks(text).numbers).toEqual([]));

test.each([
  ["03/04/2025 7:05 PM", ["19:05"]],
  ["12:05:09am", ["00:05:09"]],
  ["2025-03-04T19:05:09-05:00", ["19:05:09"]],
  ["Open 8:00 AM - 9:00 PM", []],
  ["Hours: Sat 9:00", []],
  ["2025-03-04 00:00:00", []],
])("%j has the times %j", (text, times) => expect(readMarks(text).times).toEqual(times));

test.each([
  "Tip: ______",
  "TIP 3.00",
  "Gratuity not included",
  "Suggested tip",
  "18% tip 7.20",
  "Server: Ann",
  "Table 4",
  "Guests: 2",
])("%s makes a tip plausible", (line) => expect(readMarks(`Blue Heron\n${line}\nTOTAL 40.00`).tip_line).toBe(true));

test.each([
  "FELT TIP PENS 3.00",
  "TIP TOP CLEANERS",
  "FOLDING TABLE 49.99",
  "TABLE 6 FT 49.99",
  "Cloud server hosting 9.00",
  "Server rack 99.00",
])("%s is no sign of a tip", (line) => expect(readMarks(`Larkspur\n${line}\nTOTAL 40.00`).tip_line).toBeUndefined());
