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
