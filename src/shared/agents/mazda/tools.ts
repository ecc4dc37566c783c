import { z } from "zod";
import { directoryOf, ReceiptTask, vendorIndexOf } from "../../documents/reading/task.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { checkCategory, checkVendorKey } from "../../finance/verifiers.ts";
import type { Setting, Task, Tool } from "../../loop/contracts/agent-package.ts";

const VendorQuery = z.object({ description: z.string() });
const CategoryQuery = z.object({ vendor_key: z.string().nullable().default(null), category: z.string() });

/** The task says whose books these are. If the model did, a document could steer it into another entity's. */
const booksOf = ({ world }: Setting, task: Task): Directory => directoryOf(world, ReceiptTask.parse(task.input).entity);

/** They read the run's world, never the live books, so an experiment cannot see what a holdout case taught. */
export const TOOLS: Tool[] = [
  {
    name: "check_vendor_key",
    class: "PURE",
    input: VendorQuery,
    async run(input, setting, task) {
      return checkVendorKey(vendorIndexOf(booksOf(setting, task)), VendorQuery.parse(input));
    },
  },
  {
    name: "check_category",
    class: "PURE",
    input: CategoryQuery,
    async run(input, setting, task) {
      return checkCategory(booksOf(setting, task), CategoryQuery.parse(input));
    },
  },
];
