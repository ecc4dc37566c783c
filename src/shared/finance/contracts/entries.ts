// The entries of a pictured ledger or check: what was read, what a person typed, and how each stands.
import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { CalendarDate, EnteredDate } from "../../core/time.ts";

export const MAX_TYPED_ENTRIES = 1_000;

export const TypedEntry = z
  .strictObject({
    id: z.string().min(1).max(20).describe("The entry that this replaces. Without it, one that OCR missed is added"),
    check_number: z
      .string()
      .trim()
      .regex(/^#? ?\d{1,10}$/, "A check's number is digits, such as 1042"),
    date: EnteredDate,
    payee: z.string().trim().min(1).max(200),
    amount_cents: Cents.positive().describe("Without it the entry is kept, and still waits for typing"),
    memo: z.string().trim().min(1).max(200),
    omit: z.boolean().describe("It is no payment, and is left out"),
  })
  .partial()
  .meta({ id: "TypedEntry" });
export type TypedEntry = z.infer<typeof TypedEntry>;

export const PictureEntry = z
  .object({
    id: z.string(),
    status: z
      .enum(["confirmed", "agreed", "unconfirmed", "illegible", "typed", "omitted"])
      .describe(
        "`confirmed`: a bank row has its number and amount. `agreed`: a check's words and MICR line bear it out. " +
          "`unconfirmed` and `illegible` entries wait for typing",
      ),
    check_number: z.string().nullable(),
    date: CalendarDate.nullable(),
    payee: z.string().nullable(),
    amount_cents: Cents.nullable().describe("Money paid is positive"),
    memo: z.string().nullable(),
    as_read: z.string().nullable().describe("A ledger's line as OCR gave it"),
    line: z.int().nullable().describe("Among the document's lines, from 0"),
    expense_id: z.string().nullable(),
  })
  .meta({ id: "PictureEntry" });
export type PictureEntry = z.infer<typeof PictureEntry>;

/** An entry before the bank has had its say. `amounts` are the ways that its amount can be read, the likeliest first. */
export type ReadEntry = Omit<PictureEntry, "amount_cents" | "expense_id"> & { amounts: number[] };

/**
 * On an entry that OCR read and nobody typed, which attaches only by its number and amount. A person is asked about
 * one that is `unconfirmed` for as long as it has not.
 */
export type PictureMark = "agreed" | "unconfirmed";

/** An entry that the books have attached. */
export type EntryLink = Pick<PictureEntry, "check_number" | "line"> & { amount_cents: number; expense_id: string };

export const needsTyping = ({ status }: Pick<PictureEntry, "status">): boolean =>
  status === "unconfirmed" || status === "illegible";

export const entriesKey = (documentId: string): string => `rows/${documentId}.entries.json`;
