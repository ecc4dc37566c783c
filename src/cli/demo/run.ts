import type { Expense } from "../../shared/books/contracts/expenses.ts";
import { listExpenses } from "../../shared/books/operations/expenses.ts";
import { getMonth } from "../../shared/books/operations/months.ts";
import { listRows } from "../../shared/books/operations/payments.ts";
import { formatCents } from "../../shared/core/money.ts";
import { counted } from "../../shared/core/wording.ts";
import { FUND, PANTRY } from "../../shared/documents/quarter/events.ts";
import { type Paper, quarterPapers } from "../../shared/documents/quarter/papers.ts";
import type { Proposal } from "../../shared/loop/contracts/proposal.ts";
import { approveProposal, rollBack } from "../../shared/loop/operations.ts";
import type { Api } from "../api.ts";
import { textSource, uploadAll } from "../commands/documents/upload.ts";
import { proposalInBrief } from "../commands/loop/describe-proposal.ts";
import { runImprovement } from "../commands/loop/improvement.ts";
import { columns, indent } from "../output.ts";
import { insist, isRight, putRight, truthOf } from "./treasurer.ts";

const TOUCHES_TOLD = 5;
const MONTH_NAME = new Intl.DateTimeFormat("en-US", { month: "long", timeZone: "UTC" });
const nameOf = (month: string): string => MONTH_NAME.format(new Date(month));

type Say = (...lines: string[]) => void;

interface KeptMonth {
  month: string;
  transactions: number;
  expenses: number;
  /** Those that had the right category before any touch. */
  right: number;
  touches: number;
  reconciled: boolean;
}

export interface Measured {
  months: KeptMonth[];
  proposal: Proposal;
  /** The fund's payments in the last month, and how many had the right category. */
  fund: { payments: number; approved: number; rolled_back: number };
}

const ofFund = (expenses: Expense[]): Expense[] => expenses.filter((expense) => truthOf(expense)?.memo === FUND);

async function keepMonth(
  api: Api,
  say: Say,
  { month, papers }: { month: string; papers: Paper[] },
): Promise<{ kept: KeptMonth; untouched: Expense[] }> {
  await uploadAll(
    api,
    papers.map(({ name, text }) => textSource(name, text)),
  );
  await api.idle();
  const [untouched, rows] = await Promise.all([api.list(listExpenses, { month }), api.list(listRows, { month })]);
  const right = untouched.filter(isRight).length;
  const touches = await putRight(api);
  const { reconciled, accounts } = await api.call(getMonth, { month });
  insist(reconciled, `${nameOf(month)} to reconcile`);
  const untold = touches.length - TOUCHES_TOLD;
  const balances = accounts.map(({ name, closing_cents }) => `${name} ${formatCents(closing_cents ?? 0)}`);
  say(
    "",
    nameOf(month),
    ...indent([
      `${papers.length} papers go in: receipts, count sheets, the check ledger, two downloads and the bank's paper statement.`,
      `They show ${rows.length} transactions and ${untouched.length} expenses. Mazda files ${right} in the right category.`,
      `The treasurer puts ${counted(touches.length, "thing")} right:`,
      ...indent([...touches.slice(0, TOUCHES_TOLD), ...(untold > 0 ? [`And ${untold} more.`] : [])]),
      `The books agree with the bank to the cent: ${balances.join("; ")}.`,
    ]),
  );
  const counts = { transactions: rows.length, expenses: untouched.length, right, touches: touches.length };
  return { kept: { month, ...counts, reconciled }, untouched };
}

async function proveRule(api: Api, say: Say): Promise<Proposal> {
  say(
    "",
    "A general rule",
    ...indent([
      `The ${FUND} pays a bill for a neighbour in need, each time to another firm, so no lesson about a payee helps.`,
      "Mazda studies half of the treasurer's corrections, and tests what she finds on the other half.",
    ]),
  );
  const { outcome, proposals } = await runImprovement(api, "mazda");
  const [proposal] = proposals;
  say(...indent(proposal ? proposalInBrief(proposal) : [outcome]).map((line) => line.trimEnd()));
  insist(proposal?.status === "awaiting_approval", "a proven proposal");
  await api.call(approveProposal, { id: proposal.id });
  await api.idle();
  say("", ...indent(["The treasurer approves it."]));
  return proposal;
}

const table = (months: KeptMonth[]): string[] =>
  columns(
    [
      ["", "Rightly categorised", "Touches", "Per 100 transactions"],
      ...months.map(({ month, transactions, expenses, right, touches }) => [
        nameOf(month),
        `${Math.round((100 * right) / expenses)}%`,
        String(touches),
        String(Math.round((100 * touches) / transactions)),
      ]),
    ],
    [1, 2, 3],
  );

export async function runDemo(api: Api, say: Say): Promise<Measured> {
  const [january, february, march] = quarterPapers();
  insist(january && february && march, "three months");
  say(
    `${PANTRY} is an invented food pantry. This is its first quarter with Mazda, with no set-up and no model.`,
    "Its papers go through the real Workers over HTTP, and every figure is measured.",
  );
  const months = [(await keepMonth(api, say, january)).kept, (await keepMonth(api, say, february)).kept];
  const proposal = await proveRule(api, say);
  const { kept, untouched } = await keepMonth(api, say, march);
  months.push(kept);

  await api.call(rollBack, { agent: "mazda" }, { revision_id: proposal.baseline_id });
  await api.idle();
  const rolledBack = ofFund(await api.list(listExpenses, { month: march.month }));
  const fund = {
    payments: rolledBack.length,
    approved: ofFund(untouched).filter(isRight).length,
    rolled_back: rolledBack.filter(isRight).length,
  };
  insist(fund.rolled_back < fund.approved, "the rollback to undo what the rule did");
  const earlier = (await api.list(listExpenses)).filter(({ date }) => date < march.month);
  insist(earlier.every(isRight), "the treasurer's own decisions to outlast the rollback");
  say(
    "",
    "Any rule can be taken back",
    ...indent([
      `With the rule, ${fund.approved} of the fund's ${fund.payments} payments in March were filed rightly, all to new payees.`,
      `The treasurer rolls it back, and ${fund.rolled_back || "none"} of them are. What she decided herself stays.`,
    ]),
    "",
    "The quarter",
    ...indent(table(months)),
  );
  return { months, proposal, fund };
}
