import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import { Changed } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { Learned, LessonEdit, LessonQuery, ListedLesson } from "../contracts/lessons.ts";

const Applied = Changed.extend({ changed: z.int().describe("The earlier expenses or rows that changed") });

export const listLessons = operation({
  route: "GET /v1/lessons",
  summary: "What people have taught the books, newest first",
  roles: READERS,
  query: LessonQuery.extend(EntityQuery.shape),
  output: pageOf(ListedLesson),
  replies: { 200: "A page of lessons" },
});

export const getLesson = operation({
  route: "GET /v1/lessons/{id}",
  summary: "One lesson",
  roles: READERS,
  query: EntityQuery,
  output: ListedLesson,
  replies: { 200: "The lesson" },
});

export const editLesson = operation({
  route: "PATCH /v1/lessons/{id}",
  summary: "Change what a lesson says, from now on",
  description: "What falls outside a narrower scope stays as it is, unless `earlier` is true.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: LessonEdit,
  output: Learned.extend(Changed.shape),
  replies: { 200: "The lesson as it now stands" },
});

export const applyLesson = operation({
  route: "POST /v1/lessons/{id}/apply",
  summary: "Apply a lesson to the earlier ones, but for what a person set and closed months",
  description:
    "A `layout` lesson reads again those of the vendor's latest 100 documents, in open months, whose figures no person set and whose runs are not pruned. That has no undo.",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Applied,
  replies: { 200: "How many changed" },
});

export const forgetLesson = operation({
  route: "DELETE /v1/lessons/{id}",
  summary: "Forget a lesson",
  description: "A merge cannot be forgotten, nor can the name of a vendor that is in use.",
  roles: ["treasurer"],
  query: EntityQuery.extend({
    earlier: z.enum(["true", "false"]).optional().describe("`true` also takes it off what it settled in open months"),
  }),
  output: Applied.extend({ says: z.string() }),
  replies: { 200: "It is forgotten" },
});
