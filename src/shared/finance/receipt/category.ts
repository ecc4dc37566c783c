import type { ContextRule } from "../../core/context-rule.ts";
import type { Category, Vendor } from "../contracts/directory.ts";
import { squash, TRADE_WORDS, wordSet, wordsOf } from "../words.ts";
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

/** What a purchase is for shows on its first pages. */
const MAX_TEXT_LENGTH = 20_000;
const MAX_PHRASE_WORDS = 4;
const MAX_CANDIDATES = 15;
const ON_ANY_RECEIPT = wordSet(`total subtotal cash change card credit debit visa mastercard amount price item items
  sale sales sold receipt invoice bill date time thank thanks please come again your with from this that have will
  cashier server store number phone email street road avenue suite payment paid balance tender tendered discount
  rounding round adjustment description quantity unit order customer copy welcome visit approved auth code reference
  terminal included inclusive including summary goods return returns exchange refund within days only company limited
  member account table check rate`);

/** Every run of a few whole words on one line, squashed. */
function phrasesIn(text: string): Set<string> {
  const phrases = new Set<string>();
  for (const words of text.slice(0, MAX_TEXT_LENGTH).split("\n").map(wordsOf)) {
    for (let start = 0; start < words.length; start++) {
      let run = "";
      for (const word of words.slice(start, start + MAX_PHRASE_WORDS)) {
        run += word;
        phrases.add(run);
      }
    }
  }
  return phrases;
}

/** The vendor's own category; else the one with the most keywords in the text, the later rule winning a tie. */
export function readCategory(
  text: string,
  vendor: Vendor | null,
  categories: readonly Category[],
  rules: readonly ContextRule[],
): string | null {
  const keys = new Set(categories.map(({ key }) => key));
  if (vendor?.category && keys.has(vendor.category)) return vendor.category;
  const phrases = phrasesIn(text);
  // A keyword belongs to the last rule that lists it, or a learnt rule could never overturn a first one.
  const claims = new Map<string, string>();
  for (const { kind, scope = "", value } of rules) {
    if (kind !== "category_keyword" || !keys.has(value)) continue;
    for (const keyword of scope.split(",").map(squash)) {
      claims.delete(keyword);
      if (phrases.has(keyword)) claims.set(keyword, value);
    }
  }
  const support = new Map<string, number>();
  let best: { key: string | null; count: number } = { key: null, count: 0 };
  for (const key of claims.values()) {
    const count = (support.get(key) ?? 0) + 1;
    support.set(key, count);
    if (count >= best.count) best = { key, count };
  }
  return best.key;
}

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
