import { z } from "zod";
import { MAX_MESSAGE_CHARACTERS } from "./contracts/mailbox.ts";

/** What our own code looked up for a question. Like a tool's result, it is a source that a figure may come from. */
export const Lookup = z.object({ name: z.string(), input: z.unknown(), result: z.unknown() });
export type Lookup = z.infer<typeof Lookup>;

/** One question, with all that is known when it is asked. A case or a run by hand may give the text alone. */
export const Question = z.preprocess(
  (input) => (typeof input === "string" ? { text: input } : input),
  z.object({
    text: z.string().min(1).max(MAX_MESSAGE_CHARACTERS),
    from: z.string().default("operator"),
    /** The books that were selected, which a tool reads unless it is told of others. */
    entity: z.string().nullable().default(null),
    thread: z.array(z.object({ from: z.string(), text: z.string() })).default([]),
    /** The standing rules, the entities, retrieved passages, the latest actions, and the snapshots. */
    context: z.array(Lookup).default([]),
    /** In a case: the tools' results in the run that was rated, since the books have moved on. */
    recorded: z.array(Lookup).default([]),
  }),
);
export type Question = z.infer<typeof Question>;

/** A run's subject when it answers a message. Only such a run may leave anything behind, such as a pending action. */
export const subjectOf = (message_id: string): string => `message:${message_id}`;

export const messageIdOf = (subject: string): string | null =>
  subject.startsWith("message:") ? subject.slice("message:".length) : null;
