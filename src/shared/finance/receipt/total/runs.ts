import { isAnchor, sum } from "./bill.ts";
import type { Entry } from "./entries.ts";

/** How far a section's own sum may stand from the first or last of its lines. */
const SECTION_LINES = 40;

const signed = (entry: Entry): Entry =>
  entry.role === "discount" ? { ...entry, cents: -Math.abs(entry.cents) } : entry;

/** How many of the first `lines` come to `cents`, if at least `fewest` do; else 0. */
function runOf(lines: Entry[], cents: number, fewest: number): number {
  let so = 0;
  return (
    lines.findIndex((line, index) => {
      so += line.cents;
      return so === cents && index + 1 >= fewest;
    }) + 1
  );
}

/** Each section's lines give way to its own sum, which may follow them or head them. Null if a subtotal is not their sum. */
function sections(lines: Entry[]): Entry[] | null {
  const kept: Entry[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    if (!line) break;
    const summing = isAnchor(line) || line.key.endsWith("charges");
    const above = runOf(kept.slice(-SECTION_LINES).reverse(), line.cents, summing ? 1 : 2);
    const below = above ? 0 : runOf(lines.slice(at + 1, at + 1 + SECTION_LINES), line.cents, 2);
    if (line.role === "subtotal" && !above && !below && kept.length > 0) return null;
    kept.splice(kept.length - above, above, line);
    at += below;
  }
  return kept;
}

/** Whether a list of charges, which may hold the sums of its own sections, comes to `cents`. */
export function addsUp(entries: Entry[], cents: number): boolean {
  const lines = entries.filter((entry) => entry.cents !== 0).map(signed);
  return [lines.some(isAnchor) ? null : lines, sections(lines)].some((terms) => terms?.length && sum(terms) === cents);
}

/**
 * An order sent in several shipments totals each under the same words, and then the whole. Where those totals make the
 * whole, the shipments' lines are left out, and their totals stand as items unless the order has a subtotal of its own.
 */
export function withoutShipments(entries: Entry[]): Entry[] {
  const totals = entries.filter(({ role }) => role === "total");
  const wholes = new Map(totals.filter(({ plain }) => plain).map((entry) => [entry.cents, entry.key]));
  const parts = [...Map.groupBy(totals, ({ key }) => key)].find(([key, group]) => {
    const whole = wholes.get(sum(group));
    return group.filter(({ cents }) => cents > 0).length > 1 && whole !== undefined && whole !== key;
  })?.[1];
  const last = parts?.at(-1);
  if (!parts || !last) return entries;
  const end = entries.indexOf(last) + 1;
  const [whole, after] = [sum(parts), entries.slice(end)];
  const heading = entries.slice(0, end).filter(({ role, cents }) => role === "total" && cents === whole);
  const items = after.some(({ role }) => role === "subtotal") ? [] : parts;
  return [...heading, ...items.map((part): Entry => ({ ...part, role: "other", plain: false })), ...after];
}
