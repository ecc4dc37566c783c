import type { Lookup } from "../task.ts";
import { type Figure, figuresIn } from "./find.ts";

export type Fact = Pick<Figure, "kind" | "hundredths" | "currency">;

/** What one look-up or tool call told the run. */
export interface Source {
  lookup: Lookup;
  facts: Fact[];
  /** Figures in a mailbox. A message is its writer's word, and a reply may repeat that or be out of date. */
  hearsay: Fact[];
  years: Set<number>;
}

const NAMES_NOT_FIGURES = /(?:^|_)(?:id|key|version|offset|cursor|seq|token)$|Id$|Token$|^filters$/;
const AMOUNT = /amt$|amount$|balance$|price$/i;
const MAILBOX = "read_mailbox_history";

export const yearsIn = (text: string): number[] => (text.match(/\b(?:19|20)\d\d(?=[-/]\d|$)/g) ?? []).map(Number);

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function factOf(key: string, value: number, currency: string | null): Fact {
  if (/cents$/i.test(key)) return { kind: "money", hundredths: value, currency };
  const hundredths = Number((value * 100).toPrecision(15));
  if (/percent/i.test(key)) return { kind: "percent", hundredths, currency: null };
  return AMOUNT.test(key) || !Number.isInteger(value)
    ? { kind: "money", hundredths, currency }
    : { kind: "count", hundredths, currency: null };
}

/** A tool that repeats its input, as an error does, would otherwise vouch for whatever the model put there. */
export function sourceOf(lookup: Lookup): Source {
  const source: Source = { lookup, facts: [], hearsay: [], years: new Set() };
  const asked = isRecord(lookup.input) ? lookup.input : {};
  const texts = new Set(Object.values(asked).filter((value) => typeof value === "string"));

  function read(value: unknown, key: string, currency: string | null): void {
    if (NAMES_NOT_FIGURES.test(key)) return;
    if (Array.isArray(value)) {
      source.facts.push(factOf("length", value.length, null));
      for (const item of value) read(item, key, currency);
    } else if (isRecord(value)) {
      const own = typeof value.currency === "string" ? value.currency : currency;
      for (const [field, inner] of Object.entries(value)) read(inner, field, own);
    } else if (typeof value === "number") {
      if (String(asked[key]) !== String(value)) source.facts.push(factOf(key, value, currency));
    } else if (typeof value === "string" && !texts.has(value)) {
      for (const year of yearsIn(value)) source.years.add(year);
      if (key === "year") return;
      const into = lookup.name === MAILBOX ? source.hearsay : source.facts;
      for (const figure of figuresIn(value)) into.push(figure);
    }
  }

  const fields = isRecord(lookup.result) ? lookup.result : {};
  if (!("error" in fields)) read(lookup.result, "", null);
  // There is a total for each currency, so books with no such expenses have none.
  const totals = fields.totals ?? fields.spent;
  if (Array.isArray(totals) && totals.length === 0) source.facts.push(factOf("cents", 0, null));
  return source;
}

/** How a reply names a source. */
export function labelOf({ name, result }: Lookup): string {
  const { snapshot_id, entity } = isRecord(result) ? result : {};
  if (typeof snapshot_id === "string") return `snapshot ${snapshot_id}${entity ? ` of ${entity}` : ""}`;
  return name === "passages" ? "the organisation's documents" : name.replace("standing_rules", "the standing rules");
}

export const rulesVersionOf = (lookups: Lookup[]): unknown =>
  lookups.map(({ result }) => (isRecord(result) ? result.rules_version : undefined)).findLast(Number.isInteger);
