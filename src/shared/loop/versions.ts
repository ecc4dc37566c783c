import type { PartVersions, Revision, Wrapper } from "./contracts/wrapper.ts";

export const FIRST_VERSIONS: PartVersions = { system_message: 1, prompt_template: 1, toolset: 1, context_strategy: 1 };

const contentOf = (wrapper: Wrapper, part: keyof PartVersions): string =>
  JSON.stringify(
    part === "context_strategy" ? [wrapper.context_strategy, wrapper.memory, wrapper.memory_files] : wrapper[part],
  );

/** A changed part takes a number that it has never had; after a rollback, the parent's plus one would name two texts. */
export function nextVersions(parent: Revision, wrapper: Wrapper, used: PartVersions[]): PartVersions {
  const next = (part: keyof PartVersions): number =>
    contentOf(parent.wrapper, part) === contentOf(wrapper, part)
      ? parent.versions[part]
      : Math.max(...used.map((versions) => versions[part])) + 1;
  return {
    system_message: next("system_message"),
    prompt_template: next("prompt_template"),
    toolset: next("toolset"),
    context_strategy: next("context_strategy"),
  };
}
