import { z } from "zod";
import type { ContextRule } from "../../core/context-rule.ts";
import { Refusal } from "../../core/refusal.ts";
import { oneLine } from "../../core/wording.ts";
import { type Command, Draft } from "../contracts/command.ts";
import type { Revision, Wrapper } from "../contracts/wrapper.ts";
import { describeRule } from "../families/prompt.ts";

/** A browser sends a text box's line ends as CRLF. */
const Text = z
  .string()
  .max(200_000)
  .transform((text) => text.replaceAll("\r\n", "\n"));

/** A wrapper's parts as a person would have them. A part that is left out stays as it is. */
export const WrapperEdit = z.strictObject({
  reason: Draft.shape.reason,
  revision_id: z.string().describe("The revision that was edited"),
  system_message: Text.optional(),
  prompt_template: Text.optional(),
  rules: Text.optional().describe("One a line, as `kind: value` or `kind (scope): value`"),
  notes: Text.optional().describe("One a line"),
  tools: z
    .array(z.strictObject({ name: z.string(), description: Text.optional() }))
    .max(100)
    .optional(),
});
export type WrapperEdit = z.infer<typeof WrapperEdit>;

const linesOf = (text: string): Set<string> => new Set(text.split("\n").map(oneLine).filter(Boolean));

export const rulesAsText = ({ context_strategy }: Wrapper): string =>
  context_strategy.rules.map(describeRule).map(oneLine).join("\n");
export const notesAsText = ({ memory }: Wrapper): string => memory.map(({ text }) => oneLine(text)).join("\n");

function toRule(line: string): ContextRule {
  const [, kind, scope, value] = /^([\w-]+)(?: \((.+?)\))?: ?(.+)$/s.exec(line) ?? [];
  if (!kind || !value)
    throw new Refusal(422, `"${line}" is not a rule. Write it as "kind: value" or "kind (scope): value".`);
  return { kind, value, ...(scope && { scope }) };
}

function patch(target: "system_message" | "prompt_template", before: string, after = before): Command[] {
  if (after.trim() === before.trim()) return [];
  if (after.startsWith(`${before}\n`) || before === "")
    return [{ type: "prompt_patch", target, append: after.slice(before.length).trim() }];
  return [{ type: "prompt_patch", target, find: before, replace: after }];
}

/** What was dropped from a list and what was added, each as a command. */
function listEdits<Item>(
  items: Item[],
  lineOf: (item: Item) => string,
  text: string | undefined,
  to: { remove(item: Item): Command; add(line: string): Command },
): Command[] {
  if (text === undefined) return [];
  const wanted = linesOf(text);
  const present = new Set(items.map((item) => oneLine(lineOf(item))));
  return [
    ...items.filter((item) => !wanted.has(oneLine(lineOf(item)))).map(to.remove),
    ...[...wanted].filter((line) => !present.has(line)).map(to.add),
  ];
}

/** The edit as commands, so that it is tested and gated like any other proposal. */
export function toDraft({ id, wrapper }: Revision, edit: WrapperEdit): Draft {
  if (edit.revision_id !== id) throw new Refusal(409, `${id} has become active since you began. Edit that one.`);
  const commands: Command[] = [
    ...patch("system_message", wrapper.system_message, edit.system_message),
    ...patch("prompt_template", wrapper.prompt_template, edit.prompt_template),
    ...(edit.tools ?? []).flatMap(({ name: tool, description }): Command[] =>
      description === undefined ||
      wrapper.toolset.some((each) => each.name === tool && each.description === description)
        ? []
        : [{ type: "tool_description_patch", tool, description }],
    ),
    ...listEdits(wrapper.context_strategy.rules, describeRule, edit.rules, {
      remove: (rule) => ({ type: "context_rule_patch", op: "remove", rule }),
      add: (line) => ({ type: "context_rule_patch", op: "add", rule: toRule(line) }),
    }),
    ...listEdits(wrapper.memory, (note) => note.text, edit.notes, {
      remove: (note) => ({ type: "memory_note", id: note.id, text: null }),
      add: (text) => ({ type: "memory_note", text }),
    }),
  ];
  if (commands.length === 0) throw new Refusal(422, "Nothing in the wrapper was changed.");
  const draft = Draft.safeParse({ reason: edit.reason, commands });
  if (!draft.success) throw new Refusal(422, `The edit is too large for one proposal. ${z.prettifyError(draft.error)}`);
  return draft.data;
}
