// What happened at an invented food pantry from January to March 2025. Every firm is invented too.

export const PANTRY = "Tanner Street Pantry";
export const MONTHS = ["2025-01", "2025-02", "2025-03"];
/** The pantry's own name for the money with which it pays a bill for a neighbour in need. */
export const FUND = "Lantern fund";

/** Money that moved. Whatever has a category is spending. */
export interface Happening {
  date: string;
  by: "check" | "debit" | "ach" | "card" | "bank";
  party: string;
  /** Money out is positive. */
  cents: number;
  category: string | null;
  /** What the receipt lists, where one was kept. */
  goods?: string[];
  /** The total as a poor scan of the receipt has it. */
  misread?: number;
  memo?: string;
}

type Usual = [
  days: number[],
  by: Happening["by"],
  party: string,
  cents: number,
  category: string | null,
  goods?: string,
];

/** These vary by up to a fifth. */
const VARYING: Usual[] = [
  [[3, 10, 17, 24], "card", "Harrowgate Wholesale Foods", 412_00, "food_and_groceries", "Rice,Canned beans,Oats"],
  [[6, 13, 20, 27], "debit", "Pellam Dairy", 138_00, "food_and_groceries"],
  [[8, 22], "card", "Oakum & Tern", 64_00, "program_supplies", "Totes,Crate liners"],
  [[4, 11, 18, 25], "card", "Crossway Fuel", 47_00, "vehicle"],
  [[9, 21], "debit", "Larkspur Hardware", 31_00, "repairs_and_maintenance", "Shelf brackets,Light bulbs"],
  [[14], "card", "Inkstone Office Supply", 56_00, "office_supplies", "Copy paper,Envelopes"],
  [[7, 19], "card", "Juniper Lane Cafe", 23_00, "meals"],
  [[12], "ach", "Fernbank Electric", 286_00, "utilities"],
  [[16], "ach", "Millrace Water", 71_00, "utilities"],
  [[2, 9, 16, 23], "bank", "Deposit", -2_750_00, null],
];

const FIXED: Usual[] = [
  [[2], "check", "Tanner Street Properties", 1_450_00, "rent"],
  [[15, 28], "ach", "Paywright Payroll", 1_184_60, "payroll"],
  [[5], "ach", "Keelson Mutual Insurance", 212_75, "insurance"],
  [[18], "ach", "Brightwire Internet", 79_99, "phone_and_internet"],
  [[11], "card", "Rotavo", 24_00, "software"],
  [[20], "bank", "Transfer to savings 9021", 300_00, null],
  [[28], "bank", "Monthly service fee", 8_00, "bank_fees"],
];

const ONCE: Happening[] = [
  {
    date: "2025-01-13",
    by: "check",
    party: "Copperline Plumbing",
    cents: 345_00,
    category: "repairs_and_maintenance",
    goods: ["Drain repair", "Labor"],
  },
  {
    date: "2025-01-15",
    by: "debit",
    party: "Larkspur Hardware",
    cents: 34_56,
    misread: 84_56,
    category: "repairs_and_maintenance",
    goods: ["Ice melt", "Door sweep"],
  },
  { date: "2025-01-23", by: "card", party: "Vantry", cents: 619_40, category: "equipment" },
  {
    date: "2025-02-12",
    by: "card",
    party: "Bluewren Printing",
    cents: 148_30,
    category: "printing",
    goods: ["Flyers", "Posters"],
  },
  { date: "2025-02-19", by: "ach", party: "Hollin Group", cents: 475_00, category: "professional_fees" },
  { date: "2025-03-06", by: "debit", party: "Quarry Hill Tire", cents: 188_15, category: "vehicle" },
  { date: "2025-03-17", by: "card", party: "Marigold & Finch", cents: 92_60, category: "gifts_and_recognition" },
];

/** Whom the fund paid in each month. No firm comes twice, so what is learned of one never helps with the next. */
const AIDED = [
  `Alder Court Apartments,Northlight Gas,Saltmarsh Pharmacy,Birchwood Rentals,Gullwing Auto Repair,Cloverdell Propane
   Mossbank Dental,Ironbridge Realty,Pinecrest Heating Oil,Amber Vale Motel,Driftwood Wireless,Thistledown Storage`,
  `Willow Bend Estates,Sunny Reach Clinic,Copper Gate Towing,Larkfield Power,Fernhollow Daycare,Eastmere Housing
   Redfern Optical,Stonecrop Appliance,Wexcombe Transit,Heron Point Leasing`,
  `Ashby Row Apartments,Tolland Gas,Merriden Pharmacy,Foxglove Rentals,Dunlin Auto Repair,Kestrel Energy
   Oxbow Inn,Sedgewick Realty`,
].map((names) => names.split(/,|\n */));

const dayIn = (month: string, day: number): string => `${month}-${String(day).padStart(2, "0")}`;

/** A number below `limit` that looks arbitrary, and is always the same for one text. */
export const scatter = (text: string, limit: number): number =>
  [...text].reduce((hash, letter) => (hash * 7_919 + letter.charCodeAt(0) ** 3) % 1_000_003, 1) % limit;

const usual = (month: string, list: Usual[], spread: number): Happening[] =>
  list.flatMap(([days, by, party, cents, category, goods]) =>
    days.map((day): Happening => {
      const date = dayIn(month, day);
      const factor = 1 + spread * (scatter(date + party, 2_001) / 1_000 - 1);
      return { date, by, party, cents: Math.round(cents * factor), category, goods: goods?.split(",") };
    }),
  );

/** In the order of their days. */
export const happenings = (): Happening[] =>
  [
    ...ONCE,
    ...MONTHS.flatMap((month, at) => [
      ...usual(month, VARYING, 0.2),
      ...usual(month, FIXED, 0),
      ...(AIDED[at] ?? []).map(
        (party, nth): Happening => ({
          date: dayIn(month, 3 + nth + scatter(party, 9)),
          by: "check",
          party,
          cents: 60_00 + scatter(party, 290_00),
          category: "grants_and_assistance",
          memo: FUND,
        }),
      ),
    ]),
  ].sort((a, b) => a.date.localeCompare(b.date));
