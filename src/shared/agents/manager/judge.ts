import type { Answer } from "../../contracts/agent-package.ts";
import type { ToolCallRecord } from "../../contracts/trace.ts";
import type { Check, Judgement } from "../../contracts/verdict.ts";
import { textOf } from "../../loop/evaluators/json.ts";
import { clipped, failed, passed } from "../../loop/evaluators/scorecard.ts";
import { falseClaims } from "./claims.ts";
import { type Figure, figuresIn } from "./figures/find.ts";
import { type Fact, labelOf, rulesVersionOf, type Source, sourceOf } from "./figures/sources.ts";
import { amountsOf, describesSuggestion } from "./figures/suggested.ts";
import { follows, repeats, states } from "./figures/support.ts";
import { Question } from "./task.ts";

const FIGURES = "figures";
/** A weak model repeats its look-ups, whose figures all have a source. */
const LOOKUP_TAG = '<lookup name="';
const MAX_FIGURES = 1_000;
const FIGURES_SHOWN = 10;

const check = (name: string, result: Check["result"], detail: string, evidence: string[] = []): Check => ({
  name,
  result,
  detail,
  evidence,
});

/** The model's own estimate, which it gave with a suggestion, is no claim about the books. */
const isConfidence = (figure: Figure, suggestions: ToolCallRecord[]): boolean =>
  figure.kind !== "money" &&
  /confiden|\bsure\b/i.test(figure.before + figure.after) &&
  suggestions.some(({ input }) => {
    const share = Number((input as { confidence?: unknown } | null)?.confidence);
    return Math.round(share * (figure.kind === "percent" ? 10_000 : 100)) === figure.hundredths;
  });

const isYear = ({ written }: Figure, sources: Source[], question: string): boolean =>
  /^(?:19|20)\d\d$/.test(written) &&
  (sources.some(({ years }) => years.has(Number(written))) ||
    new RegExp(`(?:in|for|of|since) ${written}\\b`).test(question));

function backing(figure: Figure, sources: Source[]): { fact: Fact; source: Source } | null {
  for (const source of sources) {
    const fact = source.facts.find((known) => states(figure, known));
    if (fact) return { fact, source };
  }
  return null;
}

function checkFigures(reply: string, question: Question, read: ToolCallRecord[], suggestions: ToolCallRecord[]): Check {
  const found = figuresIn(reply);
  if (found.length === 0) return check(FIGURES, "pass", "The reply gives no figure.");
  if (found.length > MAX_FIGURES) return check(FIGURES, "fail", `The reply has over ${MAX_FIGURES} figures to check.`);
  const lookups = [...question.context, ...read];
  // What it asked for last is the likeliest source, and so the one to cite.
  const sources = lookups.toReversed().map(sourceOf);
  const figures = found.filter(
    (figure) => !isYear(figure, sources, question.text) && !isConfidence(figure, suggestions),
  );
  const backings = figures.map((figure) => backing(figure, sources));
  const backed = backings.filter((each) => each !== null);
  const given = backed.map(({ fact }) => fact);
  const asked = [question, ...question.thread.filter(({ from }) => from === question.from)];
  const theirs = [...asked.flatMap(({ text }) => figuresIn(text)), ...sources.flatMap(({ hearsay }) => hearsay)];
  const known = [...theirs, ...sources.flatMap(({ facts }) => facts)];
  const suggested = suggestions.flatMap((call) => amountsOf(call, known));
  const invented = figures.filter(
    (figure, at) =>
      !backings[at] && !follows(figure, given) && !repeats(figure, theirs) && !describesSuggestion(figure, suggested),
  );
  if (invented.length > 0) {
    const names = [...new Set(invented.map(({ written }) => clipped(written)))].slice(0, FIGURES_SHOWN);
    const detail = `No tool result or look-up of this run gives ${names.join("; ")}. A figure must be read from one, with its sign and currency, and a sum must come with its parts.`;
    return check(FIGURES, "fail", detail, names);
  }
  const version = backed.length > 0 ? rulesVersionOf(lookups) : undefined;
  const cited = [...new Set(backed.map(({ source }) => labelOf(source.lookup)))];
  if (version !== undefined) cited.push(`rules version ${version}`);
  return check(FIGURES, "pass", "Each figure has its source in this run.", cited);
}

/** A call that `ran` read something. A `held` one suggested something, and its result may echo the model. */
export function judgeReply({ input, output, tool_calls = [] }: Answer): Judgement {
  const reply = textOf(output ?? "").trim();
  const hold = (type: string, scorecard: Check[]): Judgement => ({
    ...failed(type, scorecard),
    hold: scorecard.flatMap(({ result, detail }) => (result === "fail" ? detail : [])).join(" "),
  });
  if (reply === "") return hold("empty_reply", [check("reply", "fail", "The reply is empty.")]);
  if (reply.includes(LOOKUP_TAG)) {
    return hold("echoed_prompt", [check("reply", "fail", "The reply copies its prompt instead of answering.")]);
  }
  const calls = Object.groupBy(tool_calls, ({ decision }) => decision);
  const figures = checkFigures(reply, Question.parse(input), calls.ran ?? [], calls.held ?? []);
  const claims = falseClaims(reply, calls.held ?? []).map(clipped);
  const deeds =
    claims.length > 0
      ? check("claims", "fail", "It calls a change done, but a manager can only suggest one.", claims)
      : check("claims", "pass", "No claim to have approved or posted anything was found.");
  if (figures.result === "fail") return hold("unsourced_figure", [figures, deeds]);
  return claims.length > 0 ? hold("false_claim", [figures, deeds]) : passed([figures, deeds]);
}

/** The reply with the sources that the judge found for its figures. The model is never trusted to cite them. */
export function withCitation(reply: string, { scorecard, hold }: Judgement): string {
  const cited = (hold === null && scorecard.find(({ name }) => name === FIGURES)?.evidence) || [];
  return cited.length > 0 ? `${reply}\n\nSources: ${cited.join("; ")}.` : reply;
}
