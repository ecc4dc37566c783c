import { oneLine } from "../core/wording.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import type { MemoryFile, Wrapper } from "../loop/contracts/wrapper.ts";
import { createContext, section } from "../loop/index.ts";
import type { Difference } from "./contracts/fleet.ts";
import type { Projection } from "./contracts/letta.ts";

export const SYSTEM_MESSAGE = "system message";

/** Letta keeps a file as front matter and a body, which loses the space around each. */
const bodyOf = (text: string): string => text.replaceAll("\r\n", "\n").trim();
const labelOf = ({ description }: MemoryFile): string => oneLine(description);

function fileDifference(name: string, expected?: MemoryFile, found?: MemoryFile): Difference[] {
  // Letta requires a description, so a file that has none is given one on its way in.
  const relabelled = expected && found && labelOf(expected) !== "" && labelOf(expected) !== labelOf(found);
  const shown = (file?: MemoryFile): string | null =>
    file ? (relabelled ? `description: ${labelOf(file)}\n\n` : "") + bodyOf(file.text) : null;
  if (shown(expected) === shown(found)) return [];
  return [{ part: `system/${name}.md`, expected: shown(expected), found: shown(found) }];
}

export function differences(expected: Projection, found: Projection): Difference[] {
  const byName = ({ files }: Projection): Map<string, MemoryFile> => new Map(files.map((file) => [file.name, file]));
  const [ours, theirs] = [byName(expected), byName(found)];
  const system = { part: SYSTEM_MESSAGE, expected: bodyOf(expected.system), found: bodyOf(found.system) };
  return [
    ...(system.expected === system.found ? [] : [system]),
    ...[...new Set([...ours.keys(), ...theirs.keys()])].flatMap((name) =>
      fileDifference(name, ours.get(name), theirs.get(name)),
    ),
  ];
}

export const describeDifferences = (found: Difference[]): string =>
  found
    .map(({ part, expected, found }) => {
      if (found === null) return `${part} is missing`;
      return expected === null ? `${part} was added` : `${part} differs`;
    })
    .join(", ");

/** Notes go inside the persona, or else the first file, so that their number never changes the count of files. */
const NOTES_FILE = "persona";

/**
 * What Letta must hold for this wrapper. Context rules are left out, and travel with each task: so a wrapper that was
 * taken from an agent projects to exactly what that agent has.
 */
export function projectionOf(
  agent: Pick<AgentPackage, "memoryFiles">,
  wrapper: Wrapper,
  { writes_files }: { writes_files: boolean },
): Projection {
  const files = wrapper.memory_files ?? agent.memoryFiles ?? [];
  const notes = section(
    "Notes",
    createContext()
      .notes(wrapper)
      .map((note) => note.text),
  );
  const carrier = writes_files ? (files.find(({ name }) => name === NOTES_FILE) ?? files[0]) : undefined;
  return {
    system: wrapper.system_message + (carrier ? "" : notes),
    files: files.map((file) => (file === carrier ? { ...file, text: file.text + notes } : file)),
  };
}
