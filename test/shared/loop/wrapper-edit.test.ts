import { expect, test } from "vitest";
import { Wrapper } from "../../../src/shared/loop/contracts/wrapper.ts";
import { applyCommands } from "../../../src/shared/loop/propose/commands.ts";
import { notesAsText, rulesAsText, toDraft, WrapperEdit } from "../../../src/shared/loop/propose/wrapper-edit.ts";

const wrapper = Wrapper.parse({
  system_message: "Read the receipt.\nBe brief.",
  toolset: [{ name: "look", description: "Looks." }],
  context_strategy: { rules: [{ kind: "label", value: "due: now", scope: "shop (north)" }] },
  memory: [{ id: "a", text: "Two\nlines" }],
});
const versions = { system_message: 1, prompt_template: 1, toolset: 1, context_strategy: 1 };
const draftOf = (edit: object) =>
  toDraft({ id: "rev_1", wrapper, versions }, WrapperEdit.parse({ reason: "A test", revision_id: "rev_1", ...edit }));
const edited = (edit: object) => applyCommands(wrapper, draftOf(edit).commands).wrapper;

test.each(["Read the receipt.\nBe exact.", "Costs $& more.", ""])("the system message becomes %j", (system_message) => {
  expect(edited({ system_message })).toEqual({ ...wrapper, system_message });
});

test("a line added at the end, with a browser's line ends, is an append", () => {
  expect(draftOf({ system_message: "Read the receipt.\r\nBe brief.\r\nBe kind." }).commands).toEqual([
    { type: "prompt_patch", target: "system_message", append: "Be kind." },
  ]);
});

test("a tool's description, the rules and the notes become what was typed", () => {
  const tools = [{ name: "look", description: "Looks twice." }];
  expect(edited({ tools, rules: "\n date_order (corner shop): DMY\n", notes: "Two lines\nA new one" })).toMatchObject({
    toolset: tools,
    context_strategy: { rules: [{ kind: "date_order", scope: "corner shop", value: "DMY" }] },
    memory: [{ id: "a", text: "Two\nlines" }, { text: "A new one" }],
  });
});

test("a wrapper that is sent back as it was shown is no edit", () => {
  const { system_message, toolset: tools } = wrapper;
  const shown = { system_message, tools, rules: rulesAsText(wrapper), notes: notesAsText(wrapper) };
  expect(() => draftOf(shown)).toThrow(/Nothing in the wrapper was changed/);
});

test.each([
  [{ rules: "day first please" }, /"day first please" is not a rule/],
  [{ notes: "n".repeat(2_001) }, /too large/],
  [{ notes: "", revision_id: "rev_0" }, /rev_1 has become active/],
])("a bad edit is refused with its cause: %#", (edit, cause) => {
  expect(() => draftOf(edit)).toThrow(cause);
});
