// Pairs two lists of parties, each party at most once. The result does not depend on the order of either list.
import { byDay, type Party } from "./claims.ts";

/** Twins: parties that nothing in the books could tell apart. */
type Twins = { first: Party; all: Party[]; edges: Edge[] };
type Edge = { left: Twins; right: Twins; cost: number };

type Tie = { left: Party[]; right: Party[] };
export type Assignment = { pairs: [Party, Party][]; ties: Tie[] };

export interface Rule {
  /** Those of the right side that are worth comparing with this one. */
  candidates(left: Party): Party[];
  /** Lower is better; null when they cannot be a pair. */
  cost(left: Party, right: Party): number | null;
  /** More that tells parties apart than they show themselves. */
  trait?(party: Party): string;
}

function twinsAmong(parties: Party[], rule: Rule): Map<Party, Twins> {
  const groups = Map.groupBy(parties.toSorted(byDay), (party) => {
    const { side, day, amount_cents, currency, vendor_key, check_number, names, claims } = party;
    const accounts = claims.find(({ account }) => account)?.account;
    const apart = claims.some(({ decided }) => decided.apart) ? party.id : "";
    // Twin rows differ in the reference number that a bank puts in its text.
    const payee = vendor_key ?? claims.find(({ vendor }) => vendor)?.vendor ?? names;
    return [side, day, amount_cents, currency, payee, check_number, accounts, apart, rule.trait?.(party)].join("\n");
  });
  return new Map(groups.values().flatMap((all) => (all[0] ? [[all[0], { first: all[0], all, edges: [] }]] : [])));
}

/** The sets of edges that share no party with each other. */
function connected(edges: Edge[]): Edge[][] {
  const unseen = new Set(edges);
  const sets: Edge[][] = [];
  for (const start of unseen) {
    const reached = new Set([start.left]);
    const set: Edge[] = [];
    for (const twins of reached) {
      for (const edge of twins.edges) {
        if (!unseen.delete(edge)) continue;
        set.push(edge);
        reached.add(edge.left).add(edge.right);
      }
    }
    sets.push(set);
  }
  return sets;
}

const endsOf = (edges: Edge[], end: "left" | "right"): Twins[] =>
  [...new Set(edges.map((edge) => edge[end]))].sort((a, b) => byDay(a.first, b.first));

/** What is left of each set of twins as pairs are made. */
function stock(): (twins: Twins) => Party[] {
  const free = new Map<Twins, Party[]>();
  return (twins) => {
    const left = free.get(twins) ?? twins.all.toReversed();
    free.set(twins, left);
    return left;
  };
}

function pairOff(left: Party[], right: Party[], pairs: Assignment["pairs"]): void {
  while (left.length > 0 && right.length > 0) pairs.push([left.pop(), right.pop()] as [Party, Party]);
}

/** The best edges first. Where they compete, all that they touch is set aside for a person. */
function bestFirst(edges: Edge[]): Assignment {
  const free = stock();
  const found: Assignment = { pairs: [], ties: [] };
  const levels = [...Map.groupBy(edges, ({ cost }) => cost)].sort(([a], [b]) => a - b);
  for (const [, level] of levels) {
    const open = level.filter(({ left, right }) => free(left).length > 0 && free(right).length > 0);
    for (const rivals of connected(open)) {
      const [left, right] = [endsOf(rivals, "left").map(free), endsOf(rivals, "right").map(free)];
      const [ours = [], theirs = []] = [left[0], right[0]];
      // Whichever twin row a receipt takes, the books read the same. Which of two receipts was paid is a guess.
      if (rivals.length === 1 && ours.length <= theirs.length) pairOff(ours, theirs, found.pairs);
      else
        found.ties.push({ left: left.flatMap((all) => all.splice(0)), right: right.flatMap((all) => all.splice(0)) });
    }
  }
  return found;
}

/** Each takes the earliest that is not before it, as when a daily purchase always posts two days late. */
function inDateOrder(edges: Edge[]): Assignment["pairs"] {
  const free = stock();
  const pairs: Assignment["pairs"] = [];
  for (const left of endsOf(edges, "left")) {
    const later = left.edges.filter(({ right }) => (right.first.day ?? 0) >= (left.first.day ?? 0));
    for (const right of endsOf(later, "right")) pairOff(free(left), free(right), pairs);
  }
  return pairs;
}

function settle(edges: Edge[], mayQueue: boolean): Assignment {
  const best = bestFirst(edges);
  const count = (end: "left" | "right"): number => endsOf(edges, end).reduce((sum, { all }) => sum + all.length, 0);
  const [lefts, rights] = [count("left"), count("right")];
  if (!mayQueue || best.pairs.length === Math.min(lefts, rights)) return best;
  const pairs = inDateOrder(edges);
  const isWhole = pairs.length === lefts && pairs.length === rights;
  return isWhole || (best.ties.length === 0 && pairs.length > best.pairs.length) ? { pairs, ties: [] } : best;
}

/** `mayQueue` lets a run of like purchases pair off in date order, where pairing the nearest would strand its ends. */
export function assign(left: Party[], right: Party[], rule: Rule, { mayQueue = false } = {}): Assignment {
  if (left.length === 0 || right.length === 0) return { pairs: [], ties: [] };
  const rights = twinsAmong(right, rule);
  const edges: Edge[] = [];
  for (const ours of twinsAmong(left, rule).values()) {
    for (const candidate of rule.candidates(ours.first)) {
      const theirs = rights.get(candidate);
      const cost = theirs ? rule.cost(ours.first, candidate) : null;
      if (!theirs || cost === null) continue;
      const edge = { left: ours, right: theirs, cost };
      for (const list of [edges, ours.edges, theirs.edges]) list.push(edge);
    }
  }
  const settled = connected(edges).map((set) => settle(set, mayQueue));
  return { pairs: settled.flatMap(({ pairs }) => pairs), ties: settled.flatMap(({ ties }) => ties) };
}
