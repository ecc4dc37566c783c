import { z } from "zod";
import type { ReceiptTask } from "../../../documents/reading/task.ts";
import { ReceiptFields } from "../../../finance/contracts/receipt.ts";

/** What Mazda says to a minion. */
export const Request = z.object({
  message: z.string().trim().min(1).max(2_000).describe("What you want of it"),
  known: z.object(ReceiptFields.shape).partial().nullish().describe("What is known of the document so far"),
});
export type Request = z.infer<typeof Request>;

/** A case is the document alone. */
export type MinionTask = ReceiptTask & { request?: Request };

export const requestOf = (input: unknown): Request | undefined =>
  z.object({ request: Request }).safeParse(input).data?.request;
