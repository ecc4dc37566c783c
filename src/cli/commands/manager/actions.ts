import { Option } from "commander";
import { type BlanketRule, basisInWords, type ShownAction } from "../../../shared/agents/manager/contracts/actions.ts";
import {
  abandonAction,
  approveAction,
  listActions,
  listBlanketRules,
  rejectAction,
  retryAction,
  reverseAction,
} from "../../../shared/agents/manager/operations/actions.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { columns, indent, show } from "../../output.ts";

const VERBS = ["approve", "reject", "reverse", "retry", "abandon"] as const;
const DECISIONS = {
  approve: approveAction,
  reject: rejectAction,
  reverse: reverseAction,
  retry: retryAction,
  abandon: abandonAction,
};

type Options = ServerOptions & { all?: boolean; rules?: boolean; reason?: string } & {
  [verb in (typeof VERBS)[number]]?: string;
};

function describe(action: ShownAction): string[] {
  const { id, status, summary, state, input, reason, decided_by, reversed_at } = action;
  const says = input.reasoning ? `The agent says: ${input.reasoning}` : null;
  return [
    `${id}  ${reversed_at ? "reversed" : status}${decided_by ? `, decided by ${decided_by}` : ""}`,
    ...indent([summary, state, basisInWords(action), says, reason].filter((line) => line !== null)),
  ];
}

const rowOf = (rule: BlanketRule): string[] => [
  ...[rule.id, rule.name, rule.entity, rule.vendor ?? "any", rule.category ?? "any"],
  ...[String(rule.max_amount_cents), String(rule.min_confidence), rule.revoked_at ?? ""],
];

const one = (verb: string, description: string): Option =>
  new Option(`--${verb} <id>`, description).conflicts([...VERBS.filter((other) => other !== verb), "all", "rules"]);

export const actions = serverCommand("actions")
  .description("list a manager's suggestions that wait, or decide one")
  .option("--all", "finished ones too")
  .option("--rules", "list the blanket rules instead")
  .addOption(one("approve", "approve one, and post it"))
  .addOption(one("reject", "turn one down"))
  .option("--reason <text>", "why it is rejected")
  .addOption(one("reverse", "put back what one changed"))
  .addOption(one("retry", "try a blocked one again, or send to QuickBooks one that reached only the books"))
  .addOption(one("abandon", "stop trying a blocked one, and leave QuickBooks as it is"))
  .action(async (options: Options): Promise<void> => {
    const api = connect(options);
    const verb = VERBS.find((each) => options[each]);
    if (verb) {
      const action = await api.call(DECISIONS[verb], { id: options[verb] ?? "" }, { reason: options.reason });
      if (action.owed) process.exitCode = EXIT.waiting;
      return show(options, action, describe(action));
    }
    if (options.rules) {
      const items = await api.list(listBlanketRules);
      const heading = ["RULE", "NAME", "ENTITY", "VENDOR", "CATEGORY", "MOST CENTS", "CONFIDENCE", "REVOKED"];
      const table = columns([heading, ...items.map(rowOf)], [5, 6]);
      return show(options, { items }, items.length > 0 ? table : ["There are no blanket rules."]);
    }
    const isOpen = ({ status, owed }: ShownAction): boolean => status === "pending" || owed;
    const items = (await api.list(listActions)).filter((action) => options.all || isOpen(action));
    show(options, { items }, items.length > 0 ? items.flatMap(describe) : ["No action waits."]);
    if (items.some(isOpen)) process.exitCode = EXIT.waiting;
  });
