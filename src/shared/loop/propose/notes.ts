import { counted } from "../../core/wording.ts";
import type { Command, Draft } from "../contracts/command.ts";
import { type Proposal, ProposalStatus } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { CountedNote, MemoryNote, Wrapper } from "../contracts/wrapper.ts";
import { notesWithin, usefulness } from "../families/context.ts";
import { type Archive, recall, trainSigns } from "./history.ts";
import { removesNote, saysTheSame } from "./likeness.ts";

const PRUNED_AT_ONCE = 10;

type NoteCommand = Extract<Command, { type: "memory_note" }>;

const noteCommands = (commands: Command[]): NoteCommand[] =>
  commands.filter((command) => command.type === "memory_note");
const removal = ({ id }: { id: string }): Command => ({ type: "memory_note", id, text: null });

/** The proposals that put a note in, back through its rewordings. By text, since ids are used again. */
function authorsOf(note: MemoryNote, newestFirst: Proposal[]): Proposal[] {
  let text: string | null = note.text;
  return newestFirst.filter(({ status, commands, inverse }) => {
    if (text === null || status !== "active") return false;
    if (!noteCommands(commands).some((command) => command.text === text)) return false;
    text = noteCommands(inverse).find(({ id }) => id === note.id)?.text ?? null;
    return true;
  });
}

const takesOut = ({ commands, inverse }: Proposal, { id, text }: MemoryNote): boolean =>
  noteCommands(commands).some((command) => command.id === id && command.text === null) &&
  noteCommands(inverse).some((command) => command.text === text);

/**
 * A note helped the train cases that were won when it went in or lost when it was taken out, and hurt the reverse. A
 * bundle's cases count for each of its notes, until an experiment that only removes notes has the last word on them.
 */
export async function countNotes(
  runtime: Archive & Pick<Runtime, "context">,
  wrapper: Wrapper,
): Promise<CountedNote[]> {
  if (wrapper.memory.length === 0) return [];
  const others = ProposalStatus.exclude(["active"]).options;
  const proposals = (await Promise.all([recall(runtime, ["active"]), recall(runtime, others)])).flat();
  const shown = new Set(runtime.context.notes(wrapper).map((note) => note.id));
  const read = new Map<string, Map<string, number>>();
  const notes: CountedNote[] = [];
  for (const note of wrapper.memory) {
    const authors = authorsOf(note, proposals).reverse();
    const removers = proposals.filter((proposal) => takesOut(proposal, note)).reverse();
    const isolated = removers.filter(({ commands }) => commands.every(removesNote));
    const effects = new Map<string, number>();
    for (const proposal of [...authors, ...removers, ...isolated]) {
      const signs = read.get(proposal.id) ?? (await trainSigns(runtime, proposal));
      read.set(proposal.id, signs);
      for (const [identity, sign] of signs) {
        if (sign !== 0 || isolated.includes(proposal)) effects.set(identity, authors.includes(proposal) ? sign : -sign);
      }
    }
    const cases = (sign: number): number => [...effects.values()].filter((effect) => effect === sign).length;
    const { id, text, counts = { helped: 0, hurt: 0 } } = note;
    notes.push({
      id,
      text,
      helped: counts.helped + cases(1),
      hurt: counts.hurt + cases(-1),
      in_context: shown.has(id),
    });
  }
  return notes;
}

/** A new note that says what another says becomes that note's new wording, so it keeps its place and its counts. */
export function merged(command: Command, memory: MemoryNote[]): Command {
  if (command.type !== "memory_note" || memory.some((note) => note.id === command.id)) return command;
  const { type, text } = command;
  const twin = text !== null && memory.find((note) => saysTheSame(note.text, text));
  return twin ? { type, id: twin.id, text } : command;
}

/** Removals of the least useful notes, until the edited wrapper's memory fits its budget. */
export function makeRoom({ memory, context_strategy }: Wrapper, before: CountedNote[]): Command[] {
  const worths = new Map(before.map((note) => [note.text, usefulness(note)]));
  // A note that the edit itself wrote has no counts yet, and is the point of the experiment.
  const worth = (note: MemoryNote): number => worths.get(note.text) ?? Number.MAX_SAFE_INTEGER;
  const kept = new Set(notesWithin(memory, context_strategy.token_budget, worth));
  return memory.filter((note) => !kept.has(note)).map(removal);
}

export function pruning(notes: CountedNote[]): Draft | null {
  const harmful = notes.filter((note) => note.in_context && usefulness(note) < 0).slice(0, PRUNED_AT_ONCE);
  const reasons = harmful.map(
    ({ id, helped, hurt }) => `The note ${id} hurt ${counted(hurt, "train case")} and helped ${helped}.`,
  );
  return harmful.length > 0 ? { reason: reasons.join(" "), commands: harmful.map(removal) } : null;
}
