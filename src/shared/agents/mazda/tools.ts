import { z } from "zod";
import { directoryFor } from "../../documents/contracts/hidden-lessons.ts";
import { ReceiptTask } from "../../documents/contracts/reading.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { vendorIndexOf } from "../../finance/vendors.ts";
import { checkCategory, checkVendorKey } from "../../finance/verifiers.ts";
import type { OnHost, Setting, Task, Tool } from "../../loop/contracts/agent-package.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import { type MinionTask, Request, ROLES, type Role } from "./minions/roles.ts";

const VendorQuery = z.object({ description: z.string() });
const CategoryQuery = z.object({ vendor_key: z.string().nullable().default(null), category: z.string() });

/** The task says whose books these are. If the model did, a document could steer it into another entity's. */
const booksOf = (setting: Setting, task: Task): Directory => directoryFor(setting, ReceiptTask.parse(task.input));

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

const DELEGATE = "delegate";

const Envelope = z.object({ minion: z.enum(ROLES.map(({ name }) => name)), ...Request.shape });

/** On Letta the verifiers are for the minions' SDK runs, and Mazda has this in their place. */
export const ON_LETTA: OnHost = {
  toolset: [
    {
      name: DELEGATE,
      description: `Messages one of your minions about this document, which it is given, and returns its answer. Have them read and check the document before you answer.
${ROLES.map(({ name, duty }) => `${name} ${duty}.`).join("\n")}`,
    },
  ],
};

export const delegateTool = (services: MazdaDeps): Tool => ({
  name: DELEGATE,
  // A minion only reads. What it costs is its own cap's affair.
  class: "PURE",
  input: Envelope,
  async run(given, setting, task, scope) {
    const { minion, ...request } = Envelope.parse(given);
    const role = ROLES.find(({ name }) => name === minion) as Role;
    const input: MinionTask = { ...ReceiptTask.parse(task.input), request };
    const delegation = { member: minion, input, answer: role.answer };
    return { minion, answer: await services.teamwork.delegate(delegation, { task, setting, scope }) };
  },
});

export async function teamRevisions({ agents, runtimeOf }: MazdaDeps): Promise<string[]> {
  const registered = await agents.names();
  const minions = ROLES.filter(({ name }) => registered.includes(name));
  return Promise.all(minions.map(async ({ name }) => (await (await runtimeOf(name)).persistence.activeRevision()).id));
}
