import { z } from "zod";
import { Currency } from "../../core/cents.ts";
import { DateOrder } from "../../core/time.ts";
import type { Lesson } from "./lessons.ts";
import type { KnownOrders } from "./readings.ts";

export const Settings = z
  .object({
    /** Null until the operator sets it: only then does it outrank the wrapper's rules. */
    date_order: DateOrder.nullable(),
    currency: z.string(),
  })
  .meta({ id: "Settings" });
export type Settings = z.infer<typeof Settings>;

export const SettingsChange = z
  .strictObject({ date_order: DateOrder.nullable(), currency: Currency })
  .partial()
  .meta({ id: "SettingsChange" });
export type SettingsChange = z.infer<typeof SettingsChange>;

export const Vendor = z
  .object({ vendor_key: z.string(), name: z.string(), aliases: z.array(z.string()), category: z.string().nullable() })
  .meta({ id: "Vendor" });
export type Vendor = z.infer<typeof Vendor>;

const VendorName = z.string().trim().min(1).max(200);

export const NewVendor = z
  .strictObject({
    name: VendorName,
    aliases: z.array(VendorName).max(1_000).nullish(),
    category: z.string().min(1).max(100).nullish(),
    only_new: z.boolean().optional().describe("Refuse a name that is in use"),
  })
  .meta({ id: "NewVendor" });
export type NewVendor = z.infer<typeof NewVendor>;

export const FunctionalClass = z.enum(["program", "management_and_general", "fundraising"]);
export type FunctionalClass = z.infer<typeof FunctionalClass>;

/** A leaf of the category tree. */
export const Category = z
  .object({ key: z.string(), name: z.string(), functional_class: FunctionalClass, parent: z.string().nullable() })
  .meta({ id: "Category" });
export type Category = z.infer<typeof Category>;

/** What one entity's books know that a reader needs. */
export interface Directory {
  settings: Settings;
  vendors: Vendor[];
  categories: Category[];
  /** For each category that was removed into another, that other. Guesses and keywords still name the old one. */
  successors?: Readonly<Record<string, string>> | undefined;
  /** Those in force. The vendors' names, aliases and categories are what these add up to. */
  lessons?: Lesson[] | undefined;
  /** An experiment goes without it: a case's own label is among that evidence, and would answer for the wrapper. */
  date_orders?: KnownOrders | undefined;
  /** The entity's name, which tells its own paperwork from a seller's. It is kept outside the books, and may be unset. */
  organisation?: string | undefined;
}
