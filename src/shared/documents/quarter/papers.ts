// The papers that the invented quarter left behind. The demo and the dashboard's example books both take them in.
import { formatCents } from "../../core/money.ts";
import { DAY_MS, utcDay } from "../../core/time.ts";
import { type Happening, happenings, MONTHS, PANTRY, scatter } from "./events.ts";

const FIRST_CHECK = 1041;
const DAYS_TO_CLEAR = 4;
const OPENING = { checking: 9_412_57, card: -1_876_20 };

export interface Paper {
  name: string;
  text: string;
}

/** Money in is positive. */
type Row = { date: string; text: string; cents: number };
type Period = { month: string; opening: number; closing: number; rows: Row[] };

const total = (rows: { cents: number }[]): number => rows.reduce((sum, { cents }) => sum + cents, 0);
const slashed = (date: string): string => `${date.slice(5, 7)}/${date.slice(8)}/${date.slice(0, 4)}`;
const priced = (label: string, cents: number): string => `${label.padEnd(52)}  ${formatCents(cents).padStart(10)}`;
const paper = (name: string, lines: string[]): Paper => ({ name, text: `${lines.join("\n")}\n` });

function period(month: string, first: number, all: Row[]): Period {
  const opening = first + total(all.filter(({ date }) => date < month));
  const rows = all.filter(({ date }) => date.startsWith(month)).sort((a, b) => a.date.localeCompare(b.date));
  return { month, opening, closing: opening + total(rows), rows };
}

function download(name: string, title: string, { month, opening, rows }: Period): Paper {
  const lines = rows.map(({ date, text, cents }, at) =>
    [
      slashed(date),
      text,
      ...[cents, opening + total(rows.slice(0, at + 1))].map((each) => (each / 100).toFixed(2)),
    ].join(),
  );
  return paper(`${name}-${month}.csv`, [title, "", "Date,Description,Amount,Balance", ...lines]);
}

function printedStatement({ month, opening, closing, rows }: Period): Paper {
  const last = utcDay(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0));
  const section = (title: string, sign: number): string[] => [
    "",
    title,
    ...rows.flatMap(({ date, text, cents }) =>
      cents * sign > 0 ? priced(`${slashed(date)}  ${text}`, cents * sign) : [],
    ),
  ];
  return paper(`checking-${month}-paper.txt`, [
    "FERNBANK SAVINGS",
    PANTRY,
    "Checking account number: XXXXXX4417",
    `Statement period: ${slashed(`${month}-01`)} to ${slashed(last)}`,
    priced("Opening balance", opening),
    ...section("Deposits", 1),
    ...section("Withdrawals", -1),
    "",
    priced("Closing balance", closing),
  ]);
}

export const receiptName = ({ party, date }: Happening): string =>
  `${party.toLowerCase().replace(/\W+/g, "-")}-${date}.txt`;

function receipt(happening: Happening): Paper {
  const { date, party, cents, by, goods = [], misread = cents } = happening;
  const each = Math.floor((cents * 0.8) / goods.length);
  const tender = { card: "VISA ************9082", debit: "DEBIT ************3317" }[by as string] ?? "Paid by check";
  return paper(receiptName(happening), [
    party,
    `${10 + scatter(party, 890)} Mill Road, Fernbank, OH 45233`,
    `Receipt No. ${10_000 + scatter(date + party, 90_000)}`,
    `Date: ${slashed(date)}`,
    ...goods.map((name, at) => priced(name, at > 0 ? each : cents - each * (goods.length - 1))),
    priced("Subtotal", cents),
    priced("Tax (exempt)", 0),
    priced("TOTAL", misread),
    misread === cents ? priced(tender, cents) : tender,
  ]);
}

const GIFTS: [giver: string, memo: string][] = [
  ["Tolland Family Foundation", "Grant"],
  ["Fernbank Garden Club", "Donation"],
  ["Wrenfield Bakery", "Sponsorship"],
  ["Mill Road Chapel", "Donation"],
];

function countSheet({ date, cents }: Happening): Paper {
  const gifts = GIFTS.map(([giver, memo]) => ({ giver, memo, cents: (4 + scatter(date + giver, 16)) * 25_00 }));
  return paper(`count-sheet-${date}.txt`, [
    "Donation count sheet",
    `Date: ${slashed(date)}`,
    `${"Giver".padEnd(30)}${"Memo".padEnd(28)}Amount`,
    ...gifts.map((gift) => priced(gift.giver.padEnd(30) + gift.memo, gift.cents)),
    priced("Loose cash", -cents - total(gifts)),
    priced("Total", -cents),
  ]);
}

/** Each month's receipts and count sheets, its page of the check ledger, two downloads and the paper statement. */
export function quarterPapers(): { month: string; papers: Paper[] }[] {
  const all = happenings();
  const checks = all.filter(({ by }) => by === "check");
  const numberOf = (check: Happening): number => FIRST_CHECK + checks.indexOf(check);
  function rowOf(happening: Happening): Row {
    const { date, by, party, cents } = happening;
    if (by === "check") {
      const cleared = utcDay(Date.parse(date) + DAYS_TO_CLEAR * DAY_MS);
      return { date: cleared, text: `CHECK ${numberOf(happening)}`, cents: -cents };
    }
    const text = {
      debit: `POS PURCHASE ${party} 3317`,
      ach: `ACH DEBIT ${party}`,
      card: `${party} FERNBANK OH`,
      bank: party,
    };
    return { date, text: text[by].toUpperCase(), cents: -cents };
  }
  const card = all.filter(({ by }) => by === "card").map(rowOf);
  const checking = all.filter(({ by }) => by !== "card").map(rowOf);
  return MONTHS.map((month) => {
    // Last month's balance is paid in full.
    const [date, cents] = [`${month}-21`, period(month, OPENING.card, card).opening];
    checking.push({ date, text: "ONLINE PAYMENT TO VISA CARD 9082", cents });
    card.push({ date, text: "PAYMENT - THANK YOU", cents: -cents });
    const within = ({ date }: Happening): boolean => date.startsWith(month);
    const entries = checks
      .filter(within)
      .map((check) => [numberOf(check), slashed(check.date), check.party, check.memo, formatCents(check.cents)]);
    const bank = period(month, OPENING.checking, checking);
    const papers = [
      ...all.filter((each) => each.goods && within(each)).map(receipt),
      ...all.filter((each) => each.cents < 0 && within(each)).map(countSheet),
      paper(`ledger-${month}.txt`, ["Check ledger 2025", ...entries.map((cells) => cells.filter(Boolean).join("   "))]),
      download("checking", "Fernbank Savings - checking account ending 4417", bank),
      printedStatement(bank),
      download("card", "Fernbank Visa credit card ending 9082", period(month, OPENING.card, card)),
    ];
    return { month, papers };
  });
}
