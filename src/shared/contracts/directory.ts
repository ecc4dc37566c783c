import { z } from "zod";
import { DateOrder } from "./receipt.ts";

export const DEFAULT_ENTITY = "default";

export const Settings = z
  .object({
    /** Null until the operator sets it: only then does it outrank the wrapper's rules. */
    date_order: DateOrder.nullable(),
    currency: z.string(),
  })
  .meta({ id: "Settings" });
export type Settings = z.infer<typeof Settings>;

export const Vendor = z
  .object({ vendor_key: z.string(), name: z.string(), aliases: z.array(z.string()), category: z.string().nullable() })
  .meta({ id: "Vendor" });
export type Vendor = z.infer<typeof Vendor>;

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
}
