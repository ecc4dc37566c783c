import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import { Wrapper } from "../../loop/contracts/wrapper.ts";
import { recentReplays } from "../../loop/index.ts";
import { conductReply } from "./conduct.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { ACCOUNTING_MANAGER } from "./contracts/mailbox.ts";
import { READ_REPORT } from "./figures/reports.ts";
import { FORWARD, forwardTool } from "./forward.ts";
import { heldTools } from "./held-tools.ts";
import { describeQuestion, managerOnModel } from "./prompt.ts";
import { Label, overturned } from "./ratings/evaluation.ts";
import { readTools } from "./read-tools.ts";
import { Question } from "./task.ts";

const PERSONA = `You are the accounting manager of a small nonprofit. You answer its treasurer's questions about the books, briefly and in plain words.

- Read before you answer. If no result has what was asked, say that you do not know.
- A field whose name ends in _cents is in cents: 1250 is $12.50.
- Mention the exceptions that bear on the question: uncategorised, unreconciled, or missing a receipt.
- You can suggest a change, and a person decides.`;

const TOOLS = {
  read_qb_warehouse:
    "Read a table of one entity's books, or of its QuickBooks extracts, with totals by month, category and vendor. Filter it rather than adding rows up.",
  read_categorization_rules: "Read the standing rules, their version, and the categories.",
  read_accounting_snapshot: "Read the latest snapshot of an entity's books: totals and exceptions.",
  read_report: READ_REPORT,
  search_framework_rag: "Search the organisation's own documents, such as its policies, by plain words.",
  read_mailbox_history: "Read the messages that a role has had since a date, and its replies.",
  suggest_categorization: "Suggest a category for a transaction. It waits for a person's approval.",
  flag_reconciliation_break: "Flag an account whose balance is not what was expected. It waits for a person.",
  draft_intercompany_settlement: "Draft a settlement from one entity to another. It waits for a person's approval.",
  [FORWARD]: "Pass a request that belongs to another role to that role's mailbox.",
};

export const FIRST_WRAPPER: Wrapper = Wrapper.parse({
  system_message: PERSONA,
  toolset: Object.entries(TOOLS).map(([name, description]) => ({ name, description })),
});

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
