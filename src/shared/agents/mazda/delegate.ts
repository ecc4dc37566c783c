import { z } from "zod";
import { ReceiptTask } from "../../documents/reading/task.ts";
import { delegate, type RuntimeOf } from "../../fleet/delegation.ts";
import type { OnHost, Tool } from "../../loop/contracts/agent-package.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import { ROLES, type Role } from "./minions/roles.ts";
import { type MinionTask, Request } from "./minions/task.ts";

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

export const delegateTool = (services: MazdaDeps, runtimeOf: RuntimeOf): Tool => ({
  name: DELEGATE,
  // A minion only reads. What it costs is its own cap's affair.
  class: "PURE",
  input: Envelope,
  async run(given, setting, task, scope) {
    const { minion, ...request } = Envelope.parse(given);
    const role = ROLES.find(({ name }) => name === minion) as Role;
    const input: MinionTask = { ...ReceiptTask.parse(task.input), request };
    const delegation = { member: minion, input, answer: role.answer };
    return { minion, answer: await delegate({ services, runtimeOf }, delegation, { task, setting, scope }) };
  },
});

export async function teamRevisions({ agents }: MazdaDeps, runtimeOf: RuntimeOf): Promise<string[]> {
  const registered = await agents.names();
  const minions = ROLES.filter(({ name }) => registered.includes(name));
  return Promise.all(minions.map(async ({ name }) => (await (await runtimeOf(name)).persistence.activeRevision()).id));
}
