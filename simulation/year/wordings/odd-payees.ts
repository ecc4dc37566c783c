import { seldomPaid } from "./payees.ts";

/** The payees that may be looked at while the guesses are being mended. */
export const ODD_PAYEES = seldomPaid({
  shops: [
    // Chains
    ["Shell", "SHELL OIL 57444218 ALDEN MI", "vehicle", "UNLEADED,CAR WASH"],
    ["USPS", "USPS PO 2527400627 EASTPORT MI", "postage_and_shipping", "First-Class Mail,Stamp booklet"],
    ["Target", "TARGET 00010827 ALDEN MI", "program_supplies", "GLUE STICKS,STORAGE BIN"],
    ["Aldi", "ALDI 67031 ALDEN MI", "food_and_groceries", "EGGS,PANCAKE MIX"],
    ["Walgreens", "WALGREENS #10442 EASTPORT MI", "medical_supplies", "GAUZE PADS,COLD PACK"],
    ["Panera Bread", "PANERA BREAD #600872 ALDEN MI", "meals", "Bagel pack,Coffee tote"],
    ["Menards", "MENARDS ALDEN MI", "repairs_and_maintenance", "DECK SCREWS,WOOD STAIN"],
    ["Best Buy", "BEST BUY 00004085 ALDEN MI", "equipment", "WEBCAM,USB MIC"],
    ["Michaels", "MICHAELS STORES 3744 ALDEN MI", "program_supplies", "YARN,FOAM SHEETS"],
    ["FedEx Office", "FEDEX OFFIC47100047 ALDEN MI", "printing", "Color flyers,Lamination"],
    ["Domino's", "DOMINO'S 1244 231-555-0190 MI", "meals", "Lg cheese,Bread twists"],
    ["Barnes & Noble", "BARNES & NOBLE #2648 ALDEN MI", "books_and_materials", "Picture Bible,Atlas"],
    ["Facebook", "FACEBK *{#4}KXT{#3} fb.me/ads CA", "advertising", "Boosted post,Event ad"],
    ["Party City", "PARTY CITY 612 ALDEN MI", "fundraising_events", "BALLOONS,AUCTION PADDLES"],
    // Local firms whose names show their trade
    ["Eastport Lock & Key", "EASTPORT LOCK & KEY EASTPORT MI", "repairs_and_maintenance", "Rekey cylinder,Deadbolt"],
    ["Sorley's Deli", "SQ *SORLEY'S DELI Alden MI", "meals", "Wrap platter,Potato salad"],
    ["Alden Lumber Co.", "ALDEN LUMBER CO ALDEN MI", "repairs_and_maintenance", "2x4 stud,Plywood"],
    ["Tamarack Books", "SQ *TAMARACK BOOKS Eastport MI", "books_and_materials", "Devotional,Lent reader"],
    ["Hatch Auto Service", "HATCH AUTO SERVICE EASTPORT MI", "vehicle", "Van oil change,Wiper blades"],
    ["Quickleaf Copy Center", "QUICKLEAF COPY CTR ALDEN MI", "printing", "Booklets,Folding"],
    ["Bayside Pharmacy", "BAYSIDE PHARMACY EASTPORT MI", "medical_supplies", "Thermometer,Masks"],
    ["Dunmore Orchards", "DUNMORE ORCHARDS ALDEN MI", "food_and_groceries", "Apples,Cider"],
    ["Northway Trophy & Engraving", "NORTHWAY TROPHY & ENGR ALDEN MI", "gifts_and_recognition", "Plaque,Engraving"],
    ["Red Pump Coffee", "TST* RED PUMP COFFEE Eastport MI", "meals", "Latte,Drip coffee"],
    ["Lakeview Garden Center", "LAKEVIEW GARDEN CTR EASTPORT MI", "repairs_and_maintenance", "Grass seed,Topsoil"],
    ["City of Alden Parking", "CITY OF ALDEN PARKING ALDEN MI", "vehicle", "Daily rate,Evening rate"],
    // Names that show nothing
    ["Vandermolen's", "VANDERMOLENS EASTPORT MI", "food_and_groceries", "Ham,Potatoes"],
    ["The Blue Heron", "SQ *THE BLUE HERON Alden MI", "gifts_and_recognition", "Mug,Gift box"],
    ["JRK Enterprises", "JRK ENTERPRISES LLC ALDEN MI", "repairs_and_maintenance", "Floor wax,Mop heads"],
    ["Tolliver & Sons", "TOLLIVER & SONS EASTPORT MI", "equipment", "Music stand,Lamp"],
    ["Fourth Corner", "TST* FOURTH CORNER Alden MI", "meals", "Burger,Lemonade"],
    ["Kestrel Ltd", "PAYPAL *KESTRELLTD 402-935-7733 CA", "books_and_materials", "Lesson pack,Leader guide"],
  ],
  firms: [
    ["Ridgeway Pest Control", "RIDGEWAY PEST", "repairs_and_maintenance", "Quarterly treatment"],
    ["Amory & Finch CPAs", "AMORY FINCH CPA", "professional_fees", "Annual financial review"],
    ["Eastport Courier", "EASTPORT COURIER", "advertising", "Display ad, two weeks"],
    ["Camp Wendover", "CAMP WENDOVER", "conferences_and_training", "Leaders' retreat registration"],
    ["Halvard Group LLC", "HALVARD GROUP", "repairs_and_maintenance", "Fire extinguisher inspection"],
    ["Bright Day Tent Rental", "BRIGHT DAY TENT", "fundraising_events", "Tent and tables for the benefit supper"],
  ],
  work: [
    ["organist", "contract_services"],
    ["pulpit supply", "contract_services"],
    ["snow plowing", "repairs_and_maintenance"],
    ["mileage", "travel"],
    ["nursery care", "contract_services"],
    ["help with rent", "grants_and_assistance"],
    ["cleaning", "repairs_and_maintenance"],
    ["bookkeeping", "professional_fees"],
  ],
  charities: [
    ["Harbor Light Mission", "monthly support", "grants_and_assistance"],
    ["Tri-County Food Bank", "donation", "grants_and_assistance"],
  ],
});
