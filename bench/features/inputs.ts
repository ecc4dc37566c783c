// Seeded inputs beside the year's papers.
import { hash } from "node:crypto";
import { seeded } from "../../simulation/chance.ts";
import { YEAR } from "../../simulation/year/model.ts";
import { formatCents } from "../../src/shared/core/money.ts";

export const AGENT = "desk";
export const MANAGER = "accounting-manager";
export const MONTH = `${YEAR}-06`;

const SYLLABLES = "ba ke lo mi nu pa re so ti vu dan fer gol hin jor kal".split(" ");

/** Words that no other call gives, unless it has the same `name`. */
export function words(seed: number, name: string, count: number): string {
  const chance = seeded(seed, name);
  const word = (): string => Array.from({ length: 3 }, () => chance.pick(SYLLABLES)).join("");
  return Array.from({ length: count }, word).join(" ");
}

export const many = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

export const casesOf = (seed: number, name: string, count: number): { id: string; input: string; expected: string }[] =>
  many(count, (at) => ({ id: `${name}-${at}`, input: words(seed, `${name} ${at}`, 12), expected: "YES" }));

/** An OTLP export of so many runs, of which one in five is wrong. */
export function spansOf(seed: number, name: string, count: number): { resourceSpans: object[] } {
  const spans = many(count, (at) => {
    const id = hash("sha256", `${seed} ${name} ${at}`);
    const attributes = {
      "gen_ai.prompt": words(seed, `${name} ${at}`, 12),
      "gen_ai.completion": at % 5 === 0 ? "NO" : "YES",
      "mazda.expected": "YES",
    };
    return {
      traceId: id.slice(0, 32),
      spanId: id.slice(32, 48),
      startTimeUnixNano: `${Date.now() - 250}000000`,
      endTimeUnixNano: `${Date.now()}000000`,
      attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
    };
  });
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
}

export function receiptOf(seed: number, name: string): Buffer {
  const price = formatCents(1_000 + seeded(seed, name).below(90_000));
  const lines = [words(seed, name, 2).toUpperCase(), `Date: ${MONTH}-17`, `Paper  ${price}`, `TOTAL  $${price}`, ""];
  return Buffer.from(lines.join("\n"));
}

/** A table of the year before, from one vendor for each ten expenses. */
export function expenseTable(seed: number, name: string, count: number): Buffer {
  const chance = seeded(seed, name);
  const rows = many(count, (at) => {
    const date = `${YEAR - 1}-${String(1 + chance.below(12)).padStart(2, "0")}-${10 + chance.below(19)}`;
    return `${date},${formatCents(100 + chance.below(50_000))},${words(seed, `${name} ${Math.floor(at / 10)}`, 2)},printing`;
  });
  return Buffer.from(["Date,Amount,Vendor,Category", ...rows, ""].join("\n"));
}

export const policyOf = (seed: number, name: string): Buffer =>
  Buffer.from(many(20, (at) => `The policy on ${words(seed, `${name} ${at}`, 60)}.`).join("\n\n"));

export const defectOf = (seed: number, name: string): { bug_id: string; bug_description: string } => ({
  bug_id: name.replaceAll(" ", "-"),
  bug_description: `Traceback in ${words(seed, name, 30)}.`,
});
