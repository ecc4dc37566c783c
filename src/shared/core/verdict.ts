import { z } from "zod";

export const Verdict = z.enum(["pass", "fail", "needs_review"]);
export type Verdict = z.infer<typeof Verdict>;

/** One verifier's finding. `doubt` means that it could not confirm; `fail` that the evidence says otherwise. */
export const Check = z
  .object({
    name: z.string(),
    result: z.enum(["pass", "doubt", "fail"]),
    code: z
      .enum(["misread", "by_lesson", "by_rule"])
      .optional()
      .describe(
        "misread: the fault is the reading's, and not the document's. The others: what named the line that passed",
      ),
    /** A sentence that a person can act on. */
    detail: z.string(),
    /** Lines quoted from the input, or facts from the books. */
    evidence: z.array(z.string()),
  })
  .meta({ id: "Check" });
export type Check = z.infer<typeof Check>;

export const Grade = z.number().min(0, "expected a score from 0 to 1").max(1, "expected a score from 0 to 1");

export const Judgement = z
  .object({
    scorecard: z.array(Check),
    verdict: Verdict,
    failure_type: z.string().nullable(),
    /** Why the output must wait for a person; null when it may take effect. */
    hold: z.string().nullable(),
    score: Grade.optional().describe("From 0 to 1, where the model judge or the run's sender gave one"),
    feedback: z.string().optional().describe("What the run's sender said of it, for the proposer"),
    labelled: z.boolean().optional().describe("The run had its labels when it was judged"),
  })
  .meta({ id: "Judgement" });
export type Judgement = z.infer<typeof Judgement>;

/** The failure type of a run whose task the model's service refused. The wrapper had no say in it. */
export const REFUSED = "refused";
