import type { z } from "zod";
import type { Check, Judgement } from "../../core/verdict.ts";
import type { Answer, Evaluation } from "../contracts/agent-package.ts";
import type { Profile } from "../contracts/agents.ts";
import type { Judge } from "../contracts/runtime.ts";
import { jsonOf } from "./json.ts";
import { privateFacts } from "./private-facts.ts";
import { clipped, failed, isLabelled, judgeUnlabelled, notJson, passed } from "./scorecard.ts";

/** The scorecard shares a D1 row with the run. The score still counts every field. */
const MAX_CHECKS = 100;
/** No leading zero and at most 15 digits: "007" and a long account number are text, and a float would blur them. */
const NUMERAL = /^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?$/;

interface Field {
  name: string;
  label: unknown;
  given: unknown;
  right: boolean;
}

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function same(label: unknown, given: unknown): boolean {
  if (label === null) return given === null || given === undefined;
  if (isContainer(label)) return JSON.stringify(given) === JSON.stringify(label);
  const [wanted, found] = [label, given].map((value) => (typeof value === "string" ? value.trim() : value));
  if (typeof wanted === typeof found) return wanted === found;
  const numberOf = (value: unknown): unknown =>
    typeof value === "string" && NUMERAL.test(value) ? Number(value) : value;
  return numberOf(wanted) === numberOf(found);
}

/** A field for each labelled leaf. A list's length is one more, or a reply padded with guesses would lose nothing. */
function compare(label: unknown, given: unknown, path: string[]): Field[] {
  const entries = isContainer(label) ? Object.entries(label) : [];
  if (entries.length === 0) return [{ name: path.join(".") || "reply", label, given, right: same(label, given) }];
  const inner = (key: string): unknown => (isContainer(given) && Object.hasOwn(given, key) ? given[key] : undefined);
  const fields = entries.flatMap(([key, value]) => compare(value, inner(key), [...path, key]));
  return Array.isArray(label) ? [...fields, ...compare(label.length, inner("length"), [...path, "length"])] : fields;
}

const fieldsOf = (value: unknown, expected: unknown): Field[] => compare(jsonOf(expected) ?? expected, value, []);

function checkOf({ name, label, given, right }: Field): Check {
  if (right) return { name: clipped(name), result: "pass", detail: "It is as labelled.", evidence: [] };
  const found = given === undefined ? "missing" : clipped(JSON.stringify(given));
  const detail = `${clipped(name)} is ${found}, and should be ${clipped(JSON.stringify(label))}.`;
  return { name: clipped(name), result: "fail", detail, evidence: [] };
}

export function judgeFields({ output, expected }: Answer, schema: z.ZodType | null): Judgement {
  const value = jsonOf(output);
  if (value === undefined || value === null) return notJson(output);
  if (!isLabelled(expected)) return judgeUnlabelled(output, schema);
  const fields = fieldsOf(value, expected);
  const wrong = fields.filter((field) => !field.right);
  const scorecard = [...wrong, ...fields.filter((field) => field.right)].slice(0, MAX_CHECKS).map(checkOf);
  if (wrong.length === 0) return passed(scorecard);
  return failed(wrong.every((field) => field.given === undefined) ? "missing_field" : "wrong_field", scorecard);
}

/** Labels as they are stored. Throws when they name no field. */
export function parseFieldLabels(expected: unknown): unknown {
  const labels = jsonOf(expected);
  if (isContainer(labels) && (Array.isArray(labels) || Object.keys(labels).length > 0)) return labels;
  throw new Error("expected must be a JSON object with at least one field, or a list");
}

export const jsonFieldsEvaluation = (judge: Judge, { output_schema }: Profile): Evaluation => ({
  judge: (answers, setting) => judge.judge("json_fields", answers, setting, output_schema),
  score(output, expected) {
    const value = jsonOf(output);
    const fields = fieldsOf(value, expected);
    // A null label is met by leaving the field out, which a reply with no JSON at all must not be paid for.
    const right = isContainer(value) ? fields.filter((field) => field.right).length : 0;
    return { right, labelled: fields.length };
  },
  harms: () => false,
  privateFacts,
});
