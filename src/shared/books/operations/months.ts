import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Changed, Reason } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { Month, MonthKey, MonthReview } from "../contracts/months.ts";

const MonthParam = z.object({ month: MonthKey });

export const listMonths = operation({
  route: "GET /v1/months",
  summary: "The months that have expenses or are closed, with their totals",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(Month),
  replies: { 200: "A page of months" },
});

export const getMonth = operation({
  route: "GET /v1/months/{month}",
  summary: "A month's totals, its accounts reconciled, and what is still open",
  description:
    "An account is expected in every month from its first statement on. A row counts on the day that it posted, and only in the account's own currency. The month waits for the next statement if a printed period ends over three days early. So does a download with no period that was sent before the month ended, whose rows stop too early for their pace, or whose next file opens at another balance.",
  roles: READERS,
  params: MonthParam,
  query: EntityQuery,
  output: MonthReview,
  replies: { 200: "The month" },
});

export const closeMonth = operation({
  route: "POST /v1/months/{month}/close",
  summary: "Lock a month; while anything is open, this needs a reason",
  description:
    "Without one it is 409, with the open items. Once closed, a document that would change its figures is held. On a statement that reaches into an open month, a new row dated in the closed one is entered on the first open day, with a `late_rows` note, and stays there after a reopening. A bill later marked as paid in cash counts, on the cash basis, on the first open day.",
  roles: ["treasurer"],
  params: MonthParam,
  query: EntityQuery,
  input: z.strictObject({ reason: Reason.optional() }),
  output: MonthReview.extend(Changed.shape),
  replies: { 200: "The month" },
});

export const reopenMonth = operation({
  route: "POST /v1/months/{month}/reopen",
  summary: "Unlock a month, and read held documents again",
  roles: ["treasurer"],
  params: MonthParam,
  query: EntityQuery,
  input: z.strictObject({ reason: Reason }),
  output: Month.extend(Changed.shape),
  replies: { 200: "The month" },
});
