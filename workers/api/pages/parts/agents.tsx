import { diffLines } from "diff";
import { MAZDA } from "../../../../src/shared/documents/contracts/reading.ts";
import { AgentName } from "../../../../src/shared/loop/contracts/agents.ts";
import type { MemoryFile, Wrapper } from "../../../../src/shared/loop/contracts/wrapper.ts";
import { describeRule } from "../../../../src/shared/loop/families/prompt.ts";
import { useVisit } from "../visit.ts";
import { type Html, Tabs } from "./blocks.tsx";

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

const CONTEXT_LINES = 2;

export const filesOf = (files: MemoryFile[] = []): Record<string, string> =>
  Object.fromEntries(files.map(({ name, description, text }) => [`system/${name}.md`, `${description}\n\n${text}`]));

export const partsOf = (wrapper: Wrapper): Record<string, string> => ({
  "System message": wrapper.system_message,
  "Prompt template": wrapper.prompt_template,
  Tools: wrapper.toolset.map(({ name, description }) => `${name}: ${description}`).join("\n"),
  Rules: wrapper.context_strategy.rules.map(describeRule).join("\n"),
  Notes: wrapper.memory.map(({ text }) => text).join("\n"),
  ...filesOf(wrapper.memory_files),
});

const ended = (text: string): string => (text === "" ? "" : `${text}\n`);

function linesOf(before: string, after: string): Html[] {
  const changes = diffLines(ended(before), ended(after));
  return changes.flatMap(({ value, added, removed }, at) => {
    const lines = value.slice(0, -1).split("\n");
    if (added) return lines.map((text) => <ins class="good">+ {text}</ins>);
    if (removed) return lines.map((text) => <del class="bad">− {text}</del>);
    const head = at > 0 ? lines.splice(0, CONTEXT_LINES) : [];
    const tail = at < changes.length - 1 ? lines.splice(-CONTEXT_LINES) : [];
    return [...head, ...(lines.length > 0 ? ["…"] : []), ...tail].map((text) => (
      <span class="faint">{`  ${text}`}</span>
    ));
  });
}

export const TextDiff = ({ title, before, after }: { title: string; before: string; after: string }): Html => (
  <>
    <h3>{title}</h3>
    <pre class="diff">{linesOf(before, after)}</pre>
  </>
);

export function WrapperDiff({ before, after }: { before: Wrapper; after: Wrapper }): Html {
  const [old, next] = [partsOf(before), partsOf(after)];
  const changed = Object.keys({ ...old, ...next }).filter((part) => old[part] !== next[part]);
  return (
    <>
      {changed.map((part) => (
        <TextDiff title={part} before={old[part] ?? ""} after={next[part] ?? ""} />
      ))}
    </>
  );
}
