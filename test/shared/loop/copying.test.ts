import { expect, test } from "vitest";
import { financeEvaluation } from "../../../src/shared/documents/contracts/evaluation.ts";
import { Wrapper } from "../../../src/shared/loop/contracts/wrapper.ts";
import { privateFacts } from "../../../src/shared/loop/evaluators/private-facts.ts";
import { copying } from "../../../src/shared/loop/experiment/copying.ts";

const FOOTER = "Sent through the contact form on our public help site.";
const tickets = [
  [
    "Hi, Inés Okafor here (iokafor@example.org, (555) 010 4477). The blue kettle arrived with a cracked lid and no cable.",
    "defect",
  ],
  ["My Credit Card was charged twice. I would like to have a refund.", "billing"],
  ["Which credit card do you take? My name is Tom Brandt.", "billing"],
  ["Where is my parcel? The Head Office said it left on Monday.", "Head Office"],
  ["Google Chrome shows a blank page.", "site"],
  ["It crashes in Google Chrome.", "site"],
  ["No pictures in Google Chrome!", "site"],
  ["青いやかんが届きましたが蓋が割れていてケーブルもありません", "defect"],
  ["Can I come by?", "You are welcome at the Elm shop on any weekday before five."],
].map(([text, expected]) => [{ text: `${text} ${FOOTER}` }, expected]);

const baseline = Wrapper.parse({ system_message: "Sort it.", toolset: [{ name: "look", description: "Looks." }] });

function copied(edit: object, cases = tickets, evaluation = { privateFacts }, before = baseline) {
  const screen = copying(before, { ...before, ...edit }, evaluation);
  for (const [at, [input, expected]] of cases.entries()) {
    const id = "abcdefghi"[at];
    screen.read({ id, identity: id, split: "train", input, expected, slice: null, critical: false });
  }
  return screen.copied();
}
const note = (text: string) => ({ memory: [{ id: "note", text }] });

test.each([
  ["Mail from iokafor@example.org is a defect.", "a"],
  ["When ines okafor writes, say defect.", "a"],
  ["In\u200bés OKAFOR means defect.", "a"],
  ["Calls from 555.010.4477 are defects.", "a"],
  ["If a kettle arrived with a cracked lid, say defect.", "a"],
  ["Tom Brandt asks about billing.", "c"],
  ["「やかんが届きましたが蓋が割れていて」 is a defect.", "h"],
  ["Say that you are welcome at the Elm shop on any weekday.", "i"],
])("a copy is seen: %s", (text, id) => {
  expect(copied(note(text))).toEqual([id]);
});

test.each([
  "Anything about a Credit Card, or being charged twice, is billing.",
  "Goods that arrived cracked are a defect.",
  "Send lost parcels to Head Office.",
  "Trouble in Google Chrome is site.",
  `Pay no heed to the line: ${FOOTER}`,
  "If they say 'I would like to have a', read on.",
])("a general rule is none: %s", (text) => {
  expect(copied(note(text))).toEqual([]);
});

const COPY = "blue kettle arrived with a cracked lid";
test.each([
  { system_message: `Sort it. ${COPY}` },
  { prompt_template: `${COPY} {{input}}` },
  { toolset: [{ name: "look", description: COPY }] },
  { context_strategy: { token_budget: 100, rules: [{ kind: "hint", value: COPY }] } },
  { context_strategy: { token_budget: 100, rules: [{ kind: COPY, value: "defect" }] } },
  { memory: ["blue kettle arrived", "with a cracked lid"].map((text) => ({ id: text, text })) },
])("a copy is seen in any part of a wrapper: %j", (edit) => {
  expect(copied(edit)).toEqual(["a"]);
});

test("what the wrapper said already may be reworded", () => {
  const before = { ...baseline, system_message: "Tom Brandt is our treasurer." };
  expect(copied({ system_message: "Tom Brandt is our chair." }, tickets, { privateFacts }, before)).toEqual([]);
});

test("a rule may name a receipt's vendor and headings, and not its customer", () => {
  const receipts = [[{ text: "Heron Hardware\nBill to: Tom Brandt\nAmount Remitted 12.40" }, { total_cents: 1240 }]];
  const finance = financeEvaluation(null as never);
  expect(copied(note("Heron Hardware prints its total as Amount Remitted."), receipts, finance)).toEqual([]);
  expect(copied(note("Tom Brandt buys tools."), receipts, finance)).toEqual(["a"]);
});
