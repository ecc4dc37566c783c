import { counted } from "../../../shared/core/wording.ts";
import type { Dispatch, DryRun } from "../../../shared/fleet/contracts/fleet.ts";
import type { ToolCallRecord, Trace } from "../../../shared/loop/contracts/trace.ts";
import { dollars, indent, section } from "../../output.ts";

const SHOWN_CHARACTERS = 160;

function brief(value: unknown): string {
  const text = JSON.stringify(value ?? null);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}

function callLines({ name, input, result, run }: ToolCallRecord): string[] {
  if (!run) return [`${name} ${brief(input)}`, ...indent([`gave ${brief(result)}`])];
  const who = [run.agent, run.revision_id, dollars(run.usage.cost_microdollars)].filter(Boolean).join(" · ");
  return [who, ...indent([`asked ${brief(input)}`, ...run.tool_calls.flatMap(callLines), `gave ${brief(result)}`])];
}

export function describeDelegation({ id, agent, revision_id, tool_calls, usage }: Trace): string[] {
  const asked = tool_calls.some(({ run }) => run) ? [] : ["It asked no minion."];
  const tokens = `${usage.input_tokens} tokens in, ${usage.output_tokens} out`;
  return [
    `${agent} · ${revision_id} · ${id}`,
    ...indent([...tool_calls.flatMap(callLines), ...asked]),
    "",
    `Cost: ${dollars(usage.cost_microdollars)} (${tokens})`,
  ];
}

const addressOf = ({ name, revision_id, letta_id }: Dispatch): string =>
  [name, revision_id, letta_id ?? "not in Letta yet"].filter(Boolean).join(" · ");

const equipmentOf = ({ holds, tools }: Dispatch): string[] => [
  `Memory: ${holds.files.map(({ name }) => name).join(", ") || "none"}`,
  `Tools: ${tools.join(", ") || "none"}`,
];

export function describeDryRun({ not_sent, dispatches: [first, ...members], problems }: DryRun): string[] {
  const head = "A dry run: no model was called, and nothing was stored or posted.";
  if (!first) return [head, "", `Nothing would be sent. ${not_sent}`];
  return [
    head,
    ...section(`To ${addressOf(first)}`, [
      ...equipmentOf(first),
      `Message: ${counted(first.rules.length, "rule")} and a briefing, which --json shows, and then:`,
      ...indent(first.task.split("\n")),
    ]),
    ...section(
      `To each that ${first.name} chooses to ask, the same document with the request:`,
      members.flatMap((member) => [addressOf(member), ...indent(equipmentOf(member))]),
    ),
    ...section("To mend before it can be sent:", problems),
  ];
}
