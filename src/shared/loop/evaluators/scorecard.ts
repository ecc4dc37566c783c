import { z } from "zod";
import type { Check, Judgement } from "../../core/verdict.ts";
import { clip } from "../../core/wording.ts";
import type { JsonSchema } from "../contracts/model.ts";
import { jsonOf, textOf } from "./json.ts";

const SHOWN_CHARACTERS = 300;

export const clipped = (value: unknown): string => clip(textOf(value), SHOWN_CHARACTERS);

export const isLabelled = (expected: unknown): boolean => expected !== undefined && expected !== null;

/** These agents post nothing, so no verdict holds anything back. */
export const passed = (scorecard: Check[]): Judgement => ({
  scorecard,
  verdict: "pass",
  failure_type: null,
  hold: null,
});

export const failed = (failure_type: string, scorecard: Check[]): Judgement => ({
  scorecard,
  verdict: "fail",
  failure_type,
  hold: null,
});

export const undecided = (name: string, detail: string, evidence: string[] = []): Judgement => ({
  scorecard: [{ name, result: "doubt", detail, evidence }],
  verdict: "needs_review",
  failure_type: null,
  hold: null,
});

export const failure = (type: string, name: string, detail: string, evidence: string[] = []): Judgement =>
  failed(type, [{ name, result: "fail", detail, evidence }]);

/** For a run that its sender scored. */
export function graded(score: number, passScore = 1): Judgement {
  const detail = `Its sender scored it ${score}.`;
  const ruling =
    score >= passScore
      ? passed([{ name: "score", result: "pass", detail, evidence: [] }])
      : failure("low_score", "score", detail);
  return { ...ruling, score };
}

export const notJson = (output: unknown): Judgement =>
  failure("invalid_json", "json", "The reply holds no JSON.", [clipped(output)]);

/** With no labels a reply can be shown to be wrong, by its shape, and never to be right. */
export function judgeUnlabelled(output: unknown, schema: z.ZodType | null): Judgement {
  if (textOf(output ?? "").trim() === "") return failure("empty_reply", "reply", "The reply is empty.");
  if (schema) {
    const value = jsonOf(output);
    const { error } = schema.safeParse(value ?? output);
    if (error && value === undefined) return notJson(output);
    if (error) return failure("wrong_shape", "schema", clipped(z.prettifyError(error)), [clipped(output)]);
  }
  return undecided("labels", "Nothing says what the answer should be. Correct or confirm the run to make it a case.");
}

/** Throws, with the cause, on a schema that cannot be checked. */
export const validatorOf = (schema: JsonSchema): z.ZodType => z.fromJSONSchema(schema, { registry: z.registry() });
