import { clip } from "../../../core/wording.ts";
import { monthsIn, numberWordsIn } from "../../../finance/number-words.ts";
import type { Fact } from "../figures/fact.ts";
import { NONE } from "../prompt.ts";

// A draft's claims that have no number in them: that something was done, or that there is nothing. These patterns know
// only English, so they are a second guard. In any language, code's own line says what was done and what still waits.

/** Whatever the subject, these say that a record is no longer as it was. */
const CHANGED =
  "moved|posted|re-?categori[sz]ed|re-?classified|re-?coded|approved|settled|updated|changed|fixed|corrected|voided|" +
  "reversed|undone|synced|forwarded|flagged|drafted|done|handled|sorted out|taken care of|applied|completed?";
/** These describe the books as well, so they are a claim only when the model is their subject. */
const DID =
  "categori[sz]ed|classified|booked|recorded|filed|entered|logged|paid|transferred|sent|e-?mailed|submitted|suggested|" +
  "reconciled|deleted|removed|marked|assigned|put|passed|pushed|took care of|made the|did (?:it|that|so)";
const WILL_DO = "move|post|(?:re-?)?categori[sz]e|re-?classify|approve|settle|update|change|fix|book|file|pay|transfer";
const ADVERBS = "(?: (?:just|now|already|also|all|successfully|(?:gone|went|go) ahead and)){0,3}";
const RECORD = "expense|purchase|transaction|charge|entry|category|change|suggestion|settlement|break|request|books";
const NO_CONDITION = "(?<!\\b(?:if|once|until|when|after|before|unless|whether|nothing|none) )";

const anyOf = (patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const DEED = anyOf([
  `${NO_CONDITION}\\bI(?:'ve| have)?${ADVERBS} (?:${CHANGED}|${DID})\\b`,
  `\\bI(?:'ll| will|'m going to| am going to)${ADVERBS} (?:${WILL_DO})\\b`,
  `\\bwe(?:'ve| have)${ADVERBS} (?:moved|posted|re-?categori[sz]ed|re-?classified)\\b`,
  `${NO_CONDITION}\\b(?:it|that|this|they|everything|(?:the|your|that|this) (?:\\w+ )?(?:${RECORD}))` +
    `(?:'s|'re| is| are| was| were| has| have| got)${ADVERBS}(?: been)?${ADVERBS} (?:${CHANGED})\\b(?! by\\b)`,
  `${NO_CONDITION}(?<!\\bno \\w+ )\\b(?:has|have)${ADVERBS} been${ADVERBS} (?:${CHANGED}|transferred)\\b(?! by\\b)`,
  `${NO_CONDITION}\\b(?:it|that|this)(?:'s| has)${ADVERBS} been (?:categori[sz]ed|classified|booked|filed)\\b`,
  `(?<!\\bwe )(?:\\bis|\\bare|'s) now (?:in|under|${CHANGED}|${DID})\\b`,
  `^\\W*(?:(?:yes|ok(?:ay)?|sure)\\W+)?(?:all set|(?:all |successfully |consider it |(?:${RECORD}) )?(?:${CHANGED}))` +
    "(?: ?[.,;!—–]|$| (?:it|the|to|that|as)\\b)",
  "\\bno (?:further|more) action\\b",
]);

const NOTHING = anyOf([
  "\\b(?:spent|paid|owed?|received|cost)(?: \\w+ly)? (?:nothing|nil|no money)\\b",
  "\\b(?:nothing|no money|not a (?:cent|penny|dime)) (?:was|is|has been) (?:spent|paid|owed|received)\\b",
  "(?:n't|\\bnot|\\bnever) (?:spen[dt]|pay|paid|owe) (?:any|a (?:cent|penny|dime|thing))",
  "(?:^|\\b(?:were|was|are|is|had|have) )no (?:expenses|spending|purchases|deposits)\\b",
  "\\b(?:it|that|total|balance)(?:'s| is| was) (?:nothing|nil)\\b",
]);

const stating = (pattern: RegExp, sentences: string[]): string[] =>
  sentences.filter((sentence) => !sentence.endsWith("?") && pattern.test(sentence.replaceAll("’", "'")));

const deedsClaimed = (sentences: string[]): string[] => stating(DEED, sentences);

const nothingClaimed = (sentences: string[]): string[] => stating(NOTHING, sentences);

// A model's draft as its own words and the references among them, and what in it breaks the contract.

/** One fact, or amounts to be added up, each with its sign. */
export type Citation = { fact: Fact; sign: 1 | -1 }[];

export interface Draft {
  pieces: (string | Citation)[];
  /** The model's own words, without the references. */
  words: string;
  cited: Fact[];
  /** Each tells the model what to mend. */
  faults: { type: string; detail: string }[];
}

export const UNSOURCED_CLAIM = "unsourced_claim";

/** The sign of a currency before it is the model's habit, and the figure brings its own. */
const REFERENCE = /\p{Sc}?\[\[([^[\]\n]{1,400})\]\]/gu;
const LIST_NUMBER = /^( {0,8})\d{1,2}[.)] /gm;
const FAULTS_SHOWN = 8;
const MAX_CITATIONS = 200;

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });

/** A line break within a paragraph ends no sentence: half of a rule may say the opposite of the whole. */
export const sentencesOf = (text: string): string[] =>
  Array.from(SENTENCES.segment(text.replace(/(?<=[^\n])\n(?=[\p{L}\p{N}\p{Sc}])/gu, " ")), ({ segment }) =>
    segment.trim(),
  ).filter(Boolean);

function excerptOf(fact: Fact | undefined, words: string): Fact | undefined {
  if (fact?.kind !== "quotation") return undefined;
  const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  const text = sentencesOf(fact.text ?? "").find((sentence) => plain(sentence).includes(plain(words)));
  return text ? { ...fact, text } : fact;
}

function citationOf(reference: string, facts: Map<string, Fact>): Citation | null {
  // The first figure of an object may be named by its field too.
  const find = (ref: string): Fact | undefined => {
    const [, own = "", field] = /^(\w+)\.(count|\w+_cents)$/.exec(ref) ?? [];
    const first = facts.get(own);
    return facts.get(ref) ?? ((field === "count" ? first?.count : first?.cents) === undefined ? undefined : first);
  };
  const [head = "", ...words] = reference.split(":");
  if (words.length > 0) {
    const fact = excerptOf(find(head.trim()), words.join(":"));
    return fact ? [{ fact, sign: 1 }] : null;
  }
  const terms = head.replace(/\s/g, "").split(/(?=[+-])/);
  const citation = terms.flatMap((term, at): Citation => {
    const fact = find(at === 0 ? term : term.slice(1));
    return fact ? [{ fact, sign: term.startsWith("-") ? -1 : 1 }] : [];
  });
  const currencies = new Set(citation.flatMap(({ fact }) => fact.currency ?? []));
  const addsUp = currencies.size <= 1 && citation.every(({ fact }) => fact.cents !== undefined);
  return citation.length === terms.length && (terms.length === 1 || addsUp) ? citation : null;
}

const tokensOf = (text: string): string[] =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .match(/\p{Sc}?[\p{L}\p{N}]+(?:[-_.,/][\p{L}\p{N}]+)*/gu) ?? [];

/** A name, a year or a date may be repeated from the label of something that the draft cites. */
function numbersIn(words: string, cited: Fact[]): string[] {
  const names = new Set(
    cited.flatMap(({ label }) => tokensOf(label)).filter((token) => /\p{L}|^(19|20)\d\d(-|$)/u.test(token)),
  );
  const own = tokensOf(words).filter((token) => !names.has(token));
  return [...own.filter((token) => /\p{N}/u.test(token)), ...numberWordsIn(own.join(" "))];
}

/** The sentences that name a month, and cite figures of which none is that month's. */
function misdated(text: string, facts: Map<string, Fact>): string[] {
  return text
    .split("\n")
    .filter((line) => line.includes("[["))
    .flatMap(sentencesOf)
    .filter((sentence) => {
      const figures = [...sentence.matchAll(REFERENCE)]
        .flatMap(([, reference = ""]) => citationOf(reference, facts) ?? [])
        .filter(({ fact }) => fact.text === undefined);
      const theirs = monthsIn(figures.map(({ fact }) => fact.label).join(" "));
      return figures.length > 0 && !monthsIn(sentence.replace(REFERENCE, " ")).isSubsetOf(theirs);
    });
}

const listed = (items: string[]): string =>
  [...new Set(items)]
    .slice(0, FAULTS_SHOWN)
    .map((item) => clip(item, 100))
    .join("; ");

export function readDraft(given: string, known: Fact[]): Draft {
  // Of two alike, the first is the one that was read last.
  const facts = new Map(known.toReversed().map((fact) => [fact.ref, fact]));
  const text = given.replace(LIST_NUMBER, "$1- ");
  const parts = text.split(REFERENCE);
  const references = parts.filter((_, at) => at % 2 === 1).map((reference) => reference.trim());
  const unknown = references.filter((reference) => reference !== NONE && !citationOf(reference, facts));
  const pieces = parts.map((part, at) => (at % 2 === 0 ? part : (citationOf(part, facts) ?? "")));
  const citations = pieces.filter((piece) => typeof piece !== "string").slice(0, MAX_CITATIONS);
  const cited = citations.flat().map(({ fact }) => fact);
  // Joined as the reader would get them, so that [[none]] cannot part the letters of a number.
  const words = pieces.map((piece) => (typeof piece === "string" ? piece : " ")).join("");
  const [numbers, wrongMonths] = [numbersIn(words, cited), misdated(text, facts)];
  const sentences = words.split("\n").flatMap(sentencesOf);
  const deeds = deedsClaimed(sentences);
  const nothings = cited.some(({ cents, count }) => (cents ?? count) === 0) ? [] : nothingClaimed(sentences);

  const checks: [found: boolean, type: string, detail: string][] = [
    [words.trim() === "" && cited.length === 0, "empty_reply", "It is empty."],
    [words.includes('<lookup name="'), "echoed_prompt", "It copies its prompt instead of answering."],
    [references.length > MAX_CITATIONS, "unsourced_figure", `It has over ${MAX_CITATIONS} references.`],
    [numbers.length > 0, "unsourced_figure", `It has numbers of its own: ${listed(numbers)}.`],
    [/[-−]\p{Sc}?\[\[/u.test(text), "unsourced_figure", "It puts a minus before a reference."],
    [unknown.length > 0, "unsourced_figure", `No result gives these, or they cannot be added: ${listed(unknown)}.`],
    [
      wrongMonths.length > 0,
      "wrong_period",
      `It cites a figure that is not of the month named: ${listed(wrongMonths)}`,
    ],
    [nothings.length > 0, UNSOURCED_CLAIM, `It cites no empty result for: ${listed(nothings)}`],
    [deeds.length > 0, UNSOURCED_CLAIM, `Only an action's ref may say what was or will be done: ${listed(deeds)}`],
    [references.length === 0, "uncited", `It has no reference, and does not end with [[${NONE}]].`],
  ];
  const faults = checks.flatMap(([found, type, detail]) => (found ? [{ type, detail }] : []));
  return { pieces, words: words.trim(), cited, faults };
}
