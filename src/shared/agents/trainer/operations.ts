import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import { Review, ReviewQuery, ReviewReport } from "../../loop/contracts/reviews.ts";

export const listReviews = operation({
  route: "GET /v1/reviews",
  summary: "The Trainer's reviews, newest first",
  description:
    "`PASS` is outcome A, which includes a document that was rightly held. `CORRECTED` is A after coaching. " +
    "`FAIL` is B or C. `STALLED` has waited an hour for a service, or gave the same answer after its third " +
    "coaching. A registered agent's run fails, as B, if its judge fails it or a tool's last call gave an error. A " +
    "document that is only filed, or is unreadable, has no review.",
  roles: READERS,
  query: ReviewQuery,
  output: pageOf(Review),
  replies: { 200: "A page of reviews" },
});

export const getRunReview = operation({
  route: "GET /v1/runs/{id}/review",
  summary: "The Trainer's review of a run, or its latest of a document",
  description:
    "A posting's checks are `association` (the books have its entries, sum and date), `field` (the right " +
    "reference holds it), `preserved` (no other reference changed), `expense` (the amount and date follow from " +
    "the evidence) and `actions` (each reference opens a stored file). If one fails, the outcome is C, and the " +
    "report ends in a block that is filed at `/escalate`.",
  roles: READERS,
  replies: {
    200: {
      description: "The review; with `Accept: text/markdown`, its report alone",
      content: { "application/json": { schema: ReviewReport }, "text/markdown": { schema: z.string() } },
    },
  },
});
