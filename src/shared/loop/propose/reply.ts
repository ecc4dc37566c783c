import { z } from "zod";
import { Command } from "../contracts/command.ts";
import type { JsonSchema } from "../contracts/model.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { parseJsonReply } from "../evaluators/json.ts";

/** What the model offers, before any of it is believed. */
export interface Idea {
  diagnosis: string;
  quotes: string[];
  commands: unknown[];
  /** All that were offered with these, which the diagnosis may quote. */
  siblings?: unknown[];
}

const object = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const text: JsonSchema = { type: "string" };
const oneOf = (...values: string[]): JsonSchema => ({ type: "string", enum: values });
const listOf = (items: JsonSchema): JsonSchema => ({ type: "array", items });

/** Every field is required and nothing is bounded, which is the part of JSON Schema that every provider enforces. */
export function replySchema({ toolset, memory }: Wrapper): JsonSchema {
  const patch = { type: oneOf("prompt_patch"), target: oneOf("system_message", "prompt_template") };
  const note = { type: oneOf("memory_note") };
  const rule = [object({ kind: text, value: text }), object({ kind: text, value: text, scope: text })];
  const tool = oneOf(...toolset.map(({ name }) => name));
  const commands = [
    object({ ...note, text }),
    object({ ...patch, append: text }),
    object({ ...patch, find: text, replace: text }),
    object({ type: oneOf("context_rule_patch"), op: oneOf("add", "remove"), rule: { anyOf: rule } }),
    ...(memory.length > 0 ? [object({ ...note, id: text, text: { anyOf: [text, { type: "null" }] } })] : []),
    ...(toolset.length > 0 ? [object({ type: oneOf("tool_description_patch"), tool, description: text })] : []),
  ];
  const proposal = object({ diagnosis: text, quotes: listOf(text), commands: listOf({ anyOf: commands }) });
  return object({ proposals: listOf(proposal) });
}

const Words = z.string().optional().catch(undefined);
const Quotes = z
  .union([z.string(), z.array(z.union([z.string(), z.object({ quote: z.string() }).transform(({ quote }) => quote)]))])
  .transform((quotes) => [quotes].flat())
  .catch([]);
const Offered = z.object({
  diagnosis: z.union([Words.unwrap(), z.looseObject({ quotes: Quotes })]).catch(undefined),
  reason: Words,
  quotes: Quotes,
  commands: z.array(z.unknown()).optional(),
  proposals: z.array(z.unknown()).optional(),
});
const Typed = z.object({ type: z.string() });

function ideasOf(value: unknown, outer: Omit<Idea, "commands">, nested: boolean): Idea[] {
  const items: unknown[] = [value].flat();
  if (items.some((item) => Typed.safeParse(item).success)) return [{ ...outer, commands: items }];
  return items.flatMap((item) => {
    const { diagnosis, reason, quotes = [], commands, proposals } = Offered.safeParse(item).data ?? {};
    const parts = typeof diagnosis === "object" ? diagnosis : { diagnosis, quotes: [] };
    const words = [...Object.values(parts), reason].filter((part) => typeof part === "string").join(" ");
    const own = { diagnosis: words || outer.diagnosis, quotes: [...outer.quotes, ...parts.quotes, ...quotes] };
    if (commands) return [{ ...own, commands }];
    return proposals && !nested ? ideasOf(proposals, own, true) : [];
  });
}

/** Takes `{proposals}`, one proposal, a list of them or bare commands. Null when the reply holds no JSON at all. */
export function parseReply(reply: string): Idea[] | null {
  const value = parseJsonReply(reply);
  return value === undefined ? null : ideasOf(value, { diagnosis: "", quotes: [] }, false);
}

/** Every command's fields, but for those that only an inverse or an import sets. */
const FIELDS = new Set(Command.options.flatMap(({ shape }) => Object.keys(shape))).difference(
  new Set(["counts", "at"]),
);

/** Forgives a null for an absent field and a remark beside the fields. A model never sets a note's counts. */
export function parseCommand(given: unknown): z.ZodSafeParseResult<Command> {
  const fields = Object.entries(z.record(z.string(), z.unknown()).safeParse(given).data ?? {});
  const meant = fields.filter(([key, value]) => FIELDS.has(key) && (value !== null || key === "text"));
  return Command.safeParse(Object.fromEntries(meant));
}
