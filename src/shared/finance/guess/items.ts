import type { ContextRule } from "../../core/context-rule.ts";

/** Goods and purposes, as receipts and memos name them, beyond the first wrapper's keywords. A plural fits too. */
const ITEMS: Record<string, string> = {
  program_supplies: `craft, glue, glitter, felt, yarn, bead, marker, sticker, poster board, pipe cleaner, tempera, paintbrush,
    balloon, candle, puzzle, toy, name tag, napkin, paper plate, paper cup, tablecloth, table cover, program supplies`,
  food_and_groceries: `milk, egg, bread, butter, cheese, yogurt, banana, apples, grapes, fruit, vegetable, lettuce, tomatoes,
    potatoes, onion, carrot, cereal, flour, sugar, rice, beans, pasta, juice, cracker, peanut butter, ground beef, canned,
    creamer, produce, snack, food`,
  meals: `latte, cappuccino, espresso, sandwich, burger, fries, pizza, entree, appetizer, taco, burrito, lunch, dinner, breakfast,
    refreshment, meal, donut, bagel`,
  books_and_materials: "book, hardcover, isbn, curriculum, study guide, leader guide, hymnal, sheet music",
  medical_supplies: "gauze, ibuprofen, acetaminophen, thermometer, nitrile, antiseptic",
  equipment: "monitor, keyboard, microphone, folding table, folding chair, desk, bookcase, computer, vacuum",
  travel: "flight, lodging, mileage, baggage, room rate, per diem, travel",
  vehicle: "pump no, price gal, motor oil, wiper, tire rotation, parking, toll",
  conferences_and_training: "conference, workshop, training, webinar, course fee",
  contract_services: `honorarium, stipend, speaker, musician, organist, pianist, accompanist, pulpit supply, childcare, child care,
    babysitting, tutoring, instructor, consulting, contract labor, interpreter`,
  grants_and_assistance: `benevolence, assistance, scholarship, rent assistance, rental assistance, utility assistance, rent help,
    mission support, emergency aid, relief`,
  gifts_and_recognition: "flowers, roses, plaque, appreciation, greeting card, thank you gift, volunteer gift",
  office_supplies:
    "envelope, pens, pencil, folder, binder, paper clip, notepad, legal pad, sticky notes, ream, ink, labels",
  postage_and_shipping: "stamps, first class mail, certified mail, bulk mail, po box rental",
  printing: "flyer, brochure, copies, bulletins, newsletters, banner",
  software: "hosting, user license, website",
  phone_and_internet: "mbps, long distance, voice line, internet",
  rent: "rent, base rent",
  utilities: "therms, ccf, electric bill, gas bill, water usage, trash pickup, natural gas, utilities",
  repairs_and_maintenance: `repair, paint, primer, caulk, screws, nails, plywood, drywall, faucet, furnace, light bulb, mulch, ice melt,
    mowing, lawn, snow removal, plowing, cleaning, bleach, trash bags, service call, roof, gutter, tuning, maintenance`,
  insurance: "policy number, policy no, deductible, general liability, workers comp",
  professional_fees: "form 990, audit, retainer, accounting",
  dues_and_licenses: "dues, annual report, license renewal",
  payroll: "salary, wages, net pay, paycheck, housing allowance",
  fundraising_events: "gala, auction, banquet",
  advertising: "display ad, classified ad, radio spot",
  donor_appeals: "appeal, donor letter, pledge card",
};

export const ITEM_RULES: ContextRule[] = Object.entries(ITEMS).map(([value, items]) => ({
  kind: "category_keyword",
  scope: items.replace(/[^,]+/g, "$&,$&s"),
  value,
}));
