import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import { recentReplays } from "../../loop/replays.ts";
import { conductReply } from "./conduct.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { ACCOUNTING_MANAGER } from "./contracts/mailbox.ts";
import { FIRST_WRAPPER } from "./first-wrapper.ts";
import { forwardTool } from "./forward.ts";
import { heldTools } from "./held-tools.ts";
import { describeQuestion, managerOnModel } from "./prompt.ts";
import { Label, overturned } from "./ratings/evaluation.ts";
import { readTools } from "./read-tools.ts";
import { Question } from "./task.ts";

type Role = Pick<AgentPackage, "name" | "profile" | "firstWrapper">;

const PROFILE: Profile = { llm: "model", evaluation: "figures" };
const ACCOUNTING: Role = { name: ACCOUNTING_MANAGER, profile: PROFILE, firstWrapper: FIRST_WRAPPER };

/** Every role has this code and this catalogue. Its wrapper says which of the tools it is offered. */
export function managerPackage(services: ManagerDeps, role: Role = ACCOUNTING): AgentPackage {
  const { name } = role;
  return {
    ...role,
    tools: [...readTools(services), ...heldTools(services, name), forwardTool(services, name)],
    onModel: managerOnModel,
    conduct: async (task, setting, work) => conductReply(services, await services.runtimeOf(name), task, setting, work),
    describe: describeQuestion,
    validation: {
      admit: services.requireEntityOf,
      parseInput: (input) => Question.parse(input),
      parseCase: ({ input, expected }) => ({ input: Question.parse(input), expected: Label.parse(expected) }),
    },
    learning: { overturned, replays: (limit) => recentReplays(services, name, limit) },
  };
}
