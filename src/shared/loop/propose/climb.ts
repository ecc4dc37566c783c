// The search on train. It does no work itself: it asks questions, and the same replies always lead to the same next
// question, so a list of replies is all that a restart needs.
import type { Edit, Plan, Question, Reply, Result } from "./questions.ts";

const CASES_PER_QUESTION = 6;
const ENOUGH_FAILURES = 12;
/** Rounds in a row that may find nothing. */
const PATIENCE = 5;
/** An edit that mends nothing stays for a second round: its run may have been unlucky, or it may need another edit. */
const ROUNDS_TO_HELP = 2;
/** For each new edit: the failures that it is tried on first, and the passing cases that it must not spoil. */
const TARGETS = 6;
const GUARDS = 2;
/** The mended cases on which an edit may show that it is needed. */
const WITNESSES = 3;
/** Of the cases that fall at once, which mostly have one cause. */
const FALLS_TRACED = 4;
/** Below this, a round could not try what it was told. */
const RUNS_PER_ROUND = 3;

type Asking<Value = void> = Generator<Question, Value, Reply>;

interface Seen extends Result {
  edits: Member[];
}

interface Member extends Edit {
  /** Each case's standing when the edit was offered. */
  before: Map<string, Seen>;
  /** The cases that do worse without it, and those that do better. */
  helps: Set<string>;
  hurts: Set<string>;
  idle_rounds: number;
}

export interface Summit {
  kept: Edit[];
  tried: number;
  rounds: number;
  calls: number;
  out_of_calls: boolean;
  /** Each case's first run. */
  first: Result[];
  /** Runs of just the kept edits, other than on the cases that they were kept for, where luck may have chosen them. */
  final: Result[];
}

class OutOfCalls extends Error {}

const without = (edits: Member[], edit: Member): Member[] => edits.filter((other) => other !== edit);
const isEarned = ({ helps, hurts }: Member): boolean => helps.size > hurts.size;
const rankIn = ({ related }: Edit, id: string): number => (related.includes(id) ? related.indexOf(id) : related.length);

export function* climb(plan: Plan): Asking<Summit> {
  let bundle: Member[] = [];
  const dropped: Member[] = [];
  /** Each case's last run under the bundle as it then was, and all its runs. */
  const standing = new Map<string, Seen>();
  const history = new Map<string, Seen[]>();
  const unseen = [...plan.cases];
  const [shown, led] = [new Map<string, number>(), new Map<string, number>()];
  let [calls, rounds] = [0, 0];

  const runsLeft = (): number => Math.floor((plan.budget - calls) / plan.calls_per_run);
  const doubtful = (): Member[] => bundle.filter((edit) => !isEarned(edit));
  const failing = (): Seen[] => [...standing.values()].filter(({ score }) => score < 1);
  const passing = (): Seen[] => [...standing.values()].filter(({ score }) => score >= 1);
  const hurtsCritical = ({ hurts }: Member): boolean => plan.critical.some((id) => hurts.has(id));
  const idsOf = (results: Result[]): string[] => results.map(({ case_id }) => case_id);
  const isStale = ({ edits }: Seen): boolean => edits.length !== bundle.length || edits.at(-1) !== bundle.at(-1);
  const scoreOf = (id: string): number => standing.get(id)?.score ?? 0;
  const mendedSince = ({ before }: Member): string[] =>
    idsOf([...before.values()].filter(({ case_id, score }) => scoreOf(case_id) > score));

  function* ask(question: Question): Asking<Reply> {
    const reply = yield question;
    calls += reply.calls;
    return reply;
  }

  function* run(edits: Member[], ids: string[]): Asking<Seen[]> {
    const all: Seen[] = [];
    for (const waiting = [...ids]; waiting.length > 0; ) {
      if (runsLeft() <= 0) throw new OutOfCalls();
      const cases = waiting.splice(0, Math.min(CASES_PER_QUESTION, runsLeft()));
      for (const result of (yield* ask({ kind: "run", edits, cases })).results) {
        const seen = { ...result, edits };
        history.set(seen.case_id, [...(history.get(seen.case_id) ?? []), seen]);
        if (edits === bundle) standing.set(seen.case_id, seen);
        all.push(seen);
      }
    }
    return all;
  }

  /** A run that gave no score is taken to change nothing. */
  function* score(edits: Member[], id: string): Asking<number> {
    return (yield* run([...edits], [id]))[0]?.score ?? scoreOf(id);
  }

  /** If the case really did better under fewer edits, takes them out one by one until it does so again. */
  function* blame(id: string, better: Member[]): Asking {
    const suspects = bundle.filter((edit) => !better.includes(edit)).reverse();
    if (suspects.length === 0 || (yield* score(better, id)) <= scoreOf(id)) return;
    let rest = bundle;
    const nearness = (edit: Member): number => Number(edit.related.includes(id));
    for (const edit of suspects.sort((a, b) => nearness(b) - nearness(a))) {
      rest = without(rest, edit);
      if ((yield* score(rest, id)) > scoreOf(id)) return void edit.hurts.add(id);
    }
  }

  /** Runs the bundle. A fall is believed only if it happens twice, and is then traced to an edit. */
  function* observe(ids: string[]): Asking {
    const before = new Map(standing);
    const fell = ({ case_id, score }: Seen): boolean => score < (before.get(case_id)?.score ?? 1);
    const runs = yield* run(bundle, [...new Set(ids)]);
    if (bundle.length === 0) return;
    const fallen = (yield* run(bundle, idsOf(runs.filter(fell)))).filter(fell);
    let traced = 0;
    for (const { case_id } of fallen) {
      const earlier = before.get(case_id);
      // A case that the active wrapper never met may have been spoiled all the same.
      if (!earlier && (yield* score([], case_id)) <= scoreOf(case_id)) continue;
      if (traced++ < FALLS_TRACED || plan.critical.includes(case_id)) yield* blame(case_id, earlier?.edits ?? []);
    }
  }

  /** Meets new cases only while there are too few failures to learn from, and leaves calls to mend those. */
  function* survey(): Asking {
    const fresh = (): number => failing().filter(({ case_id }) => (shown.get(case_id) ?? 0) < ROUNDS_TO_HELP).length;
    const wanted = (): number => (calls < plan.budget / 2 ? ENOUGH_FAILURES : 1);
    while (unseen.length > 0 && fresh() < wanted()) yield* observe(unseen.splice(0, CASES_PER_QUESTION));
  }

  /** Whether the case does worse without the edit twice, and well with it twice more, since its mending may be luck. */
  function* needs(id: string, edit: Member, edits: Member[]): Asking<boolean> {
    const rest = without(edits, edit);
    const low = yield* score(rest, id);
    if (low >= scoreOf(id) || (yield* score(edits, id)) <= low || (yield* score(edits, id)) <= low) return false;
    return (yield* score(rest, id)) < scoreOf(id) || (yield* score(rest, id)) < scoreOf(id);
  }

  /** Looks for as many cases that need the edit as outweigh those that it hurts. */
  function* weigh(edit: Member, edits: Member[]): Asking {
    const claimed = (id: string): boolean => bundle.some(({ helps }) => helps.has(id));
    const mended = mendedSince(edit).sort((a, b) => Number(claimed(a)) - Number(claimed(b)));
    const others = edit.hurts.size > 0 ? edit.related.filter((id) => scoreOf(id) > 0) : [];
    const likely = [...new Set([...mended.sort((a, b) => rankIn(edit, a) - rankIn(edit, b)), ...others])];
    for (const id of likely.filter((one) => !edit.helps.has(one)).slice(0, WITNESSES + 2 * edit.hurts.size)) {
      if (isEarned(edit)) return;
      if (yield* needs(id, edit, edits)) edit.helps.add(id);
    }
  }

  /** Runs the edits that have yet to earn their place where they should matter, and widens only if that shows nothing. */
  function* tryOut(): Asking {
    const near = (edit: Member, passes: boolean): string[] =>
      edit.related.filter((id) => standing.has(id) && scoreOf(id) >= 1 === passes);
    const targets = doubtful().flatMap((edit) => near(edit, false).slice(0, TARGETS));
    const fresh = doubtful().filter(({ idle_rounds }) => idle_rounds === 0);
    yield* observe([...targets, ...fresh.flatMap((edit) => near(edit, true).slice(0, GUARDS))]);
    const missed = (edit: Member): boolean => !mendedSince(edit).some((id) => edit.related.includes(id));
    if (fresh.length === 0 || fresh.some(missed)) {
      const guards = fresh.length > 0 ? passing().slice(-GUARDS) : [];
      yield* observe(idsOf([...failing().filter(isStale).slice(-ENOUGH_FAILURES), ...guards.filter(isStale)]));
    }
  }

  function drop(leaving: Member[]): void {
    if (leaving.length > 0) bundle = bundle.filter((edit) => !leaving.includes(edit));
    dropped.push(...leaving);
  }

  /** Drops each edit that hurts a critical case, or as many cases as it helps. Gives whether there was one. */
  function* purge(): Asking<boolean> {
    const suspects = bundle.filter((edit) => edit.hurts.size > 0);
    for (const edit of suspects) if (!hurtsCritical(edit)) yield* weigh(edit, bundle);
    const harmful = suspects.filter((edit) => hurtsCritical(edit) || !isEarned(edit));
    drop(harmful);
    yield* run(bundle, idsOf(failing().filter(({ case_id }) => harmful.some(({ hurts }) => hurts.has(case_id)))));
    return harmful.length > 0;
  }

  /** Keeps each edit that a case needs, and drops each that has had its rounds. */
  function* review(): Asking {
    // Of two edits that say the same, neither is needed while the other is there. So the newer steps aside.
    let edits = bundle;
    for (const edit of doubtful().reverse()) {
      yield* weigh(edit, edits);
      if (isEarned(edit)) continue;
      edits = without(edits, edit);
      edit.idle_rounds++;
    }
    drop(doubtful().filter(({ idle_rounds }) => idle_rounds >= ROUNDS_TO_HELP));
  }

  function* step(offers: Edit[]): Asking {
    const before = new Map(standing);
    const joined = offers.map(
      (edit): Member => ({ ...edit, before, helps: new Set(), hurts: new Set(), idle_rounds: 0 }),
    );
    bundle = [...bundle, ...joined];
    yield* tryOut();
    // A harmful edit may have hidden what the others do.
    while ((yield* purge()) && doubtful().length > 0) yield* tryOut();
    yield* review();
  }

  /** A proposer may attend to the first failure alone, so each leads for as long as its edits are given, in turn. */
  function* reflect(): Asking<Edit[] | null> {
    if (runsLeft() <= RUNS_PER_ROUND) throw new OutOfCalls();
    const turns = ({ case_id }: Seen): number => Math.floor((led.get(case_id) ?? 0) / ROUNDS_TO_HELP);
    const times = ({ case_id }: Seen): number => shown.get(case_id) ?? 0;
    const [lead, ...others] = failing().sort((a, b) => turns(a) - turns(b));
    if (!lead) return [];
    const failures = [lead, ...others.sort((a, b) => times(a) - times(b))].slice(0, ENOUGH_FAILURES);
    led.set(lead.case_id, (led.get(lead.case_id) ?? 0) + 1);
    for (const seen of failures) shown.set(seen.case_id, times(seen) + 1);
    rounds++;
    const passes = passing().slice(-CASES_PER_QUESTION);
    return (yield* ask({ kind: "reflect", edits: bundle, failures, passes, dropped })).edits;
  }

  /** An edit may have earned its place by luck, and stand in a better one's way. Its own cases then go on failing. */
  function reopen(): void {
    for (const edit of bundle.filter(isEarned)) {
      const met = edit.related.filter((id) => standing.has(id));
      if (met.filter((id) => scoreOf(id) < 1).length > met.length / 2) edit.helps.clear();
    }
  }

  function* ascend(): Asking {
    const earned = new Set(bundle.filter(isEarned));
    for (let idle = 0; idle < PATIENCE; ) {
      yield* survey();
      if (failing().length === 0 && doubtful().length === 0) return;
      const offers = yield* reflect();
      yield* step(offers ?? []);
      const news = bundle.filter((edit) => isEarned(edit) && !earned.has(edit));
      for (const edit of news) earned.add(edit);
      idle = news.length > 0 ? 0 : idle + 1;
      if (offers === null) return;
      if (idle === ROUNDS_TO_HELP) reopen();
    }
  }

  let out_of_calls = false;
  try {
    yield* survey();
    const known = (yield* ask({ kind: "recall", edits: [], results: [...standing.values()] })).edits ?? [];
    if (known.length > 0) yield* step(known);
    yield* ascend();
    // One more look at every case finds those that passed by luck, and any harm that no edit's words foretold.
    const failures = new Set(idsOf(failing()));
    if (bundle.some(isEarned)) yield* observe([...idsOf(passing()), ...unseen.splice(0)]);
    if (failing().some(({ case_id }) => !failures.has(case_id))) {
      yield* purge();
      yield* ascend();
    }
  } catch (error) {
    if (!(error instanceof OutOfCalls)) throw error;
    out_of_calls = true;
  }
  const unweighed = (edit: Member): boolean =>
    edit.idle_rounds + edit.hurts.size === 0 && mendedSince(edit).some((id) => edit.related.includes(id));
  const kept = bundle.filter((edit) => !hurtsCritical(edit) && (isEarned(edit) || unweighed(edit)));
  const first = [...history.values()].flatMap((runs) => runs.slice(0, 1));
  const isFinal = ({ case_id, edits }: Seen): boolean =>
    edits.length === kept.length && kept.every((edit) => edits.includes(edit) && !edit.helps.has(case_id));
  const final = [...history.values()].flatMap((runs) => runs.find(isFinal) ?? []);
  return { kept, final, tried: bundle.length + dropped.length, rounds, calls, out_of_calls, first };
}
