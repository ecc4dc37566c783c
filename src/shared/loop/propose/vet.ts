import { isRefusal, Refusal } from "../../core/refusal.ts";
import { type Command, Draft } from "../contracts/command.ts";
import type { Proposal } from "../contracts/proposal.ts";
import type { CountedNote, Wrapper } from "../contracts/wrapper.ts";
import { addedSentences, quotationTest } from "../experiment/screen.ts";
import { applyCommands } from "./commands.ts";
import { removesNote, repeating, saysTheSame, wordingOf } from "./likeness.ts";
import { makeRoom, merged } from "./notes.ts";
import { type Idea, parseCommand } from "./reply.ts";

const MAX_ADDED_CHARACTERS = 1_500;
/** A prompt may always lose this many words, so that a short one can be mended at all. */
const FEW_WORDS = 12;
/** A shorter phrase in quotation marks is as often a term as a quotation, and a shorter input may be a general one. */
const PHRASE_WORDS = 4;
const REASON_CHARACTERS = 1_500;
const CITED_CHARACTERS = 80;

/** What a draft is held against. */
export interface Ground {
  wrapper: Wrapper;
  notes: CountedNote[];
  rejected: Pick<Proposal, "id" | "commands">[];
  /** Open proposals. */
  pending: Command[][];
}

/** A draft, or none, and what was dropped on the way. */
export interface Vetted {
  draft: Draft | null;
  remarks: string[];
}

const unfit = (why: string): Refusal => new Refusal(422, why);
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const cite = (text: string): string => JSON.stringify(text.slice(0, CITED_CHARACTERS));

/** A weak model copies the "…" of the examples. A replacement may well be only a mark. */
function saysNothing(command: Command): boolean {
  const wording = command.type === "prompt_patch" ? command.append : wordingOf(command);
  return typeof wording === "string" && wordsOf(wording).length === 0;
}

function checkQuotes({ diagnosis, quotes, commands, siblings = commands }: Idea, sources: string[]): void {
  const inRuns = quotationTest(sources);
  const inEdit = quotationTest([JSON.stringify(siblings)]);
  const inline = [...diagnosis.matchAll(/["“]([^"“”]*)["”]/g)].map(([, quote = ""]) => quote);
  const claimed = [...quotes, ...inline.filter((quote) => wordsOf(quote).length >= PHRASE_WORDS && !inEdit(quote))];
  const parts = claimed.flatMap((quote) => quote.split(/…|\.\.\./));
  const invented = parts.find((part) => wordsOf(part).length > 0 && !inRuns(part));
  if (invented !== undefined) throw unfit(`Its diagnosis quotes ${cite(invented)}, which the traces do not hold.`);
}

/** Null while enough of each prompt's words are left. */
export function rewrites(before: Wrapper, after: Wrapper): string | null {
  for (const part of ["system_message", "prompt_template"] as const) {
    const kept = new Set(wordsOf(after[part]));
    const old = [...new Set(wordsOf(before[part]))];
    const lost = old.filter((word) => !kept.has(word)).length;
    if (lost > Math.max(FEW_WORDS, old.length / 3)) return `It rewrites the ${part} instead of editing it.`;
  }
  return null;
}

function checkSize(before: Wrapper, after: Wrapper, inputs: string[]): void {
  const rewrite = rewrites(before, after);
  if (rewrite) throw unfit(rewrite);
  const added = addedSentences(before, after).join(" ");
  if (added.length > MAX_ADDED_CHARACTERS) {
    throw unfit(`It is a rewrite: it adds ${added.length} characters, and an edit may add ${MAX_ADDED_CHARACTERS}.`);
  }
  const copied = quotationTest([added]);
  if (inputs.some((input) => wordsOf(input).length >= PHRASE_WORDS && copied(input))) {
    throw unfit("It copies a case's input, and would teach that case alone.");
  }
}

/** Keeps the commands that apply, one after another, with near-duplicates merged. */
export function applicable(wrapper: Wrapper, commands: Command[], remarks: string[] = []): Command[] {
  const kept: Command[] = [];
  let edited = wrapper;
  for (const given of commands) {
    const command = merged(given, edited.memory);
    try {
      const addition = command.type === "prompt_patch" ? command.append : undefined;
      const lines = [edited.system_message, edited.prompt_template].flatMap((text) => text.split(/(?<=[.!?])\s|\n/));
      const said = [...lines, ...edited.system_message.split("\n"), ...edited.memory.map((note) => note.text)];
      if (addition && said.some((text) => saysTheSame(text, addition))) throw unfit("The wrapper already says it.");
      edited = applyCommands(edited, [command], "It").wrapper;
      kept.push(command);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      remarks.push(`A ${command.type} was dropped. ${error.message}`);
    }
  }
  return kept;
}

function withoutRepeats(commands: Command[], { rejected, pending }: Ground, remarks: string[]): Command[] {
  let fresh = commands;
  for (const old of rejected) {
    const repeats = repeating(fresh, old.commands);
    if (repeats.length > 0) remarks.push(`An edit was dropped. It was rejected before, as ${old.id}.`);
    fresh = fresh.filter((command) => !repeats.includes(command));
  }
  const idea = fresh.every(removesNote) ? fresh : fresh.filter((command) => !removesNote(command));
  if (idea.length > 0 && pending.some((other) => repeating(idea, other).length === idea.length)) {
    throw unfit("The same edit is already proposed.");
  }
  return fresh;
}

function vetting(make: (remarks: string[]) => Draft | null): Vetted {
  const remarks: string[] = [];
  try {
    return { draft: make(remarks), remarks };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { draft: null, remarks: [...remarks, `A draft was dropped. ${error.message}`] };
  }
}

function finish({ reason, commands }: Draft, ground: Ground, remarks: string[]): Draft | null {
  const fresh = applicable(ground.wrapper, withoutRepeats(commands, ground, remarks), remarks);
  if (fresh.length === 0) return null;
  const pruned = makeRoom(applyCommands(ground.wrapper, fresh).wrapper, ground.notes);
  const room = pruned.length > 0 ? " The least useful notes go, to keep within the token budget." : "";
  const draft = Draft.safeParse({ reason: reason + room, commands: [...fresh, ...pruned] }).data;
  if (!draft) throw unfit("With the notes that must go to make room, it is larger than a proposal may be.");
  applyCommands(ground.wrapper, draft.commands);
  return draft;
}

/** A list of instructions, one a line, as opposed to a passage whose lines depend on each other. */
function instructionsIn(given: unknown): unknown[] {
  const command = parseCommand(given).data;
  const lines = (command?.type === "prompt_patch" && command.append?.split("\n").filter((line) => line.trim())) || [];
  const whole = (line: string): boolean => /^\S.*[^:,{[]$/.test(line.trimEnd()) && wordsOf(line).length > 2;
  return lines.length > 1 && lines.every(whole) ? lines.map((append) => ({ ...command, append })) : [given];
}

/** An idea for each instruction, so that a wrong one does not take the right ones with it. */
export const divided = (idea: Idea): Idea[] =>
  idea.commands.length === 0
    ? [idea]
    : idea.commands.flatMap(instructionsIn).map((one) => ({ ...idea, commands: [one], siblings: idea.commands }));

/** For a draft that code wrote. */
export const vetDraft = (draft: Draft, ground: Ground): Vetted => vetting((remarks) => finish(draft, ground, remarks));

/** For what a model wrote, having been shown `sources` about the cases with these `inputs`. */
export function vetIdea(idea: Idea, ground: Ground, shown: { sources: string[]; inputs: string[] }): Vetted {
  return vetting((remarks) => {
    if (idea.commands.length === 0) throw unfit("It has no commands.");
    checkQuotes(idea, shown.sources);
    const commands = idea.commands.map(parseCommand).flatMap(({ data, error }) => {
      const [issue] = error?.issues ?? [];
      if (issue) remarks.push(`A command was dropped. It is not valid (${[...issue.path, issue.message].join(": ")}).`);
      const empty = data !== undefined && saysNothing(data);
      if (empty) remarks.push(`A ${data.type} was dropped. It holds no words.`);
      return data && !empty ? [data] : [];
    });
    const quoted =
      idea.quotes.length > 0 ? ` Quoted from the traces: ${idea.quotes.slice(0, 5).map(cite).join(", ")}.` : "";
    const reason = (idea.diagnosis.trim().slice(0, REASON_CHARACTERS) || "The model gave no diagnosis.") + quoted;
    const draft = finish({ reason, commands }, ground, remarks);
    if (draft) checkSize(ground.wrapper, applyCommands(ground.wrapper, draft.commands).wrapper, shown.inputs);
    return draft;
  });
}
