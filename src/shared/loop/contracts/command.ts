import { z } from "zod";
import { ContextRule } from "../../core/context-rule.ts";
import { NoteCounts } from "./wrapper.ts";

const Text = z.string().min(1).max(20_000);

/** Where in its list a new rule or note goes; the end unless given. An inverse needs it to restore the order. */
const Position = z.int().min(0).optional();

/** An edit to a wrapper, as data that a person can read. None can name a model or add a tool. */
export const Command = z
  .discriminatedUnion("type", [
    z
      .strictObject({
        type: z.literal("prompt_patch"),
        target: z.enum(["system_message", "prompt_template"]),
        append: Text.optional(),
        find: Text.optional(),
        replace: z.string().max(20_000).optional(),
      })
      .refine(
        (patch) =>
          (patch.append === undefined) !== (patch.find === undefined) &&
          (patch.find === undefined) === (patch.replace === undefined),
        "give either append, or find with replace",
      ),
    z.strictObject({ type: z.literal("tool_description_patch"), tool: z.string(), description: z.string().max(4_000) }),
    /** Sets the note with this id; a null text removes it. */
    z.strictObject({
      type: z.literal("memory_note"),
      id: z.string().min(1).max(100).optional(),
      text: z.string().min(1).max(2_000).nullable(),
      counts: NoteCounts.optional(),
      at: Position,
    }),
    z.strictObject({
      type: z.literal("context_rule_patch"),
      op: z.enum(["add", "remove"]).default("add"),
      rule: ContextRule,
      at: Position,
    }),
  ])
  .meta({ id: "Command" });
export type Command = z.infer<typeof Command>;

/** A proposal keeps its commands and their inverse in one row of 2 MB. */
const MAX_DRAFT_CHARACTERS = 200_000;

export const Draft = z.object({
  reason: z.string().trim().min(1).max(4_000),
  commands: z
    .array(Command)
    .min(1)
    .max(100)
    .refine(
      (commands) => JSON.stringify(commands).length <= MAX_DRAFT_CHARACTERS,
      `are over ${MAX_DRAFT_CHARACTERS} characters together`,
    ),
});
export type Draft = z.infer<typeof Draft>;
