import type { Asked, Played } from "./letta-script.ts";
import type { Json } from "./server.ts";

export const MINIONS = ["router", "parser", "vendor-identity", "receipt-linker", "categorization"];

export const roleOf = ({ prompt }: Asked) => /You are the (\S+) of Mazda/.exec(prompt)?.[1] ?? "mazda";

export const resultsOf = ({ messages }: Asked): Json[] =>
  messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));

export const calling = (name: string, input: object): Played => ({ calls: [{ name, input }] });

/** Mazda asks these minions in turn, and answers with what they said. She never reads the document herself. */
export function playMazda(asked: Asked, minions = MINIONS): Played {
  const results = resultsOf(asked);
  const known = Object.assign({}, ...results.map(({ answer }) => answer));
  const minion = minions[results.length];
  return minion ? calling("delegate", { minion, message: "Do your job.", known }) : { text: JSON.stringify(known) };
}

/** A minion hands its job to the SDK, and answers with what that said. */
export function playMinion(asked: Asked, input = {}): Played {
  const [result] = resultsOf(asked);
  if (result) return { text: result.output ?? result.error };
  return calling("run_claude_code_sdk", { task: `Job: ${roleOf(asked)}.`, ...input });
}

/** For an SDK run on a `receipt()`: the verifier that it calls, and its answer from what that found. */
export function sdkJob(prompt: string, document: string) {
  const [, month, day, year] = /Date: (\d\d)\/(\d\d)\/(\d{4})/.exec(document) ?? [];
  const amount = (label: string) => new RegExp(`\\b${label} ([\\d.]+)`).exec(document)?.[1];
  const [date, total] = [`${year}-${month}-${day}`, amount("TOTAL")];
  const figures = { date, total_cents: Math.round(100 * Number(total)) };
  const vendor = /[A-Z][a-z]+(?: [A-Z][a-z]+)+/.exec(document)?.[0];
  const job = (tool: string, input: object, answer: (found: Json) => object) => ({
    tool,
    input,
    answer: (found: string) => JSON.stringify(answer(JSON.parse(found))),
  });
  const jobs = {
    router: job("check_vendor_key", { description: vendor }, () => ({ kind: "receipt", is_purchase: true })),
    parser: job("verify_statement_totals", { items: [amount("SUBTOTAL"), amount("TAX")], total }, () => ({
      ...figures,
      currency: "USD",
    })),
    "vendor-identity": job("check_vendor_key", { description: vendor }, ({ vendor_key }) => ({ vendor, vendor_key })),
    "receipt-linker": job("check_duplicates", { expense_date: date, amount: total, description: vendor }, (found) => ({
      ...figures,
      expense_id: found.exact_duplicate_expense_id ?? found.fuzzy_duplicate_expense_id,
    })),
    categorization: job("check_category", { category: /^- (\S+) \(/m.exec(prompt)?.[1] }, ({ exists }) => ({
      category: exists ? /^- (\S+) \(/m.exec(prompt)?.[1] : null,
    })),
  };
  return jobs[/Job: ([\w-]+)/.exec(prompt)?.[1] as keyof typeof jobs];
}

/** A run's delegations, each as [minion, revision, the SDK's first verifier]. */
export const delegationsOf = (run: Json) =>
  run.tool_calls
    .filter(({ name, run }) => name === "delegate" && run)
    .map(({ run }) => [run.agent, run.revision_id, run.tool_calls[0]?.run?.tool_calls[0]?.name]);
