import { z } from "zod";
import { operation } from "../../core/operation.ts";

export const loadExamples = operation({
  route: "POST /v1/examples",
  summary: "Take in the invented example documents, in books of their own",
  roles: ["treasurer"],
  output: z.object({ entity: z.string() }),
  replies: { 202: "Queued" },
});
