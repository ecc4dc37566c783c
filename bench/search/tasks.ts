// Tasks with hidden rules, and how a simulated model does them and learns them.
import { hash } from "node:crypto";

export type Random = () => number;

export function seeded(...seed: unknown[]): Random {
  const prefix = JSON.stringify(seed);
  let drawn = 0;
  return () => hash("sha256", prefix + drawn++, "buffer").readUInt32BE() / 2 ** 32;
}

export interface Example {
  input: string;
  expected: string;
}

/** Two rules about one thing contradict each other, and the later one is followed. */
export interface Rule {
  about: string;
  text: string;
}

export interface Task {
  evaluation: "exact" | "json_fields";
  system: string;
  draw(random: Random): Example;
  answer(system: string, input: string, random: Random): string;
  /** What a reflection makes of one failure. */
  infer(system: string, failure: Example, random: Random): Rule[];
}

const NOISE = 0.05;
const WRONG_INFERENCE = 0.2;

const pick = <Item>(items: Item[], random: Random): Item => items[Math.floor(random() * items.length)] as Item;

function another(items: string[], not: string, random: Random): string {
  const others = items.filter((item) => item !== not);
  return pick(others, random);
}

function zipf<Item>(items: Item[], random: Random): Item {
  let left = random() * items.reduce((sum, _, rank) => sum + 1 / (rank + 1), 0);
  for (const [rank, item] of items.entries()) {
    left -= 1 / (rank + 1);
    if (left < 0) return item;
  }
  return items[0] as Item;
}

const slipping = (chance: number, items: string[], right: string, random: Random): string =>
  random() < chance ? another(items, right, random) : right;

const rulesIn = (system: string, form: RegExp): Map<string, string> =>
  new Map([...system.matchAll(form)].map(([, about = "", says = ""]) => [about, says]));

const mentioned = (words: string[], input: string): string | undefined => words.find((word) => input.includes(word));

const OPENINGS = ["Hello,", "Good morning.", "Quick question:", "Sorry to bother you.", "Second time asking:"];
const CLOSINGS = ["Thanks.", "Any news?", "It is urgent.", "No hurry.", "Call me back.", "What now?"];
const message = (body: string, random: Random): string =>
  `#${Math.floor(random() * 1e6)} ${pick(OPENINGS, random)} ${body} ${pick(CLOSINGS, random)}`;

const QUEUES = "amber birch cedar delta ember fjord grove heath inlet jade".split(" ");
const TOPICS = "refund password delivery invoice warranty coupon upgrade outage privacy donation".split(" ");
const queueOf = (topic: string): string => QUEUES[(TOPICS.indexOf(topic) * 3 + 1) % QUEUES.length] as string;

/** Ten rules of Zipf frequencies. Three tickets in ten name their queue, and need none. */
const routing: Task = {
  evaluation: "exact",
  system: `Route the ticket. Reply with one queue: ${QUEUES.join(", ")}.`,
  draw(random) {
    const [topic, queue] = [zipf(TOPICS, random), pick(QUEUES, random)];
    return random() < 0.3
      ? { input: message(`I was told to ask for ${queue}.`, random), expected: queue }
      : { input: message(`I need help with my ${topic}.`, random), expected: queueOf(topic) };
  },
  answer(system, input, random) {
    const ruled = rulesIn(system, /Tickets about (\w+) go to (\w+)\./g).get(mentioned(TOPICS, input) ?? "");
    const queue = ruled ?? mentioned(QUEUES, input);
    return queue ? slipping(NOISE, QUEUES, queue, random) : pick(QUEUES, random);
  },
  infer(_, { input, expected }, random) {
    const about = mentioned(TOPICS, input);
    const queue = slipping(WRONG_INFERENCE, QUEUES, expected, random);
    return about ? [{ about, text: `Tickets about ${about} go to ${queue}.` }] : [];
  },
};

/** The same tickets and reflections, but the model is right six times in ten whatever it is told. */
const nothing: Task = {
  ...routing,
  answer: (_, input, random) =>
    slipping(0.4, QUEUES, mentioned(QUEUES, input) ?? queueOf(mentioned(TOPICS, input) ?? ""), random),
};

/** The model knows each field's first label. */
const LABELS: Record<string, string[]> = {
  seller: ["Seller", "Remit", "Issuer"],
  reference: ["Reference", "Docket", "Folio"],
  total: ["Total", "Balance", "Payable", "Gross"],
  date: ["Date", "Raised", "Stamped"],
};
const FIELDS = Object.keys(LABELS);
const ISO_DATES = "Write days in ISO form.";

const linesOf = (input: string): Map<string, string> => rulesIn(input, /(\w+): ([^;]+)/g);
const fieldFor = (system: string, label: string): string | undefined =>
  rulesIn(system, /The line (\w+) holds the (\w+)\./g).get(label) ?? FIELDS.find((name) => LABELS[name]?.[0] === label);

/** Four fields under labels that vary, and a rule of format that shares no word with any case. */
const extraction: Task = {
  evaluation: "json_fields",
  system: `Read the bill. Reply with JSON that has ${FIELDS.join(", ")}.`,
  draw(random) {
    const digits = (least: number, count: number): number => least + Math.floor(random() * count);
    const [day, month] = [digits(13, 15), digits(10, 3)];
    const fields: Record<string, string> = {
      seller: pick(QUEUES, random),
      reference: `R${digits(10_000, 90_000)}`,
      total: `${digits(10, 900)}.${digits(10, 90)}`,
      date: `2026-${month}-${day}`,
    };
    const printed = random() < 0.4 ? { ...fields, date: `${day}/${month}/2026` } : fields;
    const lines = Object.entries(printed).map(([name, value]) => `${zipf(LABELS[name] ?? [], random)}: ${value}`);
    return { input: lines.join("; "), expected: JSON.stringify(fields) };
  },
  answer(system, input, random) {
    const read: Record<string, string | null> = Object.fromEntries(FIELDS.map((name) => [name, null]));
    for (const [label, value] of linesOf(input)) {
      const name = fieldFor(system, label);
      if (name) read[name] = system.includes(ISO_DATES) ? value.split("/").reverse().join("-") : value;
    }
    if (random() < NOISE) read[pick(FIELDS, random)] = null;
    return JSON.stringify(read);
  },
  infer(system, { input }, random) {
    const rules = [...linesOf(input).keys()].flatMap((about) => {
      const name = FIELDS.find((field) => LABELS[field]?.includes(about)) ?? "";
      const text = `The line ${about} holds the ${slipping(WRONG_INFERENCE, FIELDS, name, random)}.`;
      return fieldFor(system, about) === name ? [] : { about, text };
    });
    const format = { about: "days", text: random() < WRONG_INFERENCE ? "Write days as printed." : ISO_DATES };
    return input.includes("/") && !system.includes(ISO_DATES) ? [...rules, format] : rules;
  },
};

const ITEMS = "taxi laptop lunch workshop ferry printer banquet seminar".split(" ");
const CLASSES = ["travel", "equipment", "meals", "training"];
const DESKS = QUEUES.slice(0, 6);
const ABROAD: Record<string, string> = { travel: "ember", meals: "fjord" };
const classOf = (item: string): string => CLASSES[ITEMS.indexOf(item) % CLASSES.length] as string;

function claimRules(system: string): Record<"classes" | "desks" | "abroad", Map<string, string>> {
  return {
    classes: rulesIn(system, /A (\w+) counts as (\w+)\./g),
    desks: rulesIn(system, /Claims for (\w+) go to (\w+)\./g),
    abroad: rulesIn(system, /Bought abroad, (\w+) goes to (\w+) instead\./g),
  };
}

/**
 * A claim needs two rules at once: its item's class, and that class's desk. Two classes have an exception, and the
 * wrong inference from one is too wide, so that it mends some cases and spoils others.
 */
const interacting: Task = {
  evaluation: "exact",
  system: `Send the expense claim to its desk. Reply with one of ${DESKS.join(", ")}.`,
  draw(random) {
    const [item, desk, abroad] = [zipf(ITEMS, random), pick(DESKS, random), random() < 0.3];
    if (random() < 0.2) return { input: message(`This claim is for ${desk}.`, random), expected: desk };
    const usual = DESKS[CLASSES.indexOf(classOf(item))] as string;
    const input = message(`I paid for a ${item} ${abroad ? "abroad" : "in town"}.`, random);
    return { input, expected: (abroad && ABROAD[classOf(item)]) || usual };
  },
  answer(system, input, random) {
    const { classes, desks, abroad } = claimRules(system);
    const kind = classes.get(mentioned(ITEMS, input) ?? "") ?? "";
    const exception = input.includes("abroad") ? (abroad.get(kind) ?? abroad.get("anything")) : undefined;
    const desk = mentioned(DESKS, input) ?? exception ?? desks.get(kind);
    return desk ? slipping(NOISE, DESKS, desk, random) : pick(DESKS, random);
  },
  infer(system, { input, expected }, random) {
    const item = mentioned(ITEMS, input);
    if (!item) return [];
    const { classes, desks, abroad } = claimRules(system);
    const kind = classOf(item);
    const rules: Rule[] = [];
    if (classes.get(item) !== kind) {
      rules.push({ about: item, text: `A ${item} counts as ${slipping(WRONG_INFERENCE, CLASSES, kind, random)}.` });
    }
    if (input.includes("abroad") && (ABROAD[kind] || abroad.has("anything"))) {
      const scope = random() < WRONG_INFERENCE ? "anything" : kind;
      const text = `Bought abroad, ${scope} goes to ${expected} instead.`;
      if (abroad.get(kind) !== expected) rules.push({ about: `${scope} abroad`, text });
    } else if (desks.get(kind) !== expected) {
      const desk = slipping(WRONG_INFERENCE, DESKS, expected, random);
      rules.push({ about: kind, text: `Claims for ${kind} go to ${desk}.` });
    }
    return rules;
  },
};

export const TASKS = { routing, extraction, interacting, nothing };
export type TaskName = keyof typeof TASKS;

export function drawCases(task: Task, count: number, seed: unknown): Example[] {
  const random = seeded("cases", seed);
  return Array.from({ length: count }, () => task.draw(random));
}

/** The share of fresh cases that the model gets wholly right under this system message. */
export function accuracy(task: Task, system: string, count = 4_000): number {
  const random = seeded("scoring");
  const fresh = drawCases(task, count, "fresh");
  return fresh.filter(({ input, expected }) => task.answer(system, input, random) === expected).length / count;
}
