import type { Category, FunctionalClass } from "./contracts/directory.ts";

/** A group has no functional class; every leaf has one. */
type CategoryNode = Omit<Category, "functional_class"> & { functional_class: FunctionalClass | null };

function group(key: FunctionalClass, name: string, leaves: Record<string, string>): CategoryNode[] {
  return [
    { key, name, parent: null, functional_class: null },
    ...Object.entries(leaves).map(([leaf, name]) => ({ key: leaf, name, parent: key, functional_class: key })),
  ];
}

/** The tree that new books start with, after the lines of Form 990, Part IX. */
export const CATEGORY_TREE: CategoryNode[] = [
  ...group("program", "Program services", {
    program_supplies: "Program supplies",
    food_and_groceries: "Food and groceries",
    meals: "Meals and refreshments",
    books_and_materials: "Books and teaching materials",
    medical_supplies: "Medical and care supplies",
    equipment: "Equipment and furniture",
    travel: "Travel and lodging",
    vehicle: "Fuel, parking and vehicles",
    conferences_and_training: "Conferences and training",
    contract_services: "Contract services",
    grants_and_assistance: "Grants and assistance",
    gifts_and_recognition: "Gifts and volunteer recognition",
  }),
  ...group("management_and_general", "Management and general", {
    office_supplies: "Office supplies",
    postage_and_shipping: "Postage and shipping",
    printing: "Printing and copying",
    software: "Software and web services",
    phone_and_internet: "Phone and internet",
    rent: "Rent",
    utilities: "Utilities",
    repairs_and_maintenance: "Repairs and maintenance",
    insurance: "Insurance",
    professional_fees: "Accounting and legal fees",
    bank_fees: "Bank fees and interest",
    dues_and_licenses: "Dues, licenses and filing fees",
    payroll: "Salaries, benefits and payroll taxes",
  }),
  ...group("fundraising", "Fundraising", {
    fundraising_events: "Fundraising events",
    advertising: "Advertising and promotion",
    donor_appeals: "Appeals and donor relations",
    donation_processing: "Donation processing fees",
  }),
];
