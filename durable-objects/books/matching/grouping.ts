// Turns evidence into items: each is what exact matching takes for one purchase, one row, or both.
import { isPurchase, isRow, type Party, toParty } from "../../../src/shared/finance/matching/claims.ts";
import { type Doubt, decide } from "../../../src/shared/finance/matching/decide.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import type { Evidence } from "../evidence.ts";
import { ranked } from "./derive.ts";
import type { Standing } from "./standing.ts";

/** Its id is its row's unit, or else its leading document's. */
export type Item = {
  id: string;
  evidence: Evidence[];
  /** Its row came back unpaid, and so pays nothing. */
  bounced?: true;
};

export const isSpending = ({ flow }: Evidence): boolean => flow === "purchase" || flow === "refund";

function toItem(evidence: Evidence[]): Item {
  const id = (evidence.find(isRow) ?? ranked(evidence)[0])?.unit_id ?? "";
  return { id, evidence };
}

export const partiesOf = (directory: DirectoryCache, evidence: Evidence[]): Party[] =>
  [...Map.groupBy(evidence, ({ unit_id }) => unit_id).values()].map((unit) =>
    toParty(ranked(unit), (key) => directory.vendor(key)?.name),
  );

/** Leaves evidence where it is. What is new goes with the rest of its unit, or else stands alone. */
export function groupAsLinked(all: Evidence[]): Item[] {
  const evidence = all.filter(({ kind }) => kind !== "reference");
  const placed = new Map(evidence.flatMap((each) => (each.match_id ? [[each.unit_id, each]] : [])));
  const flowed = evidence.map((each) => {
    const flow = placed.get(each.unit_id)?.flow ?? each.worded_flow;
    return flow === each.flow ? each : { ...each, flow };
  });
  return [...Map.groupBy(flowed, ({ unit_id }) => placed.get(unit_id)?.match_id ?? unit_id).values()].map(toItem);
}

export function groupAfresh(
  directory: DirectoryCache,
  all: Evidence[],
  standing: Standing,
): { items: Item[]; doubts: Doubt[] } {
  const evidence = all.filter(({ kind }) => kind !== "reference");
  const keptUnits = new Set(evidence.filter(standing.isKept).map(({ unit_id }) => unit_id));
  const { kept = [], live = [] } = Object.groupBy(evidence, ({ unit_id }) =>
    keptUnits.has(unit_id) ? "kept" : "live",
  );
  const parties = partiesOf(directory, live.map(standing.steadied));
  const { joins, flows, bounced, doubts } = decide(parties, partiesOf(directory, kept));

  const hostOf = (party: Party): Party => {
    const host = joins.get(party);
    return host ? hostOf(host) : party;
  };
  const units = Map.groupBy(live, ({ unit_id }) => unit_id);
  const flowed = (party: Party): Evidence[] => {
    const flow = flows.get(party) ?? null;
    return ranked(units.get(party.id) ?? []).map((each) => (each.flow === flow ? each : { ...each, flow }));
  };
  const items = [...Map.groupBy(parties, hostOf)].map(([host, members]): Item => {
    const item = toItem(members.flatMap(flowed));
    return bounced.has(host) ? { ...item, bounced: true } : item;
  });
  return { items: [...items, ...groupAsLinked(kept)], doubts };
}

export const makesExpense = ({ evidence }: Item): boolean =>
  evidence.some((each) => isPurchase(each) || isSpending(each));
