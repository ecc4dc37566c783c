import { Wrapper } from "../../loop/contracts/wrapper.ts";
import { FORWARD } from "./forward.ts";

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
