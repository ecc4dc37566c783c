import type { FunctionalClass } from "../finance/contracts/directory.ts";

/** The lines of Form 990, Part IX, in its order. Line 25 is their total. */
export const FORM_990_LINES: ReadonlyMap<string, string> = new Map([
  ["1", "Grants to domestic organizations and governments"],
  ["2", "Grants and assistance to domestic individuals"],
  ["3", "Grants and assistance abroad"],
  ["4", "Benefits paid to or for members"],
  ["5", "Compensation of officers, directors and key employees"],
  ["6", "Compensation of disqualified persons"],
  ["7", "Other salaries and wages"],
  ["8", "Pension plan accruals and contributions"],
  ["9", "Other employee benefits"],
  ["10", "Payroll taxes"],
  ["11a", "Fees for services: management"],
  ["11b", "Fees for services: legal"],
  ["11c", "Fees for services: accounting"],
  ["11d", "Fees for services: lobbying"],
  ["11e", "Fees for services: professional fundraising"],
  ["11f", "Fees for services: investment management"],
  ["11g", "Fees for services: other"],
  ["12", "Advertising and promotion"],
  ["13", "Office expenses"],
  ["14", "Information technology"],
  ["15", "Royalties"],
  ["16", "Occupancy"],
  ["17", "Travel"],
  ["18", "Travel or entertainment for public officials"],
  ["19", "Conferences, conventions and meetings"],
  ["20", "Interest"],
  ["21", "Payments to affiliates"],
  ["22", "Depreciation, depletion and amortization"],
  ["23", "Insurance"],
  ["24", "Other expenses"],
]);

/** The form shades the other columns of these lines. */
export const ONLY_CLASS: Partial<Record<string, FunctionalClass>> = {
  1: "program",
  2: "program",
  3: "program",
  4: "program",
  "11e": "fundraising",
};

const USUAL = new Map(
  Object.entries({
    2: ["grants_and_assistance"],
    7: ["payroll"],
    "11c": ["professional_fees"],
    "11g": ["contract_services"],
    12: ["advertising"],
    13: ["office_supplies", "postage_and_shipping", "printing", "phone_and_internet", "bank_fees"],
    14: ["software"],
    16: ["rent", "utilities", "repairs_and_maintenance"],
    17: ["travel", "vehicle"],
    19: ["conferences_and_training"],
    23: ["insurance"],
  }).flatMap(([line, categories]) => categories.map((category) => [category, line] as const)),
);

export const usualLine = (category: string): string => USUAL.get(category) ?? "24";
