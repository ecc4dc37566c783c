import { expect, test } from "vitest";
import {
  FIRST_VENDOR_RULES,
  lineNaming,
  readVendor,
} from "../../../../src/shared/finance/receipt/vendor/vendor-name.ts";
import { indexVendors } from "../../../../src/shared/finance/vendors.ts";

// Every paper here is invented. A bar stands for a line break, and two spaces part columns.
const US = "Maple Ridge Food Pantry";
const SALE = "Description  Qty  Amount|Twine  1  $4.00|Total  $4.00";
const nobody = indexVendors([]);
const seller = (text, organisation) =>
  readVendor(text.replaceAll("|", "\n"), nobody, FIRST_VENDOR_RULES, organisation).printed;

const PAPERS = [
  [
    "beside the customer",
    `Invoice|Invoice number  A1-0007|Date of issue  March 4, 2025|Date due  March 4, 2025|Tern Hosting  Bill to|9 Dock Lane  ${US}|Dayton, Ohio 45402  7 Quarry Road|${SALE}`,
    "Tern Hosting",
  ],
  [
    "right of the customer",
    `INVOICE|BILL TO  FROM|${US}  Tern Hosting|7 Quarry Road  9 Dock Lane|${SALE}`,
    "Tern Hosting",
  ],
  [
    "under the customer",
    `Invoice 77|Billed to:|Dana Reyes|7 Quarry Road|Dayton, OH 45402|Pay to:|Tern Hosting|${SALE}`,
    "Tern Hosting",
  ],
  ["beside a field", `Tern Hosting  Invoice No. 77|9 Dock Lane  Date: 03/04/2025|${SALE}`, "Tern Hosting"],
  ["right of a title", `INVOICE  Tern Hosting|# 77  9 Dock Lane|${SALE}`, "Tern Hosting"],
  ["beside the amount due", `Riverton Power  Amount due  $85.40|PO Box 12  Due 04/01/2025|${SALE}`, "Riverton Power"],
  ["before its address", `Tern Hosting • 9 Dock Lane • Dayton, OH 45402|${SALE}`, "Tern Hosting"],
  ["under a slogan", `Serving the valley since 1962|Pike Plumbing|9 Dock Lane|${SALE}`, "Pike Plumbing"],
  ["under a quoted slogan", `"Quality You Can Trust"|Pike Plumbing|9 Dock Lane|${SALE}`, "Pike Plumbing"],
  ["under an exclamation", `Fresh Every Day!|Elm Bakery|9 Dock Lane|${SALE}`, "Elm Bakery"],
  ["under a bill's heading", `Your Electric Bill|Riverton Power|PO Box 12|${SALE}`, "Riverton Power"],
  [
    "under a statement's heading",
    `Statement of Account|Page 1 of 2|Riverton Water|PO Box 12|${SALE}`,
    "Riverton Water",
  ],
  ["under a kind of invoice", `Consulting Invoice|Dana Reyes|9 Dock Lane|${SALE}`, "Dana Reyes"],
  ["under a letter-spaced title", `I N V O I C E|Tern Hosting|${SALE}`, "Tern Hosting"],
  ["under a browser's header", `3/4/25, 10:15 AM  Order history|Pinemart|Order #88|${SALE}`, "Pinemart"],
  ["under a mail's first line", `View this email in your browser|Tern Hosting|Hi Dana,|${SALE}`, "Tern Hosting"],
  [
    "under a shop's menu",
    `Skip to main content|Home  Shop  My Account  Sign Out|Order details|${SALE}|© 2025 Pinemart, Inc. All rights reserved.`,
    "Pinemart, Inc",
  ],
  ["with its outlet's number", "QUIKFUEL 0042117|61 North Dr|Pump 03|Regular Unleaded|FUEL TOTAL $38.56", "QUIKFUEL"],
  ["under a pump", "PUMP# 4|UNLEADED|Quikfuel|61 North Dr|FUEL TOTAL $38.56", "Quikfuel"],
  [
    "thanked for under a pump",
    "WELCOME|61 North Dr|Dayton OH 45402|Pump 4|Super Unleaded|FUEL TOTAL $38.56|Thank you for choosing Quikfuel",
    "Quikfuel",
  ],
  [
    "a marketplace by its order number",
    `Details for Order #5-77|Pinemart.com order number: 5-77|Cord  $4.00|Sold by: Brightwire Ltd|Total $4.00`,
    "Pinemart.com",
  ],
  [
    "a marketplace by its logo",
    `Pinemart|Order information|Buyer  dreyes|Seller  brightwire|Placed on  Mar 4, 2025|${SALE}`,
    "Pinemart",
  ],
  [
    "a marketplace by its footer",
    `Order #5-77|Sold by|Brightwire Direct|${SALE}|© 1999-2025 Pinemart Inc.`,
    "Pinemart Inc.",
  ],
  [
    "a marketplace by its greeting",
    `Your Pinemart order has shipped|Order #5-77|Seller: Brightwire|${SALE}`,
    "Pinemart",
  ],
  ["paid through a wallet", `Paylane|You paid $4.00 USD to Tern Hosting|March 4, 2025|Total $4.00`, "Tern Hosting"],
  ["a wallet's merchant", `Receipt|Merchant  Instructions to merchant|Tern Hosting  None|${SALE}`, "Tern Hosting"],
  ["in a receipt's title", `Receipt from Tern Hosting|Receipt #1-77|${SALE}`, "Tern Hosting"],
  ["in a subject", `Your receipt from Tern Hosting #1234-5678|${SALE}`, "Tern Hosting"],
  ["in a sentence of thanks", `Hi Dana,|Thanks for your payment to Tern Hosting!|${SALE}`, "Tern Hosting"],
  [
    "at the foot of a letter",
    `March 4, 2025|Dear Ms. Reyes,|Your premium is now due.|Total $4.00|Sincerely,|Holm Mutual Insurance`,
    "Holm Mutual Insurance",
  ],
  [
    "where to remit",
    `Invoice 77|Bill To  Ship To|${US}  Dana Reyes|7 Quarry Road  7 Quarry Road|${SALE}|Remit to:|Tern Hosting|PO Box 9`,
    "Tern Hosting",
  ],
  ["over its lockbox", `Tern Hosting|9 Dock Lane|${SALE}|Remit to: Harbor Bank Lockbox`, "Tern Hosting"],
  ["only in its web address", `Invoice 77|Bill to: ${US}|${SALE}|www.ternhosting.com`, "ternhosting.com"],
  [
    "over a customer that is a company",
    `Pike Plumbing|Customer|Elm Holdings LLC|7 Quarry Road|${SALE}`,
    "Pike Plumbing",
  ],
  ["trading under another name", `Reyes Ventures LLC dba Elm Bakery|9 Dock Lane|${SALE}`, "Elm Bakery"],
  ["over a hotel's guest", `Guest Folio|Pine Lodge|5 Canal Rd|Reyes, Dana  Room: 214|${SALE}`, "Pine Lodge"],
  [
    "in a German form",
    `Rechnung Nr. 7 vom 04.03.2025|Verkäufer:|Nummer  : 5499|Holm Papier|Hafenweg 9|Käufer:|Verein e.V.|${SALE}`,
    "Holm Papier",
  ],
  [
    "under a German window",
    `Herrn|Max Beispiel|Hafenweg 9|12345 Neustadt|Rechnung 7|${SALE}|Holm Papier GmbH  IBAN DE00 1234`,
    "Holm Papier GmbH",
  ],
  [
    "on a French sender's line",
    `Moulin Vert SARL - 12 rue du Port - 84340 Ville|Facture F-7|${SALE}`,
    "Moulin Vert SARL",
  ],
  ["named like a sentence", `We Care Plumbing|9 Dock Lane|${SALE}`, "We Care Plumbing"],
  ["named with a small word", `Books for Less|9 Dock Lane|${SALE}`, "Books for Less"],
  ["named with its year", `Elm Bakery Est. 1962|9 Dock Lane|${SALE}`, "Elm Bakery"],
  ["spaced out by a till", `HARLOW  HARDWARE|12 Mill Street|${SALE}`, "HARLOW HARDWARE"],
  ["of two words spaced out by a till", `THE OLD  MILL STORE|12 Mill Street|${SALE}`, "THE OLD MILL STORE"],
];

test.each(PAPERS)("the seller is found %s", (_, text, name) => {
  expect([seller(text), seller(text, US)]).toEqual([name, name]);
});

test.each([
  `${US}|7 Quarry Road|Tern Hosting|9 Dock Lane|${SALE}`,
  `MAPLE RIDGE FOOD PANTRY, INC.  Tern Hosting|7 Quarry Road  9 Dock Lane|${SALE}`,
  `Dana Reyes|${US}|7 Quarry Road|Invoice 77|${SALE}|Thank you for choosing Tern Hosting`,
  `Payment sent|From: ${US}|To: Tern Hosting|Total $4.00`,
])("the organisation is never its own seller in %j", (text) => expect(seller(text, US)).toBe("Tern Hosting"));

test.each([`Bill to:|Elm Corp|7 Quarry Road|Dayton, Ohio|${SALE}`, `Bill to:|Elm Corp|office@elmcorp.com|${SALE}`])(
  "no part of the customer's address is taken for a missing seller in %j",
  (text) => expect(seller(text)).toBeNull(),
);

test("the judge does not find a vendor in the organisation's own name", () => {
  const index = indexVendors([{ vendor_key: "us", name: US, aliases: [], category: null }]);
  const text = `${US}\nInvoice 77\nTotal 4.00`;
  expect([lineNaming(text, index, "us"), lineNaming(text, index, "us", US)]).toEqual([US, null]);
});

test("Windows line ends, blank lines and tabs change no seller", () => {
  for (const [, text, name] of PAPERS)
    expect.soft(seller(text.replaceAll("|", " \r\n\r\n").replaceAll("  ", "\t"))).toBe(name);
});
