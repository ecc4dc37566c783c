import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "../../../src/shared/core/refusal.ts";
import type { Command } from "../../../src/shared/loop/contracts/command.ts";
import { Wrapper } from "../../../src/shared/loop/contracts/wrapper.ts";
import { applyCommands } from "../../../src/shared/loop/propose/commands.ts";

const wrapper = Wrapper.parse({
  system_message: "ab ba abb",
  toolset: [{ name: "look", description: "Looks." }],
  context_strategy: { rules: ["a", "b"].map((value) => ({ kind: "label", value })) },
  memory: ["a", "b"].map((id) => ({ id, text: `note ${id}` })),
});

const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "$&"), minLength: 1, maxLength: 4 });
const name = fc.constantFrom("a", "b", "c");
const command: fc.Arbitrary<Command> = fc.oneof(
  text.map((append) => ({ type: "prompt_patch", target: "system_message", append })),
  fc
    .tuple(fc.oneof(text, fc.constant(wrapper.system_message)), fc.oneof(text, fc.constant("")))
    .map(([find, replace]) => ({ type: "prompt_patch", target: "system_message", find, replace })),
  text.map((description) => ({ type: "tool_description_patch", tool: "look", description })),
  fc
    .tuple(fc.option(name, { nil: undefined }), fc.option(text))
    .map(([id, text]) => ({ type: "memory_note", id, text })),
  fc
    .tuple(fc.constantFrom("add", "remove"), name)
    .map(([op, value]) => ({ type: "context_rule_patch", op, rule: { kind: "label", value } })),
);

test("the inverse of any commands gives back the very same wrapper", async () => {
  await fc.assert(
    fc.property(fc.array(command, { minLength: 1, maxLength: 4 }), (commands) => {
      let applied: ReturnType<typeof applyCommands>;
      try {
        applied = applyCommands(wrapper, commands);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return fc.pre(false);
      }
      expect(applyCommands(applied.wrapper, applied.inverse).wrapper).toEqual(wrapper);
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test.each<[Command, string]>([
  [{ type: "prompt_patch", target: "system_message", find: "zz", replace: "" }, "does not hold"],
  [{ type: "prompt_patch", target: "system_message", find: "ab", replace: "" }, "more than once"],
  [{ type: "prompt_patch", target: "prompt_template", find: "{{input}}", replace: "x" }, "must keep {{input}}"],
  [{ type: "tool_description_patch", tool: "pay", description: "Pays." }, "cannot add one"],
  [{ type: "memory_note", id: "z", text: null }, "no such note"],
  [{ type: "context_rule_patch", op: "add", rule: { kind: "label", value: "a" } }, "already has"],
])("a command that cannot apply names the cause: %#", (refused, cause) => {
  expect(() => applyCommands(wrapper, [refused])).toThrow(cause);
});
