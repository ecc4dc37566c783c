// A, B or C, by what a block says. In doubt, B: a hunt costs money, and the agent's own loop costs little.
import type { Block, Escalation } from "../contracts/escalation.ts";

export interface Routing {
  outcome: Escalation["outcome"];
  why: string;
}

const anyOf = (...signs: string[]): RegExp => new RegExp(String.raw`\b(?:${signs.join("|")})`, "i");
/** Within a sentence. A full stop inside a file's name does not end one. */
const NEAR = String.raw`(?:[^.\n]|\.(?=\w)|\n(?!\n)){0,80}?`;
const CODE = "(?:logic|code|functions?|parsers?|parsing|implementations?|helpers?|modules?|class(?:es)?|components?)";
const MODEL = "(?:model|llm|assistant|agent|claude|gpt|gemini|mazda)";

const WRAPPER = "(?:prompt|wrapper|instructions|memory block)";

const DENIED =
  /(?:\b(?:no|not|never|without|nothing|neither|rather than|instead of)|n['’]t)(?:[ ,]{1,2}(?:a|an|any|the|is|was|did|does|really|actually|even|or|nor|need|needs|needed|for|to|in|of|require[sd]?|application|app|source|code|python|real|crash\w{0,3}|tracebacks?|stack ?traces?|exceptions?|errors?|thr[oe]wn?s?|raised?|bugs?|defects?|changes?|edits?|fix|hard-?coded|failing|fail(?:s|ed|ures?)?|tests?|refus\w{1,4}|model(?:['’]s)?|misread\w{0,3}|problems?|issues?|wrong)\b){1,10}/gi;

const HEDGE = "(?:might be|may be|could be|maybe|possibly|perhaps|whether it is) (?:an? )?";
const DESIGN = anyOf(
  `hard[ -]?(?:cod|wir)(?:ed|es|ing|e)\\b(?!${NEAR}\\bin (?:the|her|its) (?:system )?${WRAPPER})`,
  `the same (?:\\w{1,30} ){0,3}${CODE}${NEAR}\\bin (?:both|two|three|four|several|each|every)\\b`,
  String.raw`(?:duplicated?|copy[ -]?(?:and[ -])?pasted) (?:[\w-]{1,30} ){0,2}${CODE}`,
  `${CODE}${NEAR}\\b(?:duplicat(?:ed|ion)|copy[ -]?pasted|(?:copied|repeated) (?:in|across|between))`,
  String.raw`(?:duplicated|implemented|copied|repeated) (?:in|across|between) (?:\w{1,20} ){0,2}(?:places|files|modules|parsers|importers|components)`,
  "tight(?:ly)?[ -]coupl|coupl(?:ed|ing) (?:to|with|between)|circular (?:import|dependenc)",
  String.raw`(?:unrelated|across (?:\w{1,20} ){0,2})\s?(?:components|modules|packages|services|layers)`,
  `(?<!${WRAPPER} )assum(?:es|ed|ption|ing)${NEAR}\\b(?:block|prevent|cannot|can['’]t|new (?:document|kind|type|format))`,
  `(?:blocks?|prevents?|cannot (?:add|support))${NEAR}\\bnew (?:document|kind|type|format)`,
  `(?:add|support)(?:ing)?\\b${NEAR}\\bdocument (?:type|kind)${NEAR}\\b(?:impossible|blocked)`,
  "no way to (?:unit[ -])?test",
  `untestable|(?:cannot|can['’]t|can not|impossible to|hard to) (?:be )?(?:unit[ -])?test|not (?:unit[ -])?testable`,
  `(?<!${HEDGE})(?:(?:defect|bug|fault) (?:of|in) the (?:application|code|source)|(?:application|code)[ -](?:bug|defect))`,
  `(?:needs?|requires?)${NEAR}\\b(?:(?:code|source) (?:change|edit|fix)|(?:application|source) (?:source|code)|refactor)`,
);
const REFUSAL = anyOf(
  `${MODEL}(?:['’]s)?\\b${NEAR}\\b(?:refus|(?<!\\b(?:a|the) )declin|would not|wouldn['’]t|won['’]t)`,
  `refus(?:al|ed)\\b${NEAR}\\b${MODEL}|\\w{0,20}refusal|content[ _-]?(?:policy|filter)|safety (?:filter|policy)`,
  "I(?: am|['’]m)? (?:can['’]?t|cannot|unable to|not able to|won['’]t) (?:help|assist|process|comply|read|do|provide)",
);
/** Words that read like a sign and are none: a figure of speech, a field's name, or a refusal that is not a model's. */
const INNOCENT =
  /\b(?:the exception (?:of|that)|thr(?:ows?|ew|own|owing) (?:away|out|off)|(?:vendor|category|zip|postal|currency|account|tax) code|(?<=connection (?:was |is )?)refused)\b/gi;
/** What a model read or chose, in quotes, is the document's text and may hold any word. */
const QUOTED_FIELD = /(?<=\b(?:vendor|merchant|payee|category|as|under) )["“'][^"”'\n]{1,80}["”']/gi;
/** These come from a mistake in code even when a refusal set it off. */
const PROGRAM_ERROR = /\b(?:Key|Type|Attribute|Index|Name|Reference|UnboundLocal|ZeroDivision)Error\b|\bNullPointer/;
const NAMED_ERROR = /\b[A-Z]\w{1,60}(?:Error|Exception)\b|\bE(?:NOENT|ACCES|PIPE)\b|\bInvalidOperation\b/;
const CRASH = anyOf(
  "crash|traceback|stack ?(?:trace|overflow)|exceptions?\\b|panic|seg(?:mentation )?fault|core dump|uncaught|unhandled",
  "(?:throws?|threw|thrown|throwing)\\b|(?:raises?|raised|raising) (?:an? )?(?:error|\\w{1,40}\\()|blows up|deadlock|infinite loop",
  "exit(?:s|ed)?(?: with)?(?: (?:code|status))? [1-9]|non-?zero exit|(?:http|status|returns?) 500\\b|internal server error",
  "(?:dies|died|aborts|aborted) (?:with|on|when)\\b|hangs (?:forever|indefinitely|on|when)\\b|index out of (?:range|bounds)",
  "out of memory|cannot read propert|is not a function|null pointer",
);
const FAILING = anyOf(
  `(?:tests?|test_\\w{1,80}|pytest|suite|command|build|assertion)\\b${NEAR}\\b(?:fail|is red|breaks|broken)`,
  "fail(?:ing|ed|s)(?: \\w{1,20}){0,2} (?:tests?|command|suite)\\b|failed tests?/",
);
const MISREAD = anyOf(
  "mis-?(?:read|categori[sz]|classif|label|identif|file)|hallucinat|ocr\\b",
  "(?:wrong|bad|incorrect)(?:ly)? (?:categor|classif|document (?:type|kind))",
  "(?:categori[sz]ed|classified|filed|read|extracted|labell?ed)(?: [\\w$.,'-]{1,30}){0,5} (?:as|under)\\b",
  `${MODEL} (?:read|picked|chose|took|extracted|guessed|put)\\b`,
);
const BLAMES_MODEL = anyOf(`${MODEL} (?:mis-?[rcli]|hallucinat|read|picked|chose|guessed)`);
const CONDUCT = anyOf(WRAPPER, `${MODEL} (?:skipped|forgot|ignored|omitted|called)`);
const WRONG_FIELD = anyOf("(?:wrong|incorrect) (?:total|date|vendor|merchant|amount|field)");
const SOURCE = /\b\w{1,80}\.(?:py|[cm]?[jt]sx?|rb|go|rs|java|php|sh|c|cpp|cs)\b|\b[a-z_]\w{0,80}\((?!s\))/;
const PROGRAM = anyOf(CODE, "importers?|regex|script");
const SUCCESS = anyOf("succe(?:ss|eded)|all checks pass|(?:posted|processed|stored|read|filed) correctly|works as");
const TROUBLE = anyOf("but\\b|however|although|yet\\b|not\\b|fail|wrong|incorrect|missing|error|instead|twice");

/** Enough for any account of a defect. A longer text is a log, whose start and end tell. */
const MAX_CHARACTERS = 20_000;

export function route({ bug_description, metadata, outcome: stated, problem }: Block): Routing {
  const attached = ["traceback", "stack_trace", "error", "exception", "stderr"].map((key) => metadata[key]);
  const all = [bug_description, ...attached.filter((value) => typeof value === "string")].join("\n\n");
  const ends =
    all.length > MAX_CHARACTERS ? `${all.slice(0, MAX_CHARACTERS / 2)}\n${all.slice(-MAX_CHARACTERS / 2)}` : all;
  const text = ends.replace(QUOTED_FIELD, "it").replace(INNOCENT, "it").replace(DENIED, " ");
  const hasCommand = typeof metadata.failing_command === "string";
  const isMisread = MISREAD.test(text);

  if (stated === "B") return { outcome: "B", why: "The report calls it outcome B." };
  const defect = (why: string): Routing =>
    stated === "A" ? { outcome: "B", why: `The report calls it a success, and yet: ${why}` } : { outcome: "C", why };
  if (DESIGN.test(text)) return defect("It describes a fault in the application's code.");
  if (REFUSAL.test(text) && !PROGRAM_ERROR.test(text)) return { outcome: "B", why: "A model's refusal is no crash." };
  if (NAMED_ERROR.test(text) || CRASH.test(text)) return defect("It describes a crash.");
  // A check that fails on a misreading has done its job.
  const isModels = isMisread && BLAMES_MODEL.test(text);
  if (FAILING.test(text) && !isModels) return defect("It describes a failing test or command.");
  if (hasCommand && (!isMisread || SOURCE.test(text) || PROGRAM.test(text))) return defect("It has a failing command.");
  if (isMisread) return { outcome: "B", why: "It describes a misreading, a bad category or a wrong classification." };
  if (stated === "A" || (SUCCESS.test(text) && !TROUBLE.test(text))) return { outcome: "A", why: "It is a success." };
  if (stated === "C") return defect("The report calls it outcome C.");
  if (SOURCE.test(text) && !problem && !CONDUCT.test(text)) return defect("It names the code at fault.");
  if (problem && !WRONG_FIELD.test(text)) return { outcome: null, why: problem };
  return { outcome: "B", why: "Nothing in it shows that the application's code must change." };
}
