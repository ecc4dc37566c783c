import type { Cap, Outcome } from "../auditor/record.ts";
import { MANAGER, ON_THE_MODEL, SORTERS } from "../script.ts";
import { oneAtATime, type Stage } from "./stage.ts";

/** Low, to be reached often. When it is spent, a model's is raised by as much, and the other by a few suggestions. */
const FIRST_CENTS = { model: 24, impact: 1_500 };
const LIFTED_CENTS = { model: 1_000_000, impact: 100_000_000 };
/** All that a sorter does is experiments, which may spend this share of its cap. */
const EXPERIMENT_SHARE = 0.5;

const MOST_TRIES = 10;

export interface Caps {
  /** Raises those that are spent, as an operator would. Null when none is. */
  raise(): Promise<Outcome | null>;
  /** Sets each to its first amount. */
  reset(): Promise<void>;
  /** Sets each out of reach. */
  lift(): Promise<void>;
  /** Lets the day turn in `night`, after which all are low again. No fault may be caused meanwhile. */
  turnDay(night: () => Promise<void>, drain: () => Promise<void>): Promise<void>;
  /** How often a model's was found spent. */
  reached(): number;
  /** When each action was first seen. */
  seen: Map<string, number>;
}

export function createCaps({ client, journal }: Stage): Caps {
  const seen = new Map<string, number>();
  const full = new Set<string>();
  const alone = oneAtATime();
  let reached = 0;
  const inForce = (agent: string, kind: Cap["kind"]): number =>
    journal.caps.findLast((cap) => cap.agent === agent && cap.kind === kind)?.cents ?? 0;

  async function set(agent: string, kind: Cap["kind"], cents: number): Promise<Outcome> {
    journal.caps.push({ agent, kind, cents, at: performance.now() });
    const daily_cap_cents = SORTERS.includes(agent) ? cents / EXPERIMENT_SHARE : cents;
    const [path, body] =
      kind === "model"
        ? [`/v1/agents/${agent}`, { settings: { daily_cap_cents, experiment_share: EXPERIMENT_SHARE } }]
        : [`/v1/agents/${agent}/controls`, { daily_impact_cap_cents: cents }];
    for (let tries = 1; ; tries++) {
      const { outcome } = await client.send("PATCH", path, body);
      if (outcome !== "unknown" || tries === MOST_TRIES) return outcome;
    }
  }

  const step = (agent: string, kind: Cap["kind"], cents: number): Promise<Outcome> =>
    set(agent, kind, inForce(agent, kind) + cents);

  async function setAll(cents: Record<Cap["kind"], number>): Promise<void> {
    for (const agent of ON_THE_MODEL) await set(agent, "model", cents.model);
    await set(MANAGER, "impact", cents.impact);
  }

  function see(actions: { id: string }[]): void {
    for (const { id } of actions) seen.set(id, seen.get(id) ?? performance.now());
  }

  async function turnDay(night: () => Promise<void>, drain: () => Promise<void>): Promise<void> {
    await drain();
    see(await client.list("/v1/actions"));
    const from = performance.now();
    await night();
    await setAll(FIRST_CENTS);
    await drain();
    see(await client.list("/v1/actions"));
    journal.nights.push({ from, until: performance.now() });
  }

  async function raiseImpact(): Promise<Outcome | null> {
    const controls = await client.send<{ impact_today_cents: number }>("GET", `/v1/agents/${MANAGER}/controls`);
    const next = journal.purchases[journal.suggestions.at(-1)?.purchase ?? -1]?.cents ?? 0;
    if ((controls.body?.impact_today_cents ?? 0) + next <= inForce(MANAGER, "impact")) return null;
    see(await client.peek("/v1/actions", 20));
    return step(MANAGER, "impact", next * 4);
  }

  async function raise(): Promise<Outcome | null> {
    let outcome = await raiseImpact();
    const notices = await client.peek<{ id: string }>("/v1/notices?status=open", 50);
    for (const agent of ON_THE_MODEL) {
      const { body } = await client.send<{ total_microdollars: number }>("GET", `/v1/agents/${agent}/spend`);
      const isFull = (body?.total_microdollars ?? 0) >= inForce(agent, "model") * 10_000;
      // Not at first sight, so that work runs into it. A cap that is held by a killed call's reservation has no notice.
      // Nor does every cap with a notice look full, since too little may be left for one more call.
      const binds = (isFull && full.has(agent)) || notices.some(({ id }) => id.startsWith(`budget:${agent}:`));
      if (binds) outcome = await step(agent, "model", FIRST_CENTS.model);
      if (binds) reached++;
      if (isFull && !binds) full.add(agent);
      else full.delete(agent);
    }
    return outcome;
  }

  return {
    seen,
    turnDay,
    raise: () => alone("caps", raise),
    reset: () => setAll(FIRST_CENTS),
    lift: () => setAll(LIFTED_CENTS),
    reached: () => reached,
  };
}
