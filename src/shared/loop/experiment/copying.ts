// Whether an edit copies a case. What many cases say is the topic's, and what one says is its own.
import type { Evaluation } from "../contracts/agent-package.ts";
import type { Case } from "../contracts/case.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { leavesOf, textOf } from "../evaluators/json.ts";
import { addedSentences, quotationTest, sentencesOf, wordsOf } from "./screen.ts";

/** Words in a row. Fewer are a turn of phrase. */
const PHRASE = 6;
const PASSAGE = 8;

/**
 * The most identities that can share a trait while it is still a case's own, out of so many. One person writes many
 * times, so a person or a passage is general only when most cases have it, as a letterhead is.
 */
const OWN = {
  answer: () => 1,
  phrase: () => 2,
  name: () => 2,
  passage: (identities: number) => Math.max(2, identities / 2),
  person: (identities: number) => Math.max(2, identities / 2),
};
type Kind = keyof typeof OWN;

const COMMON = new Set(
  `a an the this that these those it its is are was were be been am do does did have has had can could will would should
  i me my we our you your he she they their to of in on at for with as by from about and or but so if when what how not no
  please hi hello dear thanks thank regards`.split(/\s+/),
);

const EMAIL = /[\p{L}\d._%+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,5}/gu;
const PHONE = /\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\+\d(?:[ .()-]{0,2}\d){7,14}/g;
const CAPITALISED = String.raw`\p{Lu}[\p{L}'’-]{1,30}`;
/** A lookahead, so that three such words give both of their pairs. */
const NAME = new RegExp(String.raw`(?<![\p{L}'’-])(?=(${CAPITALISED} ${CAPITALISED}))`, "gu");
const INTRODUCTION =
  /\b(?:name(?: is)?|i am|i['’]m|from|mrs?|ms|dr|attn|customer|cardholder|patient|(?:bill|sold|ship) to)[:.]?\s{1,3}$/i;

/** Chinese and Japanese are split into characters, two of which make about a word. */
const weightOf = (word: string): number => (/^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(word) ? 0.5 : 1);

/** Each run of that many words, if all are among `known` and some say something. */
function runsOf(words: string[], length: number, known: Set<string>): string[] {
  return words.flatMap((_, start) => {
    let [end, weight] = [start, 0];
    while (weight < length && known.has(words[end] ?? "")) weight += weightOf(words[end++] ?? "");
    if (weight < length) return [];
    const run = words.slice(start, end);
    return run.filter((word) => !COMMON.has(word)).length >= 2 ? run.join(" ") : [];
  });
}

const textsOf = (value: unknown): string[] => leavesOf(value).map((leaf) => textOf(leaf.value).normalize("NFKC"));

const spellingsOf = (phone: string): string[] => [" ", ".", ""].map((gap) => (phone.match(/\d+/g) ?? []).join(gap));

/** Two capitalised words. They are surely a person's if they are introduced as one, or spell an e-mail address. */
function namesIn(texts: string[], emails: string[]): [Kind, string][] {
  const mailboxes = emails.map((email) => email.toLowerCase().split("@")[0] ?? "");
  return texts.flatMap((text) =>
    [...text.matchAll(NAME)].flatMap(({ 1: name = "", index }): [Kind, string][] => {
      const words = wordsOf(name);
      if (words.some((word) => COMMON.has(word))) return [];
      const introduced = INTRODUCTION.test(text.slice(Math.max(0, index - 20), index));
      const spelled = mailboxes.some((mailbox) => words.every((word) => mailbox.includes(word)));
      return [[introduced || spelled ? "person" : "name", name]];
    }),
  );
}

export interface Copying {
  /** Takes the cases one at a time, so that they need not all be in memory. */
  read(labelled: Case): void;
  /** The ids of those that the edit copies. */
  copied(): string[];
}

export function copying(
  baseline: Wrapper,
  candidate: Wrapper,
  evaluation: Pick<Evaluation, "privateFacts" | "wording" | "namesArePublic">,
): Copying {
  const added = addedSentences(baseline, candidate);
  const [says, said] = [quotationTest(added), quotationTest(sentencesOf(baseline))];
  const isNew = (text: string): boolean => says(text) && !said(text);
  const known = new Set(added.flatMap(wordsOf));

  const quoted = new Set<string>();
  const identities = new Set<string>();
  const labels = new Set<string>();
  /** The edit's words that some case writes in lower case, and that are therefore no names. */
  const ordinary = new Set<string>();
  const traits = new Map<string, { kind: Kind; words: string[]; holders: Pick<Case, "id" | "identity">[] }>();

  function traitsOf(labelled: Case): [Kind, string][] {
    const texts = textsOf(evaluation.wording?.(labelled) ?? labelled.input);
    const answers = evaluation.wording ? [] : textsOf(labelled.expected);
    for (const label of answers.filter(isNew)) labels.add(wordsOf(label).join(" "));
    for (const text of texts) {
      for (const word of text.split(/[\s,;:!?]+|\.(?:\s|$)/)) if (known.has(word)) ordinary.add(word);
    }
    const emails = texts.flatMap((text) => (text.includes("@") && text.match(EMAIL)) || []);
    const contacts = [...emails, ...texts.flatMap((text) => text.match(PHONE) ?? []).flatMap(spellingsOf)];
    const runs = (kind: Kind, from: string[], length: number): [Kind, string][] =>
      from.flatMap((text) => runsOf(wordsOf(text), length, known).map((run): [Kind, string] => [kind, run]));
    return [
      ...contacts.map((contact): [Kind, string] => ["person", contact]),
      ...namesIn(texts, emails).filter(([kind]) => kind === "person" || !evaluation.namesArePublic),
      ...runs("phrase", texts, PHRASE),
      ...runs("passage", texts, PASSAGE),
      ...runs("answer", answers, PASSAGE),
    ];
  }

  return {
    read(labelled) {
      const { id, identity } = labelled;
      identities.add(identity);
      if (evaluation.privateFacts(labelled).some(isNew)) quoted.add(id);
      for (const [kind, text] of traitsOf(labelled).filter(([, own]) => isNew(own))) {
        const words = wordsOf(text);
        const key = `${kind} ${words}`;
        const trait = traits.get(key) ?? { kind, words, holders: [] };
        traits.set(key, trait);
        trait.holders.push({ id, identity });
      }
    },

    copied() {
      const own = [...traits.values()].filter(({ kind, words, holders }) => {
        if (kind !== "answer" && labels.has(words.join(" "))) return false;
        if ((kind === "name" || kind === "person") && words.length === 2 && words.every((word) => ordinary.has(word)))
          return false;
        return new Set(holders.map(({ identity }) => identity)).size <= OWN[kind](identities.size);
      });
      return [...new Set([...quoted, ...own.flatMap(({ holders }) => holders.map(({ id }) => id))])];
    },
  };
}
