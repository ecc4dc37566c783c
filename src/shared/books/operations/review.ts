import { z } from "zod";
import { operation } from "../../core/operation.ts";
import { Categorised, Changed } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { GroupAnswer } from "../contracts/review.ts";

export const answerGroup = operation({
  route: "POST /v1/review/{id}/answer",
  summary: "Sort a note's rows, or categorise a payee's spending, in one change",
  description: "The answer is a lesson for later ones like them. A document is answered by its own routes.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: GroupAnswer,
  output: Categorised.extend(Changed.shape),
  replies: { 200: "How many it settled" },
});

export const guessEarlier = operation({
  route: "POST /v1/review/guess",
  summary: "Give the expenses of an earlier release a payee and a guessed category",
  description: "No amount changes, nor a closed month, nor a category that an expense has.",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Changed.extend({ changed: z.int() }),
  replies: { 200: "How many changed" },
});
