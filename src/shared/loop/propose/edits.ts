// A search's edits: which cases each is likely to bear on, and what they come to together.
import { isRefusal } from "../../core/refusal.ts";
import { clip } from "../../core/wording.ts";
import type { Command, Draft } from "../contracts/command.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { leavesOf, textOf } from "../evaluators/json.ts";
import { describeRule } from "../families/prompt.ts";
import { applyCommands } from "./commands.ts";
import { keyWords, wordingOf } from "./likeness.ts";
import type { Edit } from "./questions.ts";

const MOST_RELATED = 12;
/** Of the best match. */
const LEAST_MATCH = 0.4;
const REASON_CHARACTERS = 3_900;

/** An edit that builds on one which is gone no longer applies, and is left out. */
export function withEdits(baseline: Wrapper, edits: Draft[]): { wrapper: Wrapper; commands: Command[] } {
  let wrapper = baseline;
  const commands: Command[] = [];
  for (const edit of edits) {
    try {
      wrapper = applyCommands(wrapper, edit.commands).wrapper;
      commands.push(...edit.commands);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return { wrapper, commands };
}

/** One proposal, in which a note that the search added and then reworded stands once. */
export function bundled(baseline: Wrapper, edits: Draft[]): Draft | null {
  const { wrapper, commands: all } = withEdits(baseline, edits);
  const old = new Set(baseline.memory.map(({ id }) => id));
  const added = wrapper.memory.filter(({ id }) => !old.has(id));
  const commands: Command[] = [
    ...all.filter((command) => command.type !== "memory_note" || old.has(command.id ?? "")),
    ...added.map(({ text }): Command => ({ type: "memory_note", text })),
  ];
  const reason = clip([...new Set(edits.map((edit) => edit.reason))].join(" "), REASON_CHARACTERS);
  return commands.length > 0 ? { reason, commands } : null;
}

const textIn = (command: Command): string =>
  command.type === "context_rule_patch" ? describeRule(command.rule) : (wordingOf(command) ?? "");

export interface Relating {
  /** Takes the cases one at a time, so that they need not all be in memory. */
  read(labelled: { id: string; input: unknown; expected: unknown }): void;
  edits(): Edit[];
}

/** Matches drafts to cases by the words that they share, each weighed by how few cases have it. */
export function relating(drafts: Draft[]): Relating {
  const words = drafts.map(({ commands }) => keyWords(commands.map(textIn).join(" ")));
  const holders = new Map(words.flat().map((word) => [word, [] as string[]]));
  let cases = 0;

  function relatedTo(own: string[]): string[] {
    const matches = new Map<string, number>();
    for (const ids of own.map((word) => holders.get(word) ?? [])) {
      for (const id of ids) matches.set(id, (matches.get(id) ?? 0) + Math.log((cases + 1) / ids.length));
    }
    const ranked = [...matches].sort(([, a], [, b]) => b - a).slice(0, MOST_RELATED);
    return ranked.flatMap(([id, match]) => (match >= LEAST_MATCH * (ranked[0]?.[1] ?? 0) ? id : []));
  }

  return {
    read({ id, input, expected }) {
      cases++;
      const text = leavesOf([input, expected]).map(({ value }) => textOf(value));
      for (const word of keyWords(text.join(" "))) holders.get(word)?.push(id);
    },
    edits: () => drafts.map((draft, at) => ({ ...draft, related: relatedTo(words[at] ?? []) })),
  };
}
