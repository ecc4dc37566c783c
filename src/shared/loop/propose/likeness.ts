import type { Command } from "../contracts/command.ts";
import { describeRule } from "../families/prompt.ts";

const SAME_IDEA = 0.7;

const FILLER = new Set(
  `a an the this that these those it its is are be been you your we i to of in on at for with as by from and or so
  please always must should shall will make sure ensure remember note use using do does every each all any when if
  whenever then there has have`.split(/\s+/),
);
const NEGATIONS = new Set(["not", "no", "never", "dont", "doesnt", "cannot", "cant", "without", "avoid"]);
const ORDERING = new Set(["before", "after", "than", "over", "instead", "not"].map(stem));

/** Instructions are mostly reworded in these few words. Each stands for the first of its line. */
const SYNONYMS = new Map(
  [
    "answer reply replies respond response output return give provide write written say print",
    "only just solely merely",
    "short brief briefly concise concisely terse",
    "include add contain mention",
    "one single",
  ].flatMap((line) => line.split(" ").map((word, _, [first = word]): [string, string] => [stem(word), stem(first)])),
);

function stem(word: string): string {
  return word.length > 4 ? word.replace(/(?:ing|ed|ly|es|s|e)$/, "") : word.replace(/(?<=...)[se]$/, "");
}

export function keyWords(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  const words = plain.replace(/\b(upper|lower)case/g, "$1 case").match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = words.filter((word) => !FILLER.has(word));
  return [...new Set(kept.map((word) => (NEGATIONS.has(word) ? "not" : (SYNONYMS.get(stem(word)) ?? stem(word)))))];
}

/** The same sentence with another value in it, or with two exchanged: "upper" for "lower", "month before day". */
function contrasts(first: string[], second: string[], shared: Set<string>): boolean {
  const frame = (words: string[]): string => String(words.filter((word) => shared.has(word)));
  if (shared.size < first.length && shared.size < second.length) return frame(first) === frame(second);
  const ahead = (words: string[]): string[] => words.slice(0, words.findIndex((word) => ORDERING.has(word)) + 1);
  const [early, otherEarly] = [ahead(first), ahead(second)];
  return (
    early.some((word) => shared.has(word) && !otherEarly.includes(word)) &&
    otherEarly.some((word) => shared.has(word) && !early.includes(word))
  );
}

/** Judged by shared words. In doubt it says no: that costs an experiment, and a wrong yes bars an idea for good. */
export function saysTheSame(one: string, other: string): boolean {
  const [first, second] = [keyWords(one), keyWords(other)];
  if (first.length === 0 || second.length === 0) return one.trim() === other.trim();
  const inSecond = new Set(second);
  const shared = new Set(first.filter((word) => inSecond.has(word)));
  const decisive = [...first, ...second].some((word) => !shared.has(word) && (word === "not" || /\d/.test(word)));
  if (decisive || contrasts(first, second, shared)) return false;
  return (2 * shared.size) / (first.length + second.length) >= SAME_IDEA;
}

/** What a command has the wrapper say, wherever it puts it. Null for a rule or a removal. */
export function wordingOf(command: Command): string | null {
  switch (command.type) {
    case "prompt_patch":
      return command.append ?? (command.replace?.replace(command.find ?? "", "").trim() || null);
    case "tool_description_patch":
      return command.description;
    case "memory_note":
      return command.text;
    case "context_rule_patch":
      return null;
  }
}

const exactly = (command: Command): string =>
  command.type === "context_rule_patch"
    ? `${command.op} ${describeRule(command.rule).toLowerCase()}`
    : JSON.stringify(command);

function sameEdit(one: Command, other: Command): boolean {
  const [first, second] = [wordingOf(one), wordingOf(other)];
  return first !== null && second !== null ? saysTheSame(first, second) : exactly(one) === exactly(other);
}

export const removesNote = (command: Command): boolean => command.type === "memory_note" && command.text === null;

/** The commands that bring the whole of an earlier proposal again. A part of a bundle is a new idea. */
export function repeating(commands: Command[], earlier: Command[]): Command[] {
  // Notes that were pruned to make room are no part of the idea.
  const idea = earlier.every(removesNote) ? earlier : earlier.filter((command) => !removesNote(command));
  if (idea.every((old) => commands.some((command) => sameEdit(command, old)))) {
    return commands.filter((command) => idea.some((old) => sameEdit(command, old)));
  }
  const [now, before] = [commands, idea].map((list) => list.map(wordingOf));
  if (!now || !before || now.includes(null) || before.includes(null) || now.length === before.length) return [];
  const overlaps = now.some((text) => before.some((other) => saysTheSame(text ?? "", other ?? "")));
  // The same sentences, divided among the commands in another way.
  return !overlaps && saysTheSame(now.join(" "), before.join(" ")) ? commands : [];
}
