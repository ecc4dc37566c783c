import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import { Wrapper } from "../../../../src/shared/loop/contracts/wrapper.ts";
import { createContext } from "../../../../src/shared/loop/families/context.ts";
import { applyCommands } from "../../../../src/shared/loop/propose/commands.ts";
import { saysTheSame } from "../../../../src/shared/loop/propose/likeness.ts";
import { parseReply } from "../../../../src/shared/loop/propose/reply.ts";
import { vetIdea } from "../../../../src/shared/loop/propose/vet.ts";

const SYSTEM = `You sort the messages of a food bank by the team that should answer. Volunteers handle shifts and rotas.
Finance handles gifts, invoices and grants. Drivers handle pickups from shops and deliveries to homes.`;
const INPUT = "Could somebody collect six crates of pears on Friday?";
const note = (text: string | null, id?: string) => ({ type: "memory_note", text, ...(id && { id }) });
const append = (text: string) => ({ type: "prompt_patch", target: "system_message", append: text });

function vet(reply: unknown, { wrapper: given = {}, rejected = [] as unknown[][], helped = [] as number[] } = {}) {
  const toolset = [{ name: "find_team", description: "Finds a team." }];
  const wrapper = Wrapper.parse({ system_message: SYSTEM, toolset, ...given });
  const notes = wrapper.memory.map((old, index) => ({ ...old, helped: helped[index] ?? 0, hurt: 0, in_context: true }));
  const old = rejected.map((commands) => ({ id: "old", commands }) as Proposal);
  const ideas = parseReply(typeof reply === "string" ? reply : JSON.stringify(reply)) ?? [];
  const shown = { sources: [INPUT, "Sure! Drivers."], inputs: [INPUT] };
  const vetted = ideas.map((idea) => vetIdea(idea, { wrapper, notes, rejected: old, pending: [] }, shown));
  return {
    commands: vetted.flatMap(({ draft }) => draft?.commands ?? []),
    remarks: vetted.flatMap(({ remarks }) => remarks).join(" "),
  };
}

describe("a reply", () => {
  const commands = [note("Name the team alone.")];
  const proposal = { diagnosis: "It chats.", quotes: ["sure! drivers"], commands };

  test.each([
    ["the asked form", { proposals: [proposal] }],
    ["one proposal", { reason: "It chats.", commands }],
    ["a list of proposals", [proposal]],
    ["a bare list of commands", commands],
    [
      "one command with nulls and a remark",
      { ...commands[0], id: null, why: "brevity", counts: { helped: 9, hurt: 0 } },
    ],
    ["a diagnosis in parts", { diagnosis: { cause: "It chats.", quotes: ["six crates … on Friday"] }, commands }],
    ["a fence among prose", `Here [1] is my edit:\n\`\`\`json\n${JSON.stringify(proposal)}\n\`\`\`\nThanks {name}!`],
  ])("is read in %s", (_, reply) => expect(vet(reply)).toEqual({ commands, remarks: "" }));

  test("may use all four kinds of command", () => {
    const all = [
      ...commands,
      append("Pickups belong to the drivers."),
      { type: "tool_description_patch", tool: "find_team", description: "Gives the team for a topic." },
      { type: "context_rule_patch", op: "add", rule: { kind: "style", value: "plain" } },
    ];
    expect(vet(all).commands).toEqual(all);
  });

  test("that is cut off gives nothing", () => {
    expect(parseReply(JSON.stringify({ proposals: [proposal] }).slice(0, -3))).toBeNull();
  });

  test("of any JSON ends as commands that apply, or as none", async () => {
    const keys = fc.constantFrom("type", "target", "append", "find", "replace", "text", "id", "commands", "quotes");
    const values = fc.oneof(fc.jsonValue(), fc.constantFrom("memory_note", "prompt_patch", "system_message", "team"));
    const command = fc.oneof(fc.dictionary(keys, values), fc.string().map(note), fc.string().map(append));
    const reply = fc.oneof(
      fc.jsonValue(),
      fc.array(command),
      fc.record({ diagnosis: values, commands: fc.array(command) }),
    );
    const applies = fc.property(reply, (given) => {
      const kept = vet(given).commands;
      if (kept.length > 0) applyCommands(Wrapper.parse({ system_message: SYSTEM }), kept);
    });
    await fc.assert(applies, { seed: 4, numRuns: 300 });
  });
});

test.each([
  ["is not valid", [{ type: "set_model", model: "bigger" }]],
  ["does not hold the text to find", [{ type: "prompt_patch", target: "system_message", find: "cooks", replace: "x" }]],
  ["cannot add one", [{ type: "tool_description_patch", tool: "pay", description: "Pays." }]],
  ["rewrites the system_message", [{ type: "prompt_patch", target: "system_message", find: SYSTEM, replace: "Sort." }]],
  ["holds no words", [append("…")]],
  ["is a rewrite", [append("Think of what was asked. ".repeat(70))]],
  ["copies a case's input", [note(`For "${INPUT}" say drivers.`)]],
  ["already says it", [append("Shifts and rotas: volunteers handle those.")]],
  ["the traces do not hold", { quotes: ["ten sacks of rice"], commands: [note("Be exact.")] }],
  ["the traces do not hold", { reason: 'It said "I cannot help with that".', commands: [note("Be exact.")] }],
])('an edit is dropped, saying "%s"', (cause, reply) => {
  expect(vet(reply)).toEqual({ commands: [], remarks: expect.stringContaining(cause) });
});

test.each([
  ["Answer with the team's name only.", "Always reply with just the name of the team.", true],
  ["Write the label in lowercase.", "The label must be written in lower case, please.", true],
  ["Do not add an explanation.", "Never include explanations.", true],
  ["Give the name of the team in upper case.", "Give the name of the team in lower case.", false],
  ["In dates the day comes before the month.", "In dates the month comes before the day.", false],
  ["Include the tip in the total.", "Never include the tip in the total.", false],
  ["Round amounts to 2 decimal places.", "To 3 decimal places, round amounts.", false],
  ["Answer with the label.", "Answer with the label in lower case.", false],
])("%s / %s: the same idea is %s", (one, other, same) => {
  expect([saysTheSame(one, other), saysTheSame(other, one)]).toEqual([same, same]);
});

describe("a rejected idea", () => {
  const old = append("Answer with the team's name only.");
  const [reworded, fresh] = [note("Always reply with just the name of the team."), note("Pears are a pickup.")];

  test("is dropped in other words and another kind of command, and the rest is kept", () => {
    const vetted = vet([reworded, fresh], { rejected: [[old]] });
    expect(vetted).toEqual({ commands: [fresh], remarks: expect.stringContaining("rejected before") });
  });

  test("may be tried alone when it was rejected in a bundle", () => {
    expect(vet([reworded], { rejected: [[old, fresh]] }).commands).toEqual([reworded]);
  });
});

describe("notes", () => {
  const memory = [
    { id: "brief", text: "Answer with the team's name only." },
    { id: "gifts", text: "A legacy counts as a gift." },
    { id: "vans", text: "A broken van is for the drivers." },
  ];

  test("take in a near-duplicate instead of growing", () => {
    const text = "Always reply with just the exact name of the team.";
    expect(vet([note(text)], { wrapper: { memory } }).commands).toEqual([note(text, "brief")]);
  });

  test("lose the least useful when a new one passes the budget", () => {
    const wrapper = { memory, context_strategy: { token_budget: 25 } };
    const added = note("Pears are a pickup.");
    expect(vet([added], { wrapper, helped: [5, 1, 3] }).commands).toEqual([added, note(null, "gifts")]);
  });

  test("reach the agent by usefulness, in their own order, and keep their counts through an edit and its inverse", () => {
    const counted = memory.map((old, index) => ({ ...old, counts: { helped: index, hurt: 0 } }));
    const wrapper = Wrapper.parse({ system_message: "", memory: counted, context_strategy: { token_budget: 16 } });
    expect(createContext().notes(wrapper)).toEqual(counted.slice(1));
    const { wrapper: edited, inverse } = applyCommands(wrapper, [
      { type: "memory_note", id: "gifts", text: null },
      { type: "memory_note", id: "vans", text: "Vans are for drivers." },
    ]);
    expect(applyCommands(edited, inverse).wrapper).toEqual(wrapper);
  });
});
