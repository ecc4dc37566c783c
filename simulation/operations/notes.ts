// The questions that overlapping downloads and second copies raise in the first entity's books.
import type { Note, Outcome } from "../auditor/record.ts";
import { ask, type Stage } from "./stage.ts";

/** Every download is of one account, and no two purchases are one. */
const TRUE_ANSWERS: Record<string, string> = {
  same_account: "choose",
  possible_repeat: "dismiss",
  conflicting_reference: "dismiss",
};
const AT_A_SITTING = 10;

function answer(stage: Stage, { id, kind }: Note): Promise<Outcome> {
  return ask(
    stage,
    stage.journal.resolutions,
    () => stage.client.send("POST", `/v1/review-notes/${id}/resolve`, { action: TRUE_ANSWERS[kind] }),
    () => ({ note_id: id }),
  );
}

/** The oldest few. */
export async function answerNotes(stage: Stage): Promise<Outcome | null> {
  const notes = await stage.client.peek<Note>("/v1/review-notes");
  let outcome: Outcome | null = null;
  for (const note of notes.filter(({ kind }) => kind in TRUE_ANSWERS).slice(0, AT_A_SITTING)) {
    outcome = await answer(stage, note);
  }
  return outcome;
}

/** For when no fault is being caused. An answer joins two accounts, and so may put a question about a third. */
export async function joinAccounts(stage: Stage): Promise<void> {
  for (let isJoined = true; isJoined; ) {
    isJoined = false;
    for (const note of await stage.client.list<Note>("/v1/review-notes")) {
      if (note.kind === "same_account" && (await answer(stage, note)) === "acknowledged") isJoined = true;
    }
  }
}
