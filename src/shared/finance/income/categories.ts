import type { IncomeCategory } from "../contracts/income.ts";
import { wordsOf } from "../words.ts";

/** What new books start with, after the lines of Form 990, Part VIII. */
export const INCOME_CATEGORIES: IncomeCategory[] = [
  { key: "donations", name: "Donations and offerings", line: "1f" },
  { key: "business_gifts", name: "Business gifts and sponsorships", line: "1f" },
  { key: "foundation_grants", name: "Foundation grants", line: "1f" },
  { key: "government_grants", name: "Government grants", line: "1e" },
  { key: "federated_campaigns", name: "United Way and workplace campaigns", line: "1a" },
  { key: "membership_dues", name: "Membership dues", line: "1b" },
  { key: "program_fees", name: "Program fees and tuition", line: "2" },
  { key: "event_income", name: "Event tickets and fundraisers", line: "8a" },
  { key: "sales", name: "Sales of goods", line: "10a" },
  { key: "rental_income", name: "Rent received", line: "6a" },
  { key: "interest_income", name: "Interest and dividends", line: "3" },
  { key: "other_income", name: "Other income", line: "11" },
];

export const DONATIONS = "donations";

const GOVERNMENT = "(?:city|county|state|town|village|dept|department) of|county|treas|federal|fema|usda|hud|hhs";

/** The first that fits is the guess. */
const SIGNS = Object.entries({
  interest_income: "interest|dividends?|int (?:paid|earned|pymt|credit)|intrst|apy",
  government_grants: `(?:${GOVERNMENT})\\b(?!.*\\b(?:foundation|fdn|fndn)\\b).*\\bgrants?|grants?\\b.*\\b(?:${GOVERNMENT})`,
  federated_campaigns: "united way|combined federal",
  foundation_grants: "grants?|foundation|fdn|fndn",
  business_gifts: "sponsor(?:ship)?|matching gift",
  membership_dues: "dues|membership",
  program_fees: "tuition|registration|(?:class|camp|program|workshop) fees?",
  event_income: "tickets?|raffle|auction|fundraiser|(?:bake|rummage|yard|plant|book) sale",
  rental_income: "rent|rental",
  other_income: "cash ?back|rewards?|rebate",
  donations: "donations?|gifts?|giving|tithes?|offerings?|contributions?|pledge|charitable|benevity",
}).map(([category, words]) => ({ category, sign: new RegExp(`\\b(?:${words})\\b`) }));

/** The category that these words show. Leave a person's name out of them: Grant gives no grant. */
export function categoryInWords(text: string): string | null {
  const words = wordsOf(text.slice(0, 300)).join(" ");
  return SIGNS.find(({ sign }) => sign.test(words))?.category ?? null;
}
