// What the books make of a payment's words, of papers of income, and of a budget.
import { MAX_BUDGET_BYTES, readBudget } from "../../src/shared/books/exchange/budget.ts";
import { isThroughNetwork } from "../../src/shared/books/form-1099.ts";
import { addUp } from "../../src/shared/core/money.ts";
import { MAX_RECEIPT_CHARACTERS } from "../../src/shared/documents/contracts/documents.ts";
import type { KnownPayment } from "../../src/shared/finance/contracts/guess.ts";
import { MAX_DESCRIPTION } from "../../src/shared/finance/contracts/statement.ts";
import { descriptorNames } from "../../src/shared/finance/descriptor/names.ts";
import { candidateTransferRules, isRuledTransfer } from "../../src/shared/finance/descriptor/transfer-rules.ts";
import { guessPayment } from "../../src/shared/finance/guess/guess.ts";
import { isBusiness } from "../../src/shared/finance/guess/persons.ts";
import { giverKey, isSameGiver, readIncome } from "../../src/shared/finance/income/givers.ts";
import { readIncomePaper } from "../../src/shared/finance/income/papers.ts";
import { chargeWording, flowWording, kindOfCharge } from "../../src/shared/finance/lessons/scope.ts";
import { partReturns } from "../../src/shared/finance/matching/flows.ts";
import { layoutsOn, taughtDates, taughtTotal } from "../../src/shared/finance/receipt/layout/layouts.ts";
import { teachLayouts } from "../../src/shared/finance/receipt/layout/teach.ts";
import { isOnAccount, readPayment } from "../../src/shared/finance/receipt/payment.ts";
import { stemsOf } from "../../src/shared/finance/settlement/items.ts";
import type { Reader } from "../audit.ts";
import { BUDGETS, CREDITS, INCOME_PAPERS } from "../samples/income.ts";
import { BILLS, DESCRIPTORS, RECEIPTS } from "../samples/paperwork.ts";
import { CHECKING, DIRECTORY, documentOf, FIRST_RULES, rowOf, sourceOf } from "./finance.ts";

/** A row's description is clipped far sooner. A typed or an imported name is given room beyond that. */
const LONGEST_NAME = 50 * MAX_DESCRIPTION;

function guess(text: string): unknown {
  const payments: KnownPayment[] = [
    { source: "bank", name: text, bank_category: text, merchant_code: text },
    { source: "check", name: text.split("\n")[0] ?? null, text },
    { source: "receipt", name: "Elm Depot", text },
  ];
  return payments.map((payment) => {
    const guessed = guessPayment(payment, DIRECTORY, FIRST_RULES);
    return [guessed, isBusiness(guessed.payee ?? "", payment)];
  });
}

const wording = (text: string): unknown => [
  [flowWording(text, "in"), flowWording(text, "out"), kindOfCharge(chargeWording(text))],
  [descriptorNames(text, "Elm Depot"), descriptorNames("ELM DEPOT 4417", text), descriptorNames(text, text)],
  isRuledTransfer(text, null, candidateTransferRules(text)),
  [isThroughNetwork("bank", text), stemsOf(text), partReturns([rowOf(text, -1250), rowOf(text, 500)]).size],
];

const giver = (description: string): unknown => [
  [true, false].map((inWallet) => readIncome({ description, type: description, inWallet })),
  [giverKey(description), isSameGiver(description, "Orla Tenney")],
];

function incomePaper(text: string): unknown {
  const found = readIncomePaper(documentOf(text, sourceOf(text, ["text", "text", "ocr"])), CHECKING);
  if (!found) return null;
  const { gifts, total_cents, dates } = found.reading;
  if (addUp(gifts.map((gift) => gift.amount_cents)) !== total_cents) throw new Error("Its gifts miss its total.");
  return [found, dates.map((date) => ({ date }))];
}

const BUDGET = {
  months: Array.from({ length: 12 }, (_, at) => `2025-${String(at + 1).padStart(2, "0")}`),
  currency: "USD",
  lines: [],
};

const budget = (text: string): unknown =>
  readBudget(documentOf(text), BUDGET).map((line) => [line, line.months?.map((cents) => ({ cents }))]);

/** Teaches from the text, and reads it and a sound bill by what was learnt. */
function layouts(text: string): unknown {
  const input = { text, source: sourceOf(text, ["text", "ocr"]) };
  const options = { ...CHECKING, rules: FIRST_RULES, layouts: [] };
  const { learn } = teachLayouts(input, { total_cents: 4_250, date: "2025-03-18" }, options);
  const all = [...learn, ...TAUGHT];
  return [input, { text: BILLS[0] ?? "", source: "text" as const }].map((each) => [
    taughtTotal(each, all),
    taughtDates(each, all),
    layoutsOn(each, all, "total").length,
  ]);
}

const TAUGHT = BILLS.flatMap(
  (text) =>
    teachLayouts(
      { text, source: "text" },
      { total_cents: 4_250, date: "2025-03-18" },
      { ...CHECKING, rules: FIRST_RULES, layouts: [] },
    ).learn,
);
if (TAUGHT.length === 0) throw new Error("The sample bills teach no layout.");

function terms(text: string): unknown {
  const input = { text, source: sourceOf(text, ["text", "ocr"]) };
  return [readPayment(input, 4_250), isOnAccount(input)];
}

const WORDS = [...DESCRIPTORS, ...CREDITS];

export const BOOK_READERS: Reader[] = [
  { name: "guess", samples: [...WORDS, ...RECEIPTS], limit: MAX_RECEIPT_CHARACTERS, read: guess },
  { name: "wording", samples: WORDS, limit: LONGEST_NAME, read: wording },
  { name: "giver", samples: CREDITS, limit: LONGEST_NAME, read: giver },
  { name: "income-paper", samples: INCOME_PAPERS, limit: MAX_RECEIPT_CHARACTERS, read: incomePaper },
  { name: "budget", samples: BUDGETS, limit: MAX_BUDGET_BYTES, read: budget },
  { name: "layouts", samples: [...BILLS, ...RECEIPTS], limit: MAX_RECEIPT_CHARACTERS, read: layouts },
  { name: "payment-terms", samples: [...BILLS, ...RECEIPTS], limit: MAX_RECEIPT_CHARACTERS, read: terms },
];
