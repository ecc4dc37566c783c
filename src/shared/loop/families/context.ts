import type { Context } from "../contracts/runtime.ts";
import { estimateTokens } from "../contracts/tokens.ts";
import type { NoteCounts } from "../contracts/wrapper.ts";

export const usefulness = (counts?: NoteCounts): number => (counts ? counts.helped - counts.hurt : 0);

/** The most useful notes that fit the budget, in their own order. Of two as useful, the earlier has the room. */
export function notesWithin<Note extends { text: string }>(
  notes: Note[],
  budget: number,
  worth: (note: Note) => number,
): Note[] {
  const kept = new Set<Note>();
  let room = budget;
  for (const note of notes.toSorted((a, b) => worth(b) - worth(a))) {
    if (estimateTokens(note.text) > room) continue;
    room -= estimateTokens(note.text);
    kept.add(note);
  }
  return notes.filter((note) => kept.has(note));
}

/** It goes by the counts that the wrapper holds, so that a revision gives the same prompt on every day. */
export const createContext = (): Context => ({
  notes: ({ memory, context_strategy }) =>
    notesWithin(memory, context_strategy.token_budget, (note) => usefulness(note.counts)),
});
