import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import type { Wrapper } from "../loop/contracts/wrapper.ts";
import { createContext } from "../loop/families/context.ts";
import { section } from "../loop/families/prompt.ts";
import type { Projection } from "./contracts/letta.ts";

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
