// What businesses do, and the category in which a small nonprofit most often puts what it pays them.

interface TradeSigns {
  category: string | null;
  /** In a name, these say the trade. A phrase is written with hyphens. */
  words?: string;
  /** These say it only where nothing else does, since other names have them too. */
  hints?: string;
  /** OpenStreetMap's tags, by which name-suggestion-index files its brands. */
  tags?: string;
  /** Merchant category codes (ISO 18245), and ranges of them. */
  codes?: string;
  /** What banks and personal finance programs call it, beyond its words. */
  labels?: string;
  /** It sells all sorts, so a receipt's items say more than its name. */
  general?: true;
}

const table = {
  restaurant: {
    category: "meals",
    words: `restaurant restaurante ristorante restoran trattoria osteria bistro brasserie diner eatery grill grille pizza
      pizzeria taqueria taco burrito cantina cocina sushi ramen pho noodle teriyaki hibachi wok dumpling curry tandoori
      kebab gyro falafel shawarma barbecue barbeque bbq bar-b-q smokehouse steakhouse chophouse burger hamburger sandwich
      subs hoagie deli delicatessen buffet cuisine tavern pub brewpub taproom alehouse saloon luncheonette cafeteria
      concession pancake waffle wings coney dining drive-in food-truck fast-food family-rest mexican-rest chinese-rest italian-rest`,
    hints: `kitchen mexican thai chinese italian greek mediterranean japanese korean vietnamese chicken steak seafood
      oyster crab pasta salad soup brewing brewery bar eats roadhouse lunch breakfast brunch poke rest`,
    tags: "amenity/restaurant amenity/fast_food amenity/pub amenity/bar shop/deli",
    codes: "5812-5814",
    labels: "food-drink meals eating-out",
  },
  cafe: {
    category: "meals",
    words: `cafe caffe coffee coffeehouse espresso roasters roastery teahouse tea-room creamery ice-cream gelato smoothie
      frozen-yogurt custard`,
    hints: "tea java juice brew",
    tags: "amenity/cafe amenity/ice_cream shop/coffee",
  },
  bakery: {
    category: "meals",
    words:
      "bakery bakeries bakeshop bakehouse baking patisserie panaderia boulangerie pastry donut doughnut bagel cupcake",
    hints: "bread cake cookie pie bake",
    tags: "shop/bakery shop/pastry",
    codes: "5462",
  },
  caterer: { category: "meals", words: "catering caterer", codes: "5811" },
  grocer: {
    category: "food_and_groceries",
    words: `grocery groceries grocer supermarket supermercado hypermarket foods food-mart food-center food-store food-market
      food-co-op food-service food-bank produce butcher meats carniceria farmers-market farm-stand iga`,
    hints: "market mercado food dairy orchard farm fruit meat provisions",
    tags: "shop/supermarket shop/greengrocer shop/butcher shop/frozen_food shop/dairy",
    codes: "5411 5422 5441 5451 5499",
  },
  warehouse_club: { category: "food_and_groceries", tags: "shop/wholesale", codes: "5300", general: true },
  general_store: {
    category: "program_supplies",
    words: "general-store variety-store dollar-store department-store discount-store five-and-dime",
    hints: "variety dollar thrift",
    tags: "shop/variety_store shop/department_store shop/charity shop/second_hand",
    codes: "5310 5311 5331 5399 5931",
    general: true,
  },
  farm_and_pets: {
    category: "program_supplies",
    words: "pet-supply pet-supplies pet-store pet-food feed-store farm-supply feed-and-seed feed-and-grain",
    hints: "pet feed",
    tags: "shop/pet",
    codes: "5995",
  },
  veterinarian: {
    category: "contract_services",
    words: "veterinary veterinarian veterinary-clinic veterinary-hospital animal-hospital animal-clinic vet-clinic",
    tags: "amenity/veterinary",
    codes: "0742",
  },
  crafts: {
    category: "program_supplies",
    words: `crafts craft-store craft-supply art-supply art-supplies art-materials hobby hobbies fabric yarn toys party-supply
      party-supplies party-store church-supply church-supplies church-goods school-supply teacher-supply sporting-goods`,
    hints: "toy party sports",
    tags: "shop/craft shop/toys shop/party shop/sports shop/games shop/outdoor",
    codes: "5941 5945 5949 5970 5973",
  },
  books: {
    category: "books_and_materials",
    words:
      "books bookstore bookshop bookseller book-store book-shop book-co publishing publisher publications curriculum",
    hints: "book verlag editions",
    tags: "shop/books",
    codes: "2741 5192 5942",
  },
  pharmacy: {
    category: "medical_supplies",
    words: "pharmacy pharmacies drug drugstore apothecary medical-supply medical-supplies medical-equipment first-aid",
    hints: "rx medical surgical",
    tags: "amenity/pharmacy shop/chemist shop/medical_supply",
    codes: "5047 5122 5912",
  },
  equipment: {
    category: "equipment",
    words: "furniture furnishings appliance electronics audio-visual pro-audio office-equipment restaurant-equipment",
    hints: "computer audio camera equipment mattress",
    tags: "shop/furniture shop/electronics shop/computer shop/appliance shop/hifi shop/musical_instrument shop/camera shop/bed",
    codes: "5021 5044 5045 5712 5722 5732 5733 5946",
  },
  lodging: {
    category: "travel",
    words: "hotel motel hostel suites resort lodging bed-breakfast bed-and-breakfast motor-lodge",
    hints: "inn lodge",
    tags: "tourism/hotel tourism/motel tourism/hostel",
    codes: "3501-3999 7011",
  },
  transport: {
    category: "travel",
    words: `airline airways air-lines travel taxi taxicab limo limousine shuttle transportation transit railway car-rental rent-a-car
      bus-lines charter-bus coach-lines motorcoach`,
    hints: "cab tours bus",
    tags: "amenity/car_rental shop/travel_agency",
    codes: "3000-3499 4111 4112 4121 4131 4511 4722 7512",
    labels: "airfare air-travel rental-car rideshare",
  },
  fuel: {
    category: "vehicle",
    words:
      "gas-station gas-mart gas-stop gas-n-go gas-go service-station petroleum truck-stop travel-center travel-plaza",
    hints: "fuel petro oil mini-mart quick-stop",
    tags: "amenity/fuel shop/convenience amenity/charging_station",
    codes: "5541 5542 5552",
    labels: "gas gasoline gas-automotive gas-fuel",
  },
  garage: {
    category: "vehicle",
    words: `automotive auto-parts auto-repair auto-service auto-body auto-glass auto-care auto-center auto-supply tire muffler
      brake transmission towing collision lube oil-change car-wash auto-wash car-care`,
    hints: "auto motors garage",
    tags: "shop/car_repair shop/car_parts shop/tyres amenity/car_wash",
    codes: "5511 5532 5533 7531-7549",
  },
  parking: {
    category: "vehicle",
    words: "parking parking-meter toll tollway turnpike dmv bmv motor-vehicle",
    codes: "4784 7523",
  },
  training: {
    category: "conferences_and_training",
    words: "conference seminar training symposium webinar retreat-center continuing-education",
    hints: "institute workshop convention",
    tags: "amenity/training",
    codes: "8241 8244 8249 8299",
    labels: "education",
  },
  contractor: {
    category: "contract_services",
    words: `consulting consultant staffing interpreting interpreter translation tutoring photography videography
      graphic-design web-design background-check`,
    hints: "design creative productions",
    tags: "office/employment_agency office/consulting",
    codes: "7221 7333 7361 7392",
  },
  charity: {
    category: "grants_and_assistance",
    words: "food-pantry rescue-mission charities benevolence scholarship relief-fund",
    hints: "mission ministries shelter relief foundation",
    codes: "8398",
    labels: "charity charitable donation",
  },
  florist: {
    category: "gifts_and_recognition",
    words: "florist floral flower gift gift-shop trophy trophies awards engraving",
    hints: "blooms chocolate",
    tags: "shop/florist shop/gift shop/chocolate",
    codes: "5193 5947 5992",
  },
  stationer: {
    category: "office_supplies",
    words: "office-supply office-supplies office-products business-products stationery stationer toner",
    hints: "paper",
    tags: "shop/stationery shop/printer_ink",
    codes: "5111 5943",
  },
  post: {
    category: "postage_and_shipping",
    words: "postage postal postmaster post-office shipping courier pack-ship pack-and-ship parcel mailing",
    hints: "freight mail",
    tags: "amenity/post_office",
    codes: "4214 4215 9402",
  },
  printer: {
    category: "printing",
    words: "printing printer print printshop printery copy copies copier reprographics litho lithograph",
    hints: "graphics press signs imaging",
    tags: "shop/copyshop craft/signmaker",
    codes: "2791 7338",
  },
  software: {
    category: "software",
    words: "software hosting web-services domains saas",
    hints: "cloud app",
    codes: "4816 5734 5817 5818 7372 7375",
    labels: "online-services internet-services",
  },
  telecom: {
    category: "phone_and_internet",
    words: "telephone telecom telecommunications wireless broadband internet cellular fiber cablevision voip",
    hints: "communications cable phone tel",
    tags: "shop/mobile_phone shop/telecommunication office/telecommunication",
    codes: "4812 4814 4899",
    labels: "mobile-phone",
  },
  landlord: {
    category: "rent",
    words: "rent properties property-management realty real-estate landlord self-storage mini-storage coworking",
    hints: "property storage leasing lease",
    tags: "shop/storage_rental office/coworking",
    codes: "4225 6513",
  },
  utility: {
    category: "utilities",
    words: `utility utilities energy edison electricity electric-co-op electric-cooperative electric-power electric-membership
      electric-association electric-bill electric-dept rural-electric municipal-electric gas-electric gas-and-electric
      power-light power-and-light light-power light-and-power power-co power-company public-service public-works
      natural-gas nat-gas gas-co gas-company gas-service gas-bill propane heating-oil fuel-oil waterworks water-works
      water-dept water-department water-district water-authority water-co water-company water-bill water-system sewer
      sewerage wastewater sanitation disposal waste refuse garbage trash recycling hydro`,
    hints: "electric power water gas p-l g-e emc pud city-of town-of village-of borough-of municipal",
    tags: "office/energy_supplier office/water_utility power/line shop/gas",
    codes: "4900 5983",
  },
  hardware: {
    category: "repairs_and_maintenance",
    words: `hardware lumber building-supply building-supplies building-materials building-center home-center
      home-improvement paint garden-center electric-supply plumbing-supply`,
    hints: "tool nursery",
    tags: `shop/doityourself shop/hardware shop/trade shop/paint shop/garden_centre shop/country_store shop/electrical
      shop/flooring shop/tiles shop/plant_hire shop/power_tools`,
    codes: "5072 5074 5198 5200 5211 5231 5251 5261",
  },
  builder: {
    category: "repairs_and_maintenance",
    words: `plumbing plumber rooter drain septic heating heat-air cooling hvac air-conditioning furnace boiler refrigeration
      mechanical electrical electrician electric-llc electric-inc electric-service roofing roofer gutter siding masonry
      concrete paving asphalt sealcoating excavating carpentry drywall painting flooring fencing locksmith lock-key
      handyman remodeling construction contracting contractor builders restoration elevator overhead-door garage-door
      fire-protection fire-safety fire-equipment extinguisher sprinkler alarm security-systems repair maintenance`,
    hints: "glass door window fence lock carpet security tuning",
    tags: "craft/plumber craft/electrician craft/painter craft/glaziery craft/window_construction shop/locksmith office/security",
    codes: "1520 1711 1731 1740 1750 1761 1771 1799 7393 7623 7629 7699",
  },
  grounds: {
    category: "repairs_and_maintenance",
    words: `landscaping landscape lawn lawncare mowing tree-service tree-care snow-removal plowing snowplowing irrigation
      janitorial janitor custodial cleaning maid pest exterminating exterminator termite`,
    hints: "cleaners clean",
    tags: "craft/cleaning shop/pest_control shop/groundskeeping",
    codes: "0780 7217 7342 7349",
  },
  insurer: {
    category: "insurance",
    words: "insurance assurance casualty indemnity underwriters surety workers-comp",
    hints: "mutual premium prem",
    tags: "office/insurance",
    codes: "5960 6300",
  },
  professional: {
    category: "professional_fees",
    words: `cpa accounting accountant accountancy bookkeeping bookkeeper auditor tax-service tax-prep attorney lawyer
      law-office law-firm law-group legal esq notary`,
    hints: "law llp audit",
    tags: "office/tax_advisor office/lawyer office/accountant",
    codes: "7276 8111 8931",
  },
  bank: {
    category: "bank_fees",
    words: `service-charge service-fee monthly-fee maintenance-fee maintenance-charge account-fee analysis-fee analysis-charge
      activity-fee statement-fee annual-fee late-fee late-payment-fee late-charge overdraft nsf insufficient-funds
      wire-fee wire-transfer-fee transfer-fee atm-fee transaction-fee foreign-transaction conversion-fee item-fee check-fee
      deposit-fee stop-payment advance-fee bank-fee bank-charge finance-charge interest-charge interest-charged
      purchase-interest safe-deposit`,
    hints: "fee interest surcharge",
    labels: "fees-adjustments",
  },
  dues: {
    category: "dues_and_licenses",
    words: `dues chamber-of-commerce secretary-of-state sec-of-state secy-of-state dept-of-state department-of-state
      attorney-general annual-report filing-fee license licensing permit council-of-nonprofits nonprofit-association`,
    hints: "association membership chamber clerk",
    codes: "8641 8699",
  },
  payroll: {
    category: "payroll",
    words: `payroll salary salaries wages paycheck net-pay withholding withhold tax-payment payroll-tax unemployment dept-of-revenue
      department-of-revenue dept-revenue dept-of-treasury dept-of-taxation dept-of-labor employment-security
      employment-development retirement pension 401k 403b health-plan health-insurance`,
    hints: "benefits",
  },
  events: {
    category: "fundraising_events",
    words: "banquet event-center event-rental party-rental tent-rental auction auctioneer fundraising fundraiser gala",
    hints: "events tent dj ballroom entertainment",
  },
  advertiser: {
    category: "advertising",
    words: "advertising ads marketing promotions promotional newspaper gazette tribune broadcasting billboard",
    hints: "media news herald radio fm promo",
    codes: "7311",
  },
  appeals: { category: "donor_appeals", words: "direct-mail mail-house" },
  processor: {
    category: "donation_processing",
    words: "merchant-fee merchant-service merchant-discount merch-fee bankcard processing-fee",
  },
  /** Known, so that no other word of the name is taken for its trade, but it could be paid for anything. */
  other: {
    category: null,
    words: `church chapel school academy university college library museum hospital clinic dental dentist salon
      barber spa fitness gym theatre theater cinema funeral credit-union`,
  },
} satisfies Record<string, TradeSigns>;

export type Trade = keyof typeof table;
export const TRADES: Record<Trade, TradeSigns> = table;

/** Each of the signs in one column of the table, with its trade. */
export const signsOf = (column: "words" | "hints" | "tags" | "codes" | "labels"): [string, Trade][] =>
  (Object.keys(TRADES) as Trade[]).flatMap((trade) =>
    (TRADES[trade][column]?.match(/\S+/g) ?? []).map((sign): [string, Trade] => [sign, trade]),
  );
