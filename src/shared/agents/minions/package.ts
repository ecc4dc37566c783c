import type { AgentPackage } from "../../contracts/agent-package.ts";
import type { Services } from "../../contracts/services.ts";
import { ReceiptTask } from "../mazda/task.ts";
import { worldOf } from "../mazda/world.ts";
import { firstWrapperOf } from "./first-wrapper.ts";
import { ROLES } from "./roles.ts";

export const minionPackages = (services: Services): AgentPackage[] =>
  ROLES.map((role) => ({
    name: role.name,
    profile: { llm: "letta", evaluation: "finance" },
    firstWrapper: firstWrapperOf(role),
    tools: [],
    frozenWorld: () => worldOf(services, "trainDirectory"),
    describe: (input) => ReceiptTask.parse(input).text,
    rules() {
      throw new Error("It reads as a bank's export, which is never sent to a model.");
    },
    propose: async () => [],
    replays: async () => [],
    onActivated: async () => {},
  }));
