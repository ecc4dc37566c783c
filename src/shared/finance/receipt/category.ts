import type { ContextRule } from "../../core/context-rule.ts";
import { MAX_TEXT_LENGTH } from "../guess/keywords.ts";
import { TRADE_WORDS, wordSet, wordsOf } from "../words.ts";
import { readLine } from "./vendor/head-lines.ts";

const KEYWORDS: Record<string, string> = {
  program_supplies: "craft supplies, art supplies, crayons, construction paper",
  food_and_groceries: "grocery, groceries, supermarket, hypermarket",
  meals: "restaurant, cafe, bistro, diner, pizzeria, catering, dine in, gratuity",
  books_and_materials: "bookstore, bookshop, booksellers, textbook, workbook, paperback",
  medical_supplies: "pharmacy, prescription, first aid, bandages",
  equipment: "furniture, laptop, projector",
  travel: "hotel, motel, airlines, airfare, boarding pass, taxi, car rental, room charge",
  vehicle: "unleaded, diesel, petrol, gasoline, parking fee, car park, car wash, oil change",
  conferences_and_training: "conference registration, seminar, tuition",
  gifts_and_recognition: "florist, bouquet, trophy",
  office_supplies: "stationery, office supplies, toner, copy paper, printer paper, ink cartridge, stapler",
  postage_and_shipping: "postage, post office, postal service, priority mail, courier",
  printing: "printing, photocopy, business cards",
  software: "software, web hosting, domain renewal, domain registration",
  phone_and_internet: "broadband, internet service, phone bill, data plan",
  rent: "monthly rent, office rent, lease payment",
  utilities: "kwh, electricity, sewer, water bill, meter reading",
  repairs_and_maintenance: "hardware, plumbing, lumber, janitorial, pest control",
  insurance: "insurance premium, liability insurance, policy period",
  professional_fees: "bookkeeping, attorney, legal services, audit fee, tax preparation",
  bank_fees: "overdraft, wire fee",
  dues_and_licenses: "membership dues, filing fee, permit fee",
  payroll: "payroll",
  fundraising_events: "fundraiser, gala dinner, raffle, silent auction",
  advertising: "advertising, advertisement",
};

export const FIRST_CATEGORY_RULES: ContextRule[] = Object.entries(KEYWORDS).map(([value, scope]) => ({
  kind: "category_keyword",
  scope,
  value,
}));

const MAX_CANDIDATES = 15;
const ON_ANY_RECEIPT = wordSet(`total subtotal cash change card credit debit visa mastercard amount price item items
  sale sales sold receipt invoice bill date time thank thanks please come again your with from this that have will
  cashier server store number phone email street road avenue suite payment paid balance tender tendered discount
  rounding round adjustment description quantity unit order customer copy welcome visit approved auth code reference
  terminal included inclusive including summary goods return returns exchange refund within days only company limited
  member account table check rate`);

/** Keyword rules from the document's own words: those that name a trade first, then from the top down. */
export function candidateCategoryRules(text: string, expectedCategory: string): ContextRule[] {
  const lines = text.slice(0, MAX_TEXT_LENGTH).split("\n");
  // An address says where the shop is, not what it sells.
  const telling = lines.filter((line) => readLine(line).kind !== "address");
  const words = [...new Set(telling.flatMap(wordsOf))].filter(
    (word) => /^[\p{L}\p{M}]{4,30}$/u.test(word) && !ON_ANY_RECEIPT.has(word),
  );
  return words
    .toSorted((a, b) => Number(TRADE_WORDS.has(b)) - Number(TRADE_WORDS.has(a)))
    .slice(0, MAX_CANDIDATES)
    .map((scope) => ({ kind: "category_keyword", scope, value: expectedCategory }));
}
