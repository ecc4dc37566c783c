import { findAmounts } from "../../../core/money.ts";
import { monthsIn } from "../../../finance/number-words.ts";
import type { ToolCallRecord } from "../../../loop/contracts/trace.ts";
import { ACTIONS, cite } from "../figures/cite.ts";
import { type Fact, rowsOf } from "../figures/fact.ts";
import type { Question } from "../task.ts";
import { isDeed } from "./deeds.ts";
import { type Draft, readDraft, sentencesOf, UNSOURCED_CLAIM } from "./draft.ts";

// Which of a run's facts a draft was about, when it typed its figures in place of citing them.

const MOST_TYPED = 40;
/** A small count is often that of several things, and the draft does not say of which. */
const COUNTS_SHOWN = 4;

const amountsIn = (text: string): number[] =>
  text.split("\n").flatMap((line) => findAmounts(line).map(({ cents }) => Math.abs(cents)));

/** Neither part of an amount, a date or an id, nor a year. */
const wholeNumbersIn = (text: string): number[] =>
  (text.match(/(?<![\p{L}\p{N}\p{Sc}_.,/-])\d{1,15}(?:,\d{3}){0,4}(?![\p{L}\p{N}_/-]|[.,]\d)/gu) ?? [])
    .filter((digits) => !/^(19|20)\d\d$/.test(digits))
    .map((digits) => Number(digits.replaceAll(",", "")));

/** The total of each month that a text names, in the years that it names, if any. */
function monthTotals(text: string, facts: Fact[]): Fact[] {
  const [months, years] = [monthsIn(text), new Set(text.match(/\b(?:19|20)\d\d\b/g))];
  return facts.filter(
    ({ month = "", cents }) =>
      cents !== undefined && months.has(Number(month.slice(5))) && (years.size === 0 || years.has(month.slice(0, 4))),
  );
}

/** `facts` has the likeliest first. `unread` counts the amounts that none of them has. */
function factsTyped(words: string, facts: Fact[]): { found: Fact[]; unread: number } {
  const sentences = facts
    .filter(({ kind }) => kind === "quotation")
    .flatMap((fact) => sentencesOf(fact.text ?? "").map((text) => ({ ...fact, text })));
  const figure = (cents: number): Fact | undefined =>
    facts.find((fact) => Math.abs(fact.cents ?? Number.NaN) === cents);
  const amounts = [...new Set(amountsIn(words))]
    .slice(0, MOST_TYPED)
    .map((cents) => figure(cents) ?? sentences.find(({ text }) => amountsIn(text).includes(cents)));
  const others = [...new Set(wholeNumbersIn(words))].slice(0, MOST_TYPED).flatMap((value) => {
    const quotation = sentences.find(({ text }) => wholeNumbersIn(text).includes(value));
    // One for each table, or the same count by month, by year and by vendor would crowd the others out.
    const tables = Map.groupBy(
      facts.filter(({ count }) => count === value),
      ({ link, label }) => /table=\w+/.exec(link)?.[0] ?? label,
    );
    const counts = [...tables.values()].map(([first]) => first);
    const amount = value > 0 ? (figure(value * 100) ?? (value >= 100 ? figure(value) : undefined)) : undefined;
    return [quotation, amount, ...counts.slice(0, COUNTS_SHOWN)];
  });
  const found = [...amounts, ...others].filter((fact) => fact !== undefined);
  return { found, unread: amounts.filter((fact) => !fact).length };
}

// Decides what of a draft its reader gets. It is pure, so the judge comes to the same decision by itself.

export interface Review {
  draft: Draft;
  /** The model's words are `sent` with their references filled in, `quoted` as its own, or `withheld`. */
  words: "sent" | "quoted" | "withheld";
  /** What code states beside them, or in their place. */
  stated: Fact[];
  /** Why it goes back to the model; null when that would change nothing. */
  objection: string | null;
  /** Null when the reader gets what the model meant to say. */
  failure: { type: string; detail: string } | null;
}

const MOST_STATED = 24;

/**
 * Words that cite nothing, from a run that called nothing, cannot be told from small talk by their form. Whatever they
 * say, code states beside them that nothing was done. This only makes it stricter where the talk is plainly of the books.
 */
const OF_THE_BOOKS =
  /\b(?:spen[dt]|paid|pay|cost|expens|balance|total|owe|money|post|approv|mov(?:e|ing)|categor|settle|transfer|done)/i;

const isOfTheBooks = (text: string): boolean =>
  OF_THE_BOOKS.test(text) || monthsIn(text).size > 0 || text.split("\n").some((line) => findAmounts(line).length > 0);

const totalsOf = (facts: Fact[]): Fact[] => facts.filter(({ kind, ref }) => kind === "total" && !ref.includes("."));

function distinct(facts: Fact[]): Fact[] {
  const alike = Map.groupBy(facts, ({ entity, label, text, cents, currency, count }) =>
    JSON.stringify([entity, label, text, cents, currency, count]),
  );
  return [...alike.values()].map(([first]) => first as Fact).slice(0, MOST_STATED);
}

/** `calls` are the model's own, in their order. */
export function review(text: string, question: Question, calls: ToolCallRecord[]): Review {
  // What it asked for last is the likeliest to be meant.
  const reads = calls.filter(({ decision }) => decision === "ran").toReversed();
  const read = reads.flatMap((call) => cite(call).facts);
  const given = question.context.flatMap((lookup) => cite(lookup).facts);
  const facts = [...read, ...given];
  const draft = readDraft(text, facts);
  const { faults, cited } = draft;

  const actions = question.context.filter(({ name }) => name === ACTIONS).flatMap(({ result }) => rowsOf(result));
  const statuses = (flag: "in_this_thread" | "pending"): Fact[] =>
    cite({ name: ACTIONS, result: actions.filter((action) => action[flag]) }).facts;
  const ofThread = statuses("in_this_thread");
  const asked = monthTotals(question.text, facts);
  const [best] = read.filter(({ kind }) => kind === "quotation");
  const ofReads = [...totalsOf(read), ...(best ? [best] : [])];
  const passages = question.context.filter(({ name }) => name === "passages").flatMap((lookup) => cite(lookup).facts);
  const headlines =
    ofReads.length + asked.length > 0 ? [...asked, ...ofReads] : [...totalsOf(given), ...passages.slice(0, 1)];
  const typed = factsTyped(draft.words, [...asked, ...monthTotals(draft.words, facts), ...facts]);

  // No words can be told apart from "I have done it" in every language, so a run that acted sends none.
  if (calls.some(isDeed)) {
    const stated = distinct([...cited, ...typed.found].filter(({ kind }) => kind !== "status"));
    return { draft, words: "withheld", stated, objection: null, failure: null };
  }
  const isAboutBooks = calls.length > 0 || isOfTheBooks(`${question.text}\n${draft.words}`);
  const besideQuotation = distinct([...headlines, ...ofThread, ...statuses("pending")]);
  // Words about an action that they cite are left out anyway, and its status stands in their place.
  const citesAction = cited.some(({ kind }) => kind === "status");
  const [fault] = faults.filter(({ type }) => !(citesAction && type === UNSOURCED_CLAIM));
  if (!fault) {
    const others = (beside: Fact[]): Fact[] => beside.filter(({ ref }) => !cited.some((fact) => fact.ref === ref));
    const accepted = { draft, objection: null, failure: null };
    if (citesAction) {
      return { ...accepted, words: "withheld", stated: distinct([...cited, ...ofThread]) };
    }
    if (cited.length > 0) {
      // Another month's figure, or a policy's, could pass for that of the month that was asked about.
      const months = monthsIn(cited.flatMap(({ label, text }) => (text === undefined ? label : [])).join(" "));
      const unanswered = months.isDisjointFrom(monthsIn(question.text)) ? asked : [];
      return { ...accepted, words: "sent", stated: others(distinct([...unanswered, ...ofThread])) };
    }
    if (!isAboutBooks && ofThread.length === 0) return { ...accepted, words: "sent", stated: [] };
    return { ...accepted, words: "quoted", stated: besideQuotation };
  }

  const objection = faults.map(({ detail }) => detail).join(" ");
  if (fault.type === "uncited" && !isAboutBooks && ofThread.length === 0) {
    return { draft, words: "quoted", stated: besideQuotation, objection, failure: null };
  }
  const meant = [...cited, ...typed.found];
  const hasFigure = meant.some(({ text }) => text === undefined);
  const isOfItsMonth = monthsIn(draft.words).isSubsetOf(monthsIn(typed.found.map(({ label }) => label).join(" ")));
  const claims = faults.some(({ type }) => type === UNSOURCED_CLAIM);
  const isRight = typed.found.length > 0 && typed.unread === 0 && cited.length === 0 && isOfItsMonth && !claims;
  // A snapshot is not a question's own query, so its grand total would only be noise beside the figure meant.
  const queried = totalsOf(read).filter(({ snapshot_id }) => !snapshot_id);
  const stated = distinct([
    ...(hasFigure && typed.unread === 0 ? [...asked, ...meant, ...queried] : [...meant, ...headlines]),
    ...ofThread,
    ...(meant.length === 0 ? statuses("pending") : []),
  ]);
  return {
    draft,
    words: "withheld",
    stated,
    objection,
    failure: isRight ? null : { type: fault.type, detail: objection },
  };
}
