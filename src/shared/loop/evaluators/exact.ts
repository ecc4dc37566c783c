import type { z } from "zod";
import type { Judgement } from "../../core/verdict.ts";
import type { Answer, Evaluation } from "../contracts/agent-package.ts";
import type { Profile } from "../contracts/agents.ts";
import type { Judge } from "../contracts/runtime.ts";
import { textOf } from "./json.ts";
import { privateFacts } from "./private-facts.ts";
import { clipped, failure, isLabelled, judgeUnlabelled, passed } from "./scorecard.ts";

const trimmed = (value: unknown): string => textOf(value ?? "").trim();

function faultOf(reply: string, label: string): [type: string, detail: string] {
  if (reply === "") return ["empty_reply", "The reply is empty."];
  const words = (text: string): string =>
    ` ${
      text
        .toLowerCase()
        .match(/[\p{L}\d]+/gu)
        ?.join(" ") ?? text
    } `;
  // Digits that differ in a sign or a point are another number, not another format.
  return /\p{L}/u.test(label) && words(reply).includes(words(label))
    ? ["wrong_format", "The reply holds the expected words, with other text, case or punctuation."]
    : ["wrong_answer", "The reply is not the expected answer."];
}

export function judgeExact({ output, expected }: Answer, schema: z.ZodType | null): Judgement {
  if (!isLabelled(expected)) return judgeUnlabelled(output, schema);
  const [reply, label] = [trimmed(output), trimmed(expected)];
  if (reply === label) {
    return passed([{ name: "exact", result: "pass", detail: "The reply is the expected answer.", evidence: [] }]);
  }
  const [type, detail] = faultOf(reply, label);
  return failure(type, "exact", detail, [`expected: ${clipped(label)}`, `replied: ${clipped(reply)}`]);
}

export const exactEvaluation = (judge: Judge, { output_schema }: Profile): Evaluation => ({
  judge: (answers, setting) => judge.judge("exact", answers, setting, output_schema),
  score: (output, expected) => ({
    right: output !== null && trimmed(output) === trimmed(expected) ? 1 : 0,
    labelled: 1,
  }),
  harms: () => false,
  privateFacts,
});
