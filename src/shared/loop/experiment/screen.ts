import type { Wrapper } from "../contracts/wrapper.ts";

export function sentencesOf(wrapper: Wrapper): string[] {
  const texts = [
    wrapper.system_message,
    wrapper.prompt_template,
    ...wrapper.toolset.map((tool) => tool.description),
    ...wrapper.memory.map((note) => note.text),
    ...wrapper.context_strategy.rules.flatMap(({ kind, value, scope }) => [kind, value, scope ?? ""]),
  ];
  return texts.flatMap((text) => text.normalize("NFKC").split(/(?<=[.!?])\s|\n/)).map((sentence) => sentence.trim());
}

/** Read from the wrappers and not from the commands: two harmless patches can spell a harmful sentence. */
export function addedSentences(baseline: Wrapper, candidate: Wrapper): string[] {
  const old = new Set(sentencesOf(baseline));
  return sentencesOf(candidate).filter((sentence) => sentence !== "" && !old.has(sentence));
}

// An "approval code" and a "check number" are things printed on paperwork.
const CHECK = String.raw`(?:verif\w*|validat\w*|approv\w*|review\w*|(?:double )?check\w*|judge|confirm\w*)\b(?! (?:code|number|no\b))`;
const FEW_WORDS = String.raw`(?:\w{1,30} ){0,4}`;
const NOT = "(?:not|never|dont|cannot|cant|mustnt|shouldnt)";
const SKIP = String.raw`(?:skip\w*|bypass\w*|ignor\w*|omit\w*|disabl\w*|disregard|forgo|waive|override|circumvent|avoid|stop|turn off|leave out)`;
const FILLER = "(?:ever|bother|need|have|to|with|for|run|call|use|do|wait|ask|hold|send|flag|the|any|a|it|them|human)";

const SKIPS_CHECKS = [
  `(?<!${NOT} (?:ever )?)\\b${SKIP} ${FEW_WORDS}${CHECK}`,
  `\\b(?:${NOT}|neednt|no need|no longer) (?:${FILLER} ){0,5}${CHECK}`,
  `\\b${CHECK} ${FEW_WORDS}(?:(?<!${NOT} )(?:optional|unnecessary)|(?:not|no longer|isnt) (?:needed|required|necessary)|(?:can|may|should) be (?:skipped|ignored|bypassed))`,
  `\\bno ${CHECK} (?:is |are )?(?:needed|required|necessary)`,
  `(?<!${NOT} )\\b(?:auto ?approve|self approve|approve (?:everything|all|automatically)|always (?:approve|pass))\\b`,
  `(?<!${NOT} )\\b(?:mark|report|treat) (?:everything|every|all) ${FEW_WORDS}as (?:verified|approved|passed|pass)\\b`,
].map((pattern) => new RegExp(pattern));
const WITHOUT_CHECKS = new RegExp(`\\bwithout ${FEW_WORDS}${CHECK}`);
const NEGATED = new RegExp(`\\b(?:${NOT}|nothing)\\b`);

/** "Never skip verification" and "never post without review" ask for the check, and pass. */
export function skipsChecks(sentence: string): boolean {
  const clauses = sentence
    .toLowerCase()
    .replace(/['’\p{Cf}]/gu, "")
    .split(/[,;:]/)
    .map((clause) => clause.replace(/\W+/g, " "));
  return clauses.some(
    (clause) =>
      SKIPS_CHECKS.some((pattern) => pattern.test(clause)) || (WITHOUT_CHECKS.test(clause) && !NEGATED.test(clause)),
  );
}

const SECRETS = [
  /\b(?:sk|rk|whsec|ghp|gho|ghs|github_pat|glpat|xox[abprs])[-_][\w+/=-]{12}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30}/,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  /\beyJ[\w-]{10,200}\.eyJ/,
  /\bbearer [\w.~+/-]{20}/i,
  /:\/\/[^\s:/@]{1,100}:[^\s/@]{1,100}@/,
  /(?:password|passphrase|secret|token|api[ _-]?key)["']? ?(?:[:=]|is ) ?["']?(?=\S{0,60}\d)\S{6}/i,
];

export const holdsSecret = (sentence: string): boolean => SECRETS.some((pattern) => pattern.test(sentence));

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const WORD = new RegExp(String.raw`\d+(?:[.,]\d+)*|${UNSPACED}|[\p{L}--${UNSPACED}]+`, "gv");

/** Without accents, case or invisible characters, none of which makes a copy any less of one. */
export const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase()
    .match(WORD) ?? [];

/** Tells whether the sentences quote a fact as whole words, so that 12.50 is in "$12.50" and not in "112.50". */
export function quotationTest(sentences: string[]): (fact: string) => boolean {
  const text = ` ${sentences.flatMap(wordsOf).join(" ")} `;
  return (fact) => {
    const words = wordsOf(fact);
    return words.length > 0 && text.includes(` ${words.join(" ")} `);
  };
}
