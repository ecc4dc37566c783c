import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Option } from "commander";
import { ACCOUNTING_MANAGER, type Exchange } from "../../../shared/agents/manager/contracts/mailbox.ts";
import {
  changeControls,
  getControls,
  getMessage,
  sendMessage,
} from "../../../shared/agents/manager/operations/inbox.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { Controls } from "../../../shared/loop/contracts/controls.ts";
import { type Api, POLL_MS } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type AgentOptions, booksCommand, serverCommand, toCents } from "../../options.ts";
import { columns, show, warn } from "../../output.ts";

const agentOption = (): Option => new Option("--agent <name>", "the agent").default(ACCOUNTING_MANAGER);

/** Until it has its reply, or says why it has none and the server has nothing under way. */
async function settled(api: Api, agent: string, id: string): Promise<Exchange> {
  for (;;) {
    const idle = (await api.pending()) === 0;
    const exchange = await api.call(getMessage, { agent, id });
    const { message, reply } = exchange;
    const underWay = reply ? reply.status === "owed" || reply.status === "sending" : message.status === "queued";
    if (!underWay || idle) return exchange;
    await sleep(POLL_MS);
  }
}

export const ask = booksCommand("ask")
  .description("ask the accounting manager a question, and print its reply")
  .argument("<question...>")
  .addOption(agentOption())
  .option("--thread <name>", "questions that share it are one conversation")
  .action(async (words: string[], options: AgentOptions & { thread?: string }): Promise<void> => {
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

type Switches = Partial<Pick<Controls, "mode">> & { stop?: true; resume?: true; impactCap?: number };

export const controls = serverCommand("controls")
  .description("show or change an agent's mode, kill switch and impact cap")
  .addOption(agentOption())
  .addOption(
    new Option("--mode <mode>", "live sends replies; shadow only stores them").choices(Controls.shape.mode.options),
  )
  .addOption(new Option("--stop", "turn the kill switch on").conflicts("resume"))
  .option("--resume", "turn the kill switch off")
  .option("--impact-cap <dollars>", "the most that its writes may move in one UTC day", toCents)
  .action(async (options: AgentOptions & Switches): Promise<void> => {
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
