export interface Trade {
  name: string;
  category: string;
  /** Each with its usual price in cents. */
  goods: Record<string, number>;
}

export interface Shop {
  name: string;
  address: string;
  trade: Trade;
}

const TRADES: Trade[] = [
  {
    name: "Grocery",
    category: "food_and_groceries",
    goods: { "Rolled oats": 420, "Tinned beans": 165, Rice: 690, Milk: 310, Apples: 480, Bread: 350 },
  },
  {
    name: "Hardware",
    category: "repairs_and_maintenance",
    goods: { Hinges: 740, "Wall paint": 3290, Sandpaper: 260, "Light bulbs": 880, Padlock: 1450 },
  },
  {
    name: "Stationery",
    category: "office_supplies",
    goods: { "Copy paper": 790, Envelopes: 450, Stapler: 1190, Folders: 620, "Marker pens": 540 },
  },
  {
    name: "Cafe",
    category: "meals",
    goods: { Coffee: 480, Sandwich: 950, Soup: 820, Scone: 390, "Pot of tea": 440 },
  },
  {
    name: "Pharmacy",
    category: "medical_supplies",
    goods: { Bandages: 560, "Hand gel": 430, Gloves: 990, Sunscreen: 1480, Thermometer: 1890 },
  },
];

const shopsIn = (places: string[]): Shop[] =>
  places.map((place, at) => {
    const trade = TRADES[at % TRADES.length] as Trade;
    return { name: `${place} ${trade.name}`, address: `${7 + at * 11} ${place} Road`, trade };
  });

/** Where the charity shops. All of them are invented. */
export const USUAL_SHOPS: Shop[] = shopsIn([
  "Fernhollow",
  "Copper Gate",
  "Larkfield",
  "Saltmarsh",
  "Willow Bend",
  "Quarry Hill",
  "Driftwood",
  "Amber Vale",
  "Thistledown",
  "Northlight",
]);

/** Shops that no correction ever mentions. */
export const NEW_SHOPS: Shop[] = shopsIn([
  "Mossbank",
  "Iron Bridge",
  "Cloverdell",
  "Harbourside",
  "Pinecrest",
  "Sunny Reach",
  "Gullwing",
]);
