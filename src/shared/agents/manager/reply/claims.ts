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

export const deedsClaimed = (sentences: string[]): string[] => stating(DEED, sentences);

export const nothingClaimed = (sentences: string[]): string[] => stating(NOTHING, sentences);
