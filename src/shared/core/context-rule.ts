import { z } from "zod";

/**
 * One setting that an agent's own code reads. The loop stores and compares rules; only the agent's package gives a
 * `kind` its meaning. A `scope` narrows the rule, and the kind says to what.
 */
export const ContextRule = z
  .object({
    kind: z.string().min(1).max(60),
    value: z.string().min(1).max(500),
    scope: z.string().min(1).max(200).optional(),
  })
  .meta({ id: "ContextRule" });
export type ContextRule = z.infer<typeof ContextRule>;

/** The same for rules that differ only in letter case. Documents store it, so its form must not change. */
export const ruleKey = ({ kind, value, scope }: ContextRule): string =>
  JSON.stringify([kind, value, scope]).toLowerCase();
