import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import { Review, ReviewQuery, ReviewReport } from "../../loop/contracts/reviews.ts";

export const listReviews = operation({
  route: "GET /v1/reviews",
  summary: "The Trainer's reviews, newest first",
  roles: READERS,
  query: ReviewQuery,
  output: pageOf(Review),
  replies: { 200: "A page of reviews" },
});

export const getRunReview = operation({
  route: "GET /v1/runs/{id}/review",
  summary: "The Trainer's review of a run, or its latest of a document",
  roles: READERS,
  replies: {
    200: {
      description: "The review; with `Accept: text/markdown`, its report alone",
      content: { "application/json": { schema: ReviewReport }, "text/markdown": { schema: z.string() } },
    },
  },
});
