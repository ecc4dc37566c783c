import { seeded } from "../simulation/receipts/receipts.ts";
import { formatCents } from "../src/shared/core/money.ts";
import { utcDay } from "../src/shared/core/time.ts";
import type { Transaction } from "../src/shared/finance/contracts/statement.ts";

const MERCHANTS = 1_500;
const SYLLABLES = ["LAR", "QUIL", "TAM", "OKO", "VEL", "MAR", "BREN", "DOS", "FEN", "WICK", "ZAN", "PEL"];
const TOWNS = ["DAYTON OH", "GRAND RAPIDS MI", "AUSTIN TX", "SALEM OR"];
const WORDINGS: ((merchant: string, number: number, town: string) => string)[] = [
  (merchant, number, town) => `POS PURCHASE ${merchant} SUPPLY #${number} ${town}`,
  (merchant, number, town) => `SQ *${merchant} CAFE ${town} ${number}`,
  (merchant, number) => `ACH DEBIT ${merchant} UTILITIES PPD ID: ${number}`,
  (merchant, number, town) => `CHECKCARD ${merchant} HARDWARE ${number} ${town}`,
];

export const merchantName = (n: number): string =>
  [n, n / 12, n / 144].map((at) => SYLLABLES[Math.floor(at) % 12]).join("");

/** Purchases spread over one year, in order, from 1,500 merchants. Hardly any two have the same text. */
export function statementRows(count: number, seed: string | number, year = 2025): Transaction[] {
  const random = seeded(String(seed));
  return Array.from({ length: count }, (_, at) => {
    const merchant = random(MERCHANTS);
    const wording = WORDINGS[merchant % WORDINGS.length] as (typeof WORDINGS)[number];
    return {
      date: utcDay(Date.UTC(year, 0, 1 + Math.floor((at * 365) / count))),
      amount_cents: -(100 + random(40_000)),
      description: wording(merchantName(merchant), 100_000 + random(900_000), TOWNS[merchant % TOWNS.length] ?? ""),
    };
  });
}

/** Those rows as a bank's download. Two of one year and one account are compared row by row, as overlapping downloads. */
export const statementCsv = (count: number, seed: string | number, year?: number): string =>
  [
    "Date,Description,Amount",
    ...statementRows(count, seed, year).map((row) => `${row.date},${row.description},${formatCents(row.amount_cents)}`),
    "",
  ].join("\n");
