import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { extractPdf } from "../../../src/shared/documents/extract/pdf/pdf.ts";
import { classify } from "../../../src/shared/finance/classify.ts";
import { CARD, paper, RUNNING, SECTIONED } from "../../support/paper.ts";
import { hasSharedData, readJsonLines, sharedData } from "../../support/shared-data.ts";

const SAMPLES = {
  receipt: [
    "Elm Cafe\n03/04/2025\nSoup 4.50\nTotal 4.50",
    "Elm Cafe\nTAX INVOICE\nAmount due 4.50\nCash 5.00\nChange 0.50",
    "Elm Cafe\n03/04/2025",
    "Elm Cafe\nCheck 1042 3/4/2025 Table 4\nSoup 4.50\nTotal 4.50",
    "Dear Pat,\nThank you for your order. We charged $42.00 to your card on March 4, 2025.\nSincerely,\nOak Books",
    "Harbour Inn\nGuest folio\n03/04/25 Room 100.00\n03/04/25 Tax 10.00\n03/05/25 Room 100.00\n03/05/25 Visa -210.00\nBalance due 0.00",
    "Oak Books\nInvoice 77\nBill to: Garden Club\nTotal $40.00\nPaid by card on 3/4/2025",
    "Oak Books, 12 Main St, Riverton\nMarch 4, 2025, 10:15\nAtlas, 1, 40.00\nTotal, 40.00",
    "Food Bank Thrift Store\n03/04/2025 10:15\nGift receipt available\nCoat 9.00\nTotal 9.00\nVisa 9.00\nTotal savings 2.00",
  ],
  invoice: [
    "Acme Plumbing\nINVOICE\nBill to: Garden Club\nTerms: Net 30\nRepair 125.00\nAmount due $125.00",
    "Riverton Power\nAccount statement\nPrevious balance 80.00\n02/10/2025 Payment received -80.00\n03/01/2025 Electric 410 kWh 75.00\nNew balance 75.00\nAmount due $75.00\nDue date 03/25/2025",
    "Ledger & Co\nInvoice\nPreparation of Form 990\n03/01/2025 Review 100.00\n03/02/2025 Draft 200.00\n03/03/2025 Filing 50.00\nTotal due 350.00\nPlease remit to First Bank",
  ],
  statement: [
    "Date,Description,Amount\n03/04/2025,Elm Cafe,-4.50",
    "03/04/2025;Elm;4,50\n03/05/2025;Oak;1,00",
    "Date,Check Number,Description,Amount\n3/4/2025,1042,CHECK 1042,-5.00\n3/5/2025,,Elm Cafe,-4.50",
  ],
  scanned_statement: [
    SECTIONED,
    RUNNING,
    CARD,
    "First Bank\nStatement for March 2025\nWithdrawals\n03/04 Elm Cafe 4.50",
  ],
  moms_ledger: [
    "1042 3/4/2025 Acme Plumbing 125.00\n1043 3/9/2025 Oak Books 12.00",
    "Check 1042, 3/4/2025, Acme Plumbing, $125.00",
    "Mom's ledger\n3/4 Acme 125.00",
    "Check #,Date,Payee,Amount\n1042,3/4/2025,Acme,125.00",
    "1042,3/4/2025,Acme,125.00\n1043,3/9/2025,Oak Books,12.00",
  ],
  tax_document: [
    "Form W-9\nRequest for Taxpayer Identification Number and Certification",
    "2025 Form 1099-NEC\nNonemployee compensation $1,200.00",
    "Form 990-EZ\nReturn of Organization Exempt From Income Tax\nTotal revenue 52,000.00",
    "Internal Revenue Service\nDear Applicant:\nWe determined that you are exempt under section 501(c)(3).",
    "Dear Pat,\nThank you for your gift of $250.00 on March 4, 2025. No goods or\nservices were provided in exchange.",
  ],
  other: [
    "Board meeting minutes\nMarch 4, 2025\nThe board approved $500.00 for the roof.\nTotal raised: $900.00",
    "March 4, 2025\nDear neighbours,\nOur spring fair raised $1,200.00 for the garden.\nSincerely,\nPat",
    "Lease Agreement\nThe tenant shall pay $800.00 on the first of each month.\nPayment of rent is due by the fifth.",
    "Volunteer rota\nMonday: Pat\nTuesday: Lee",
  ],
};

test.each(Object.entries(SAMPLES).flatMap(([kind, texts]) => texts.map((text) => [kind, text])))(
  "a %s is told from %j",
  (kind, text) => {
    expect(classify(paper(text))).toBe(kind);
  },
);

test.skipIf(!hasSharedData)("real receipts are receipts, or rarely invoices", () => {
  const receipts = ["sroie", "wildreceipt-us"].flatMap((name) => readJsonLines(`receipts/${name}.jsonl`));
  const others = receipts.map(({ id, text }) => [id, classify(paper(text))]).filter(([, kind]) => kind !== "receipt");
  expect(others.filter(([, kind]) => kind !== "invoice")).toEqual([]);
  expect(others.length).toBeLessThan(10);
});

test.skipIf(!hasSharedData)("real bank files are statements", async () => {
  for (const name of readdirSync(`${sharedData}statements`).filter((each) => each !== "expected.json")) {
    const bytes = readFileSync(`${sharedData}statements/${name}`);
    const pdf = name.endsWith(".pdf") ? await extractPdf(bytes) : null;
    expect.soft(classify(pdf?.outcome === "text" ? pdf.text : paper(bytes.toString())), name).toBe("statement");
  }
});

test("spaces that do not break change no kind", () => {
  expect(classify(paper(SAMPLES.invoice[0].replaceAll(" ", "\u00a0")))).toBe("invoice");
});
