import { MAZDA } from "../../../../src/shared/documents/reading/task.ts";
import { AgentName } from "../../../../src/shared/loop/contracts/agents.ts";
import { useVisit } from "../visit.ts";
import { Tabs } from "./blocks.tsx";
import type { Html } from "./html.ts";

export const agentInput = { agent: AgentName.default(MAZDA) };

export function AgentTabs({ at, names, agent }: { at: string; names: string[]; agent: string }): Html | null {
  const { href } = useVisit();
  if (names.length < 2) return null;
  return (
    <Tabs
      label="Agents"
      tabs={names.map((name) => ({ name, to: href(at, { agent: name }), current: name === agent }))}
    />
  );
}

export const asText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2);
