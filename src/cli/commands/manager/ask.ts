import { randomUUID } from "node:crypto";
import { Option } from "@commander-js/extra-typings";
import { type BlanketRule, basisInWords, type ShownAction } from "../../../shared/agents/manager/contracts/actions.ts";
import { ACCOUNTING_MANAGER, type Exchange } from "../../../shared/agents/manager/contracts/mailbox.ts";
import {
  abandonAction,
  approveAction,
  changeControls,
  getControls,
  getMessage,
  listActions,
  listBlanketRules,
  rejectAction,
  retryAction,
  reverseAction,
  sendMessage,
} from "../../../shared/agents/manager/operations.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { Controls } from "../../../shared/loop/contracts/controls.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand, serverCommand, toCents } from "../../options.ts";
import { columns, indent, show, showList, warn } from "../../output.ts";

const agentOption = (): Option<"--agent <name>", undefined, string> =>
  new Option("--agent <name>", "the agent").default(ACCOUNTING_MANAGER);

/** Until it has its reply, or says why it has none and the server has nothing under way. */
const settled = (api: Api, agent: string, id: string): Promise<Exchange> =>
  api.until(async (idle) => {
    const exchange = await api.call(getMessage, { agent, id });
    const { message, reply } = exchange;
    const underWay = reply ? reply.status === "owed" || reply.status === "sending" : message.status === "queued";
    return !underWay || idle ? exchange : null;
  });

const ask = booksCommand("ask")
  .description("ask the accounting manager a question, and print its reply")
  .argument("<question...>")
  .addOption(agentOption())
  .option("--thread <name>", "questions that share it are one conversation")
  .action(async (words, options): Promise<void> => {
    const [api, agent, id] = [connect(options), options.agent, randomUUID()];
    await api.call(sendMessage, { agent }, { id, from: "command line", text: words.join(" "), thread: options.thread });
    const exchange = await settled(api, agent, id);
    const { message, reply } = exchange;
    show(options, exchange, reply?.text.split("\n") ?? []);
    if (reply) return;
    const failed = message.status === "failed";
    warn(`${failed ? "It could not be answered." : `It is kept as ${id}.`} ${message.reason ?? ""}`);
    process.exitCode = failed ? EXIT.failed : EXIT.waiting;
  });

const controls = serverCommand("controls")
  .description("show or change an agent's mode, kill switch and impact cap")
  .addOption(agentOption())
  .addOption(
    new Option("--mode <mode>", "live sends replies; shadow only stores them").choices(Controls.shape.mode.options),
  )
  .addOption(new Option("--stop", "turn the kill switch on").conflicts("resume"))
  .option("--resume", "turn the kill switch off")
  .option("--impact-cap <dollars>", "the most that its writes may move in one UTC day", toCents)
  .action(async (options): Promise<void> => {
    const [api, address] = [connect(options), { agent: options.agent }];
    const stopped = options.resume ? false : options.stop;
    const change = { mode: options.mode, stopped, daily_impact_cap_cents: options.impactCap };
    const changes = Object.values(change).some((value) => value !== undefined);
    const now = await (changes ? api.call(changeControls, address, change) : api.call(getControls, address));
    const rows = [
      ["Mode", now.mode],
      ["Kill switch", now.stopped ? "on" : "off"],
      ["Impact today", `$${formatCents(now.impact_today_cents)} of $${formatCents(now.daily_impact_cap_cents)}`],
    ];
    show(options, now, columns(rows));
  });

const VERBS = ["approve", "reject", "reverse", "retry", "abandon"] as const;
const DECISIONS = {
  approve: approveAction,
  reject: rejectAction,
  reverse: reverseAction,
  retry: retryAction,
  abandon: abandonAction,
};

function describeAction(action: ShownAction): string[] {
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

const one = <Verb extends string>(verb: Verb, description: string): Option<`--${Verb} <id>`> =>
  new Option(`--${verb} <id>` as const, description).conflicts([
    ...VERBS.filter((other) => other !== verb),
    "all",
    "rules",
  ]);

const actions = serverCommand("actions")
  .description("list a manager's suggestions that wait, or decide one")
  .option("--all", "finished ones too")
  .option("--rules", "list the blanket rules instead")
  .addOption(one("approve", "approve one, and post it"))
  .addOption(one("reject", "turn one down"))
  .option("--reason <text>", "why it is rejected")
  .addOption(one("reverse", "put back what one changed"))
  .addOption(one("retry", "try a blocked one again, or send to QuickBooks one that reached only the books"))
  .addOption(one("abandon", "stop trying a blocked one, and leave QuickBooks as it is"))
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const verb = VERBS.find((each) => options[each]);
    if (verb) {
      const action = await api.call(DECISIONS[verb], { id: options[verb] ?? "" }, { reason: options.reason });
      if (action.owed) process.exitCode = EXIT.waiting;
      return show(options, action, describeAction(action));
    }
    if (options.rules) {
      const items = await api.list(listBlanketRules);
      const heading = ["RULE", "NAME", "ENTITY", "VENDOR", "CATEGORY", "MOST CENTS", "CONFIDENCE", "REVOKED"];
      const table = columns([heading, ...items.map(rowOf)], [5, 6]);
      return showList(options, items, table, "There are no blanket rules.");
    }
    const isOpen = ({ status, owed }: ShownAction): boolean => status === "pending" || owed;
    const items = (await api.list(listActions)).filter((action) => options.all || isOpen(action));
    showList(options, items, items.flatMap(describeAction), "No action waits.");
    if (items.some(isOpen)) process.exitCode = EXIT.waiting;
  });

export const commands = [ask, controls, actions];
