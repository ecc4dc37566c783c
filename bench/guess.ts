// The first guess on Delaware's purchase-card rows, against the card networks' own trade for each. See docs/figures.md.

import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { CATEGORY_TREE } from "../src/shared/finance/categories.ts";
import type { Category } from "../src/shared/finance/contracts/directory.ts";
import { guessPayment } from "../src/shared/finance/guess/guess.ts";
import { FIRST_CATEGORY_RULES } from "../src/shared/finance/receipt/category.ts";

/** By how a label starts. One that names no single category, such as "Business services", is left out. */
const LABELS: Record<string, RegExp> = {
  meals: /^(?:eating places|fast food|bakeries|caterers|bar lounge)/i,
  office_supplies: /^(?:stationery|office school supply)/i,
  travel: /^(?:lodging|airline|travel|car rental|transportation services|autograph)/i,
  books_and_materials: /^(?:book stores|books periodicals)/i,
  food_and_groceries: /^(?:grocery|wholesale clubs|misc food|candy)/i,
  vehicle: /^(?:automobile parking|service stations|fuel disp|bridge and road|automotive)/i,
  postage_and_shipping: /^(?:postal|courier|freight)/i,
  equipment:
    /^(?:computers computer|office photographic|electronic sales|office and commercial|camera|equip furniture)/i,
  software: /^(?:computer software|comp programing|computer network|applications)/i,
  phone_and_internet: /^(?:telecom|cable)/i,
  printing: /^(?:miscellaneous publishing|quick copy)/i,
  medical_supplies: /^(?:dental-lab|drug stores)/i,
  repairs_and_maintenance: /^(?:home supply|hardware|building mat|lawn|contractors|heating|glass paint|cleaning and)/i,
  program_supplies: /^(?:variety|discount stores|department|artist supply|sporting goods|miscellaneous general)/i,
  advertising: /^advertising/i,
  gifts_and_recognition: /^gift card/i,
  dues_and_licenses: /^(?:organizations membership|associations)/i,
  insurance: /^insurance/i,
  professional_fees: /^(?:attorneys|tax prep|accounting)/i,
  contract_services: /^(?:consulting|employment agencies)/i,
};

const [path] = process.argv.slice(2);
if (!path) throw new Error("Give the path of delaware_anomaly.csv.");
const { data } = Papa.parse<{ MERCHANT: string; CAT_DESCR: string }>(readFileSync(path, "utf8"), {
  header: true,
  skipEmptyLines: true,
});
const books = { vendors: [], categories: CATEGORY_TREE.filter((node): node is Category => node.parent !== null) };

const began = performance.now();
const guesses = data.map(({ MERCHANT }) =>
  guessPayment({ source: "bank", name: MERCHANT }, books, FIRST_CATEGORY_RULES),
);
console.log(`${data.length} rows in ${Math.round(performance.now() - began)} ms`);

const rows = data.flatMap(({ MERCHANT, CAT_DESCR }, at) => {
  const label = Object.keys(LABELS).find((key) => LABELS[key]?.test(CAT_DESCR));
  return label ? [{ text: MERCHANT, label, ...guesses[at] }] : [];
});

function score(some: typeof rows): Record<string, number> {
  const share = (count: number): number => Math.round((1_000 * count) / some.length) / 10;
  const right = some.filter(({ category, label }) => category === label).length;
  const none = some.filter(({ category }) => !category).length;
  return { rows: some.length, right: share(right), wrong: share(some.length - right - none), none: share(none) };
}

const byReason = Map.groupBy(rows, ({ reason }) => reason?.code ?? "no guess");
console.table({
  all: score(rows),
  "each payee once": score([...new Map(rows.map((row) => [row.payee, row])).values()]),
  ...Object.fromEntries([...byReason].map(([code, some]) => [code, score(some)])),
});
