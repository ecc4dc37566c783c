import { seldomPaid } from "./payees.ts";

/** The payees that are kept apart, to measure with. Whoever mends the guesses should not read them. */
export const EVEN_PAYEES = seldomPaid({
  shops: [
    // Chains
    ["Speedway", "SPEEDWAY 08761 EASTPORT MI", "vehicle", "REG UNL,WASHER FLUID"],
    ["The UPS Store", "THE UPS STORE 4471 ALDEN MI", "postage_and_shipping", "Ground commercial,Packing"],
    ["Dollar General", "DOLLAR-GENERAL #14820 EASTPORT MI", "program_supplies", "MARKERS,PAPER CUPS"],
    ["Save A Lot", "SAVE-A-LOT #24418 ALDEN MI", "food_and_groceries", "SPAGHETTI,TOMATO SAUCE"],
    ["CVS Pharmacy", "CVS/PHARMACY #08114 ALDEN MI", "medical_supplies", "HAND SANITIZER,GLOVES"],
    ["Jimmy John's", "JIMMY JOHNS - 1583 ALDEN MI", "meals", "Party box,Chips"],
    ["Sherwin-Williams", "SHERWIN WILLIAMS 701288 ALDEN MI", "repairs_and_maintenance", "PRIMER,ROLLER COVER"],
    ["Guitar Center", "GUITAR CENTER #336 ALDEN MI", "equipment", "MIC STAND,XLR CABLE"],
    ["Joann", "JOANN STORES #2107 ALDEN MI", "program_supplies", "BANNER FABRIC,THREAD"],
    ["Vistaprint", "VISTAPRINT 866-207-4955 MA", "printing", "Postcards,Visitor cards"],
    ["Tim Hortons", "TIM HORTONS #914402 EASTPORT MI", "meals", "Dozen donuts,Take 12"],
    ["AutoZone", "AUTOZONE #2193 ALDEN MI", "vehicle", "HEADLAMP,MOTOR OIL"],
    ["GoDaddy", "DNH*GODADDY.COM 480-505-8855 AZ", "software", "Domain renewal,Privacy"],
    ["Tractor Supply", "TRACTOR-SUPPLY-CO #0641 ALDEN MI", "repairs_and_maintenance", "SOFTENER SALT,MOUSE TRAPS"],
    // Local firms whose names show their trade
    ["Corliss Glass & Door", "CORLISS GLASS & DOOR ALDEN MI", "repairs_and_maintenance", "Window pane,Glazing"],
    ["Wren's Diner", "WRENS DINER EASTPORT MI", "meals", "Breakfast special,Pie"],
    ["Alden Plumbing Supply", "ALDEN PLUMBING SUP ALDEN MI", "repairs_and_maintenance", "Flush valve,Faucet kit"],
    ["Lamplight Christian Bookstore", "LAMPLIGHT CHRISTIAN BOO ALDEN MI", "books_and_materials", "Pew Bible,Workbook"],
    ["Stroud Tire", "STROUD TIRE EASTPORT MI", "vehicle", "Van flat repair,Rotation"],
    ["Inkwell Printing", "SQ *INKWELL PRINTING Alden MI", "printing", "Programs,Posters"],
    ["Marlow Meats", "MARLOW MEATS EASTPORT MI", "food_and_groceries", "Ground beef,Bratwurst"],
    ["Petal & Stem Flowers", "SQ *PETAL & STEM FLOWE Eastport MI", "gifts_and_recognition", "Thank-you bouquet,Vase"],
    ["Harbor Office Products", "HARBOR OFFICE PROD ALDEN MI", "office_supplies", "Binders,Pens"],
    ["Smokestack BBQ", "TST* SMOKESTACK BBQ Alden MI", "meals", "Pulled pork,Slaw"],
    ["Eastport Party Rental", "EASTPORT PARTY RENTAL EASTPORT MI", "fundraising_events", "Popcorn machine,Linens"],
    ["Straits Bridge Toll", "STRAITS BRIDGE TOLL ST IGNACE MI", "vehicle", "Van toll,Return toll"],
    // Names that show nothing
    ["Oleander's", "OLEANDERS ALDEN MI", "food_and_groceries", "Butter,Flour"],
    ["Two Sisters", "SQ *TWO SISTERS Eastport MI", "gifts_and_recognition", "Candle gift set,Greeting card"],
    ["DMB Holdings", "DMB HOLDINGS INC ALDEN MI", "repairs_and_maintenance", "Mower blade,Sharpening"],
    ["Ashgrove & Co.", "ASHGROVE & CO ALDEN MI", "equipment", "Bookcase,Stool"],
    ["The Landing", "SPO*THELANDING EASTPORT MI", "meals", "Whitefish,Soda"],
    ["Norrland LLC", "PAYPAL *NORRLANDLLC 402-935-7733 CA", "program_supplies", "Craft kits,Name tags"],
  ],
  firms: [
    ["Greenway Lawn & Tree", "GREENWAY LAWN", "repairs_and_maintenance", "Remove fallen limb"],
    ["Ostrander Law Office", "OSTRANDER LAW", "professional_fees", "Review of bylaws"],
    ["WEPT Radio", "WEPT RADIO", "advertising", "Thirty-second spots"],
    ["Pinehaven Retreat Center", "PINEHAVEN RETREAT", "conferences_and_training", "Officers' training day"],
    ["Corvane Inc.", "CORVANE INC", "equipment", "Wireless microphone system"],
    ["Silver Spoon Catering", "SILVER SPOON CATER", "fundraising_events", "Buffet for the spring auction"],
  ],
  work: [
    ["pianist", "contract_services"],
    ["guest speaker", "contract_services"],
    ["mowing", "repairs_and_maintenance"],
    ["trip to synod", "travel"],
    ["childcare", "contract_services"],
    ["benevolence", "grants_and_assistance"],
    ["custodian", "repairs_and_maintenance"],
    ["web site", "software"],
  ],
  charities: [
    ["Open Door Shelter", "mission gift", "grants_and_assistance"],
    ["Regional Conference Fund", "per capita dues", "dues_and_licenses"],
  ],
});
