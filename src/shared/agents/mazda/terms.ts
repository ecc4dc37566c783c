// Mazda's rules and cases in a treasurer's words.

import type { ContextRule } from "../../core/context-rule.ts";
import { formatCents } from "../../core/money.ts";
import { Refusal } from "../../core/refusal.ts";
import { DateOrder } from "../../core/time.ts";
import { clip } from "../../core/wording.ts";
import { payeeIdentity } from "../../documents/contracts/hidden-lessons.ts";
import { PaymentTask } from "../../documents/contracts/payments.ts";
import type { MazdaWorld } from "../../documents/contracts/reading.ts";
import type { Flow } from "../../finance/contracts/statement.ts";
import type { World } from "../../loop/contracts/agent-package.ts";
import type { Case } from "../../loop/contracts/case.ts";
import type { Command } from "../../loop/contracts/command.ts";
import type { Proposal, Terms } from "../../loop/contracts/proposal.ts";
import { commandInWords, differencesIn } from "../../loop/contracts/proposal-view.ts";
import type { MazdaDeps } from "./contracts/deps.ts";

export type CategoryNames = Record<string, string>;

const NAME_CHARACTERS = 120;

const FLOWS: Record<Flow, string> = {
  purchase: "an expense",
  refund: "a refund",
  deposit: "income",
  transfer: "a transfer",
  unsorted: "unsorted",
};

export const categoryNames = (world: World): CategoryNames =>
  Object.fromEntries(
    Object.values((world as MazdaWorld).directories).flatMap(({ categories }) =>
      categories.map(({ key, name }) => [key, name]),
    ),
  );

/** By every kind of rule that Mazda follows. */
function sentencesFor({ value, scope }: ContextRule, names: CategoryNames): Map<string, string> {
  const category = Object.hasOwn(names, value) ? names[value] : value;
  return new Map([
    ["date_order", `A date that could be read either way is ${value === "DMY" ? "day" : "month"}-first.`],
    ["total_label", `The amount beside "${value}" is the total.`],
    ["not_total_label", `The amount beside "${value}" is not the total.`],
    ["date_label", `The date beside "${value}" is the day of the purchase.`],
    ["not_date_label", `The date beside "${value}" is not the day of the purchase.`],
    ["vendor_label", `The vendor's name follows "${value}".`],
    ["not_vendor_line", `A line with "${value}" is not the vendor's name.`],
    ["category_keyword", `A purchase that mentions "${scope}" belongs in ${category}.`],
    ["transfer_wording", `A bank row that says "${value}" is a transfer between your own accounts.`],
  ]);
}

/** Without `names` a category goes by its key, which is what a model must answer with. */
export const ruleInWords = (rule: ContextRule, names: CategoryNames = {}): string =>
  sentencesFor(rule, names).get(rule.kind) ?? `${rule.kind}: ${rule.value}.`;

export function checkRule(rule: ContextRule): void {
  const { kind, value, scope } = rule;
  const kinds = [...sentencesFor(rule, {}).keys()];
  if (!kinds.includes(kind)) {
    const known = kinds.map((each) => `"${each}"`).join(", ");
    throw new Refusal(422, `Mazda has no kind of rule called "${kind}". The kinds are ${known}.`);
  }
  if (kind === "date_order" && !DateOrder.safeParse(value).success) {
    throw new Refusal(422, `"${value}" is no order of dates. Write DMY for the day first, or MDY for the month first.`);
  }
  if (kind === "category_keyword" && !scope) {
    throw new Refusal(422, `This rule needs its keywords, as in "category_keyword (paint, lumber): ${value}".`);
  }
}

/** A note that only repeats one of the rules is left out. */
function changesOf(commands: Command[], names: CategoryNames): string[] {
  const rules = commands.flatMap((command) => (command.type === "context_rule_patch" ? command.rule : []));
  return commands.flatMap((command) => {
    if (command.type === "context_rule_patch")
      return `${command.op === "remove" ? "This no longer holds: " : ""}${ruleInWords(command.rule, names)}`;
    const repeats = (rule: ContextRule): boolean =>
      command.type === "memory_note" && command.id === noteId(rule) && [null, ruleInWords(rule)].includes(command.text);
    return rules.some(repeats) ? [] : commandInWords(command);
  });
}

/** A note's id comes from its rule, so a rule is never noted twice and its note goes when it goes. */
export const noteId = ({ kind, value, scope }: ContextRule): string =>
  [kind, scope, value].filter(Boolean).join(":").toLowerCase().slice(0, 100);

function paymentInWords({ payment: { source, name, text }, row }: PaymentTask): string {
  const words = source === "bank" ? [name] : [row?.description, name, text];
  return [...new Set(words), row && formatCents(row.amount_cents)].filter(Boolean).join(", ");
}

export async function termsOf(services: MazdaDeps, proposal: Proposal, cases: Case[]): Promise<Terms> {
  const listed = differencesIn(proposal);
  const ids = [...new Set([...listed.map(({ subject }) => subject), ...cases.map(({ id }) => id)])];
  const [world, documents] = await Promise.all([services.paperwork.world("directory"), services.documents.stored(ids)]);
  const named = new Set([...cases, ...documents].map(({ id }) => id));
  // A row that nobody corrected is no case, and only its run has its text.
  const runs = await services.traces.get(
    listed.flatMap(({ subject, baseline_run_id }) => (named.has(subject) ? [] : baseline_run_id)),
  );
  const payments = [...cases, ...runs.map(({ subject, input }) => ({ id: subject, input }))].flatMap(
    ({ id, input }) => {
      const task = PaymentTask.safeParse(input).data;
      return task ? [[id, clip(paymentInWords(task), NAME_CHARACTERS)]] : [];
    },
  );
  const category = categoryNames(world);
  return {
    changes: changesOf(proposal.commands, category),
    subjects: Object.fromEntries([...documents.map(({ id, name }) => [id, name]), ...payments]),
    values: { category, flow: FLOWS },
    // An imported case need not be of a payee.
    unit: cases.every(({ identity }) => identity.startsWith(payeeIdentity(""))) ? "payee" : "case",
  };
}
