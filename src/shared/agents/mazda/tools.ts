import { z } from "zod";
import type { Tool } from "../../contracts/agent-package.ts";
import { DEFAULT_ENTITY } from "../../contracts/directory.ts";
import { checkCategory, checkVendorKey } from "../../finance/verifiers.ts";
import { directoryOf, vendorIndexOf } from "./task.ts";

const entity = z.string().default(DEFAULT_ENTITY);
const VendorQuery = z.object({ entity, description: z.string() });
const CategoryQuery = z.object({ entity, vendor_key: z.string().nullable(), category: z.string() });

/** They read the run's world, never the live books, so an experiment cannot see what a holdout case taught. */
export const TOOLS: Tool[] = [
  {
    name: "check_vendor_key",
    class: "PURE",
    input: VendorQuery,
    async run(input, { world }) {
      const query = VendorQuery.parse(input);
      return checkVendorKey(vendorIndexOf(directoryOf(world, query.entity)), query);
    },
  },
  {
    name: "check_category",
    class: "PURE",
    input: CategoryQuery,
    async run(input, { world }) {
      const query = CategoryQuery.parse(input);
      return checkCategory(directoryOf(world, query.entity), query);
    },
  },
];
