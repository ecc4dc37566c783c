import { counted } from "../../../shared/core/wording.ts";
import type { AgentHealth, FleetHealth } from "../../../shared/fleet/contracts/fleet.ts";
import { columns, section } from "../../output.ts";

const VERDICTS: Record<FleetHealth["status"], string> = {
  ready: "The fleet is ready.",
  not_ready: "The fleet is not ready.",
  not_set_up: "There is no fleet.",
};
const LINES_SHOWN = 6;

/** The lines that only one side has. The dashboard shows them in place. */
function differenceLines({ name, fault }: AgentHealth): string[] {
  const only = (sign: string, text: string | null, other: string | null): string[] => {
    const shared = new Set(other?.split("\n"));
    const lines = (text?.split("\n") ?? []).filter((line) => !shared.has(line));
    const more = lines.length > LINES_SHOWN ? [`  and ${lines.length - LINES_SHOWN} more`] : [];
    return [...lines.slice(0, LINES_SHOWN).map((line) => `${sign} ${line}`), ...more];
  };
  return (fault?.differences ?? []).flatMap(({ part, expected, found }) =>
    section(`${name}, ${part} (- the revision, + Letta):`, [
      ...only("-", expected, found),
      ...only("+", found, expected),
    ]),
  );
}

export function describeHealth({ status, agents, throwaways, last_check, problems, notes }: FleetHealth): string[] {
  const rows = agents.map((agent) => [
    agent.name,
    agent.status.replace("_", " "),
    agent.revision_id,
    `${agent.projections ?? "-"} of ${agent.expected_projections}`,
    `${agent.letta_id ?? ""}${agent.adopted ? " (adopted)" : ""}`,
  ]);
  return [
    VERDICTS[status],
    ...(rows.length > 0 ? ["", ...columns([["Agent", "Status", "Revision", "Projections", "In Letta"], ...rows])] : []),
    ...agents.flatMap(differenceLines),
    ...section("To mend:", problems),
    ...section("Notes:", [
      ...notes,
      ...(throwaways > 0 ? [`${counted(throwaways, "throw-away agent")} will be deleted once idle.`] : []),
      ...(rows.length > 0 ? [last_check ? `Last checked at ${last_check.at}.` : "It has not been checked yet."] : []),
    ]),
  ];
}
