import type { ContextRule } from "../../core/context-rule.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Command } from "../contracts/command.ts";
import { Wrapper } from "../contracts/wrapper.ts";
import { describeRule } from "../families/prompt.ts";
import { slots, variablesOf } from "../template.ts";

type Of<Type extends Command["type"]> = Extract<Command, { type: Type }>;
type Applied = { wrapper: Wrapper; inverse: Command };

const cannot = (why: string): Refusal => new Refusal(422, why);
const occursOnce = (text: string, part: string): boolean => text.indexOf(part) === text.lastIndexOf(part);

/** The patch that turns `after` back into `before`, which differ from `start` up to their last `tail` characters. */
function undoPatch(target: Of<"prompt_patch">["target"], texts: string[], start: number, tail: number): Command {
  const [before = "", after = ""] = texts;
  if (after === "") return { type: "prompt_patch", target, append: before };
  // `find` must name one place, so it takes in more of the text around the change until it does.
  for (let margin = 0; ; margin = margin * 2 + 8) {
    const around = (text: string): string => text.slice(Math.max(0, start - margin), text.length - tail + margin);
    const find = around(after);
    if (find !== "" && occursOnce(after, find)) return { type: "prompt_patch", target, find, replace: around(before) };
  }
}

function patchPrompt(wrapper: Wrapper, { target, append, find, replace }: Of<"prompt_patch">): Applied {
  const before = wrapper[target];
  const start = find === undefined ? before.length : before.indexOf(find);
  if (start < 0) throw cannot(`the ${target} does not hold the text to find`);
  if (find !== undefined && !occursOnce(before, find)) {
    throw cannot(`the ${target} holds the text to find more than once; quote more of it`);
  }
  const tail = before.slice(start + (find?.length ?? 0));
  const after = before.slice(0, start) + (replace ?? `${before === "" ? "" : "\n"}${append}`) + tail;
  if (after === before) throw cannot("it changes nothing");
  return { wrapper: { ...wrapper, [target]: after }, inverse: undoPatch(target, [before, after], start, tail.length) };
}

function patchTool(wrapper: Wrapper, command: Of<"tool_description_patch">): Applied {
  const old = wrapper.toolset.find(({ name }) => name === command.tool);
  if (!old) throw cannot(`the toolset has no tool called ${command.tool}, and a command cannot add one`);
  const toolset = wrapper.toolset.map((tool) => (tool === old ? { ...old, description: command.description } : tool));
  return { wrapper: { ...wrapper, toolset }, inverse: { ...command, description: old.description } };
}

function unusedNoteId({ memory }: Wrapper): string {
  const taken = new Set(memory.map((note) => note.id));
  let number = memory.length + 1;
  while (taken.has(`note_${number}`)) number++;
  return `note_${number}`;
}

function setNote(wrapper: Wrapper, command: Of<"memory_note">): Applied {
  const { type, id = unusedNoteId(wrapper), text, counts, at } = command;
  const { memory } = wrapper;
  const index = memory.findIndex((note) => note.id === id);
  const old = memory[index];
  if (text === null) {
    if (!old) throw cannot("there is no such note to remove; give the id of one in the wrapper's memory");
    return { wrapper: { ...wrapper, memory: memory.toSpliced(index, 1) }, inverse: { type, ...old, at: index } };
  }
  if (memory.some((note) => note.text === text)) throw cannot("the memory already holds that note");
  if (old && counts) throw cannot("only a new note can bring counts");
  const changed = old
    ? memory.with(index, { ...old, text })
    : memory.toSpliced(at ?? memory.length, 0, { id, text, ...(counts && { counts }) });
  return { wrapper: { ...wrapper, memory: changed }, inverse: { type, id, text: old?.text ?? null } };
}

const sameRule = (a: ContextRule, b: ContextRule): boolean =>
  a.kind === b.kind && a.value === b.value && a.scope === b.scope;

function patchRules(wrapper: Wrapper, { type, op, rule, at }: Of<"context_rule_patch">): Applied {
  const { rules } = wrapper.context_strategy;
  const index = rules.findIndex((other) => sameRule(other, rule));
  if (op === "add" && index >= 0) throw cannot(`the wrapper already has the rule "${describeRule(rule)}"`);
  if (op === "remove" && index < 0) throw cannot(`the wrapper has no rule "${describeRule(rule)}"`);
  const changed = op === "add" ? rules.toSpliced(at ?? rules.length, 0, rule) : rules.toSpliced(index, 1);
  return {
    wrapper: { ...wrapper, context_strategy: { ...wrapper.context_strategy, rules: changed } },
    inverse: op === "add" ? { type, op: "remove", rule } : { type, op: "add", rule, at: index },
  };
}

function apply(wrapper: Wrapper, command: Command): Applied {
  switch (command.type) {
    case "prompt_patch":
      return patchPrompt(wrapper, command);
    case "tool_description_patch":
      return patchTool(wrapper, command);
    case "memory_note":
      return setNote(wrapper, command);
    case "context_rule_patch":
      return patchRules(wrapper, command);
  }
}

/** The cases and the callers supply just these. */
function keepVariables(baseline: Wrapper, edited: Wrapper): void {
  const [before, after] = [
    new Set(variablesOf(baseline.prompt_template)),
    new Set(variablesOf(edited.prompt_template)),
  ];
  const [dropped, added] = [[...before.difference(after)], [...after.difference(before)]];
  if (dropped.length > 0) throw cannot(`The prompt template must keep ${slots(dropped)}.`);
  if (added.length > 0) {
    throw cannot(
      `The prompt template cannot gain ${slots(added)}. A backslash before the braces makes them plain text.`,
    );
  }
}

/** The edited wrapper, and the commands that give the first one back. Refuses with 422 when one cannot apply. */
export function applyCommands(
  baseline: Wrapper,
  commands: Command[],
  subject?: string,
): { wrapper: Wrapper; inverse: Command[] } {
  let wrapper = baseline;
  const inverse: Command[] = [];
  for (const [index, command] of commands.entries()) {
    try {
      const applied = apply(wrapper, command);
      wrapper = applied.wrapper;
      inverse.unshift(applied.inverse);
    } catch (error) {
      throw error instanceof Refusal
        ? cannot(`${subject ?? `Command ${index + 1}`} cannot apply: ${error.message}.`)
        : error;
    }
  }
  const [issue] = Wrapper.safeParse(wrapper).error?.issues ?? [];
  if (issue) throw cannot(`The commands take ${issue.path.join(".")} past its limit: ${issue.message}.`);
  keepVariables(baseline, wrapper);
  if (JSON.stringify(wrapper) === JSON.stringify(baseline)) throw cannot("Together, the commands change nothing.");
  return { wrapper, inverse };
}

/** Equal for two wrappers that say the same things, in whatever order the rules and notes were added. */
export const wrapperFingerprint = (wrapper: Wrapper): string =>
  JSON.stringify([
    wrapper.system_message,
    wrapper.prompt_template,
    wrapper.toolset,
    wrapper.context_strategy.rules.map(describeRule).sort(),
    wrapper.memory.map((note) => note.text).sort(),
    ...(wrapper.memory_files ? [wrapper.memory_files] : []),
  ]);
