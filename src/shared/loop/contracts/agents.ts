import { z } from "zod";
import { Grade } from "../../core/verdict.ts";
import type { agents } from "../tables.ts";
import { Wrapper } from "./wrapper.ts";

const Provider = z.enum(["openai", "openai_responses", "anthropic", "google"]);
const ModelName = z.string().min(1).max(200);

/** Plain data that names an agent's choice for the families that have more than one. No proposal can change it. */
export const Profile = z
  .strictObject({
    llm: z.enum(["rules", "model", "letta", "process"]).describe("process: the owner's own program runs its tasks"),
    evaluation: z
      .enum(["exact", "json_fields", "finance", "model_judge", "figures", "reported"])
      .describe(
        'json_fields: the JSON may be fenced or among prose, 12.5 equals "12.50", extra keys are ignored, and lists go by position. ' +
          "model_judge: it sees the rubric, the task, the answer and any `expected`, never the wrapper; a grade that cannot be read is a tie. " +
          "With no labels, exact and json_fields give needs_review",
      ),
    provider: Provider.optional().describe(
      "The API that the model speaks; openai unless given. Behind a gateway, openai_responses lets an OpenAI model both think and call tools",
    ),
    model: ModelName.optional().describe("MAZDA_MODEL unless given"),
    temperature: z.number().min(0).max(2).optional().describe("For the agent's own turns, where its model takes one"),
    proposer_model: ModelName.optional().describe("The agent's own unless given"),
    proposer_provider: Provider.optional().describe("The agent's own unless given"),
    judge_model: ModelName.optional().describe("The agent's own unless given"),
    judge_provider: Provider.optional().describe("The agent's own unless given"),
    model_for: z.enum(["all", "held"]).optional().describe("held: the model reads only what the rules would hold"),
    pictures: z
      .boolean()
      .optional()
      .describe(
        "Whether a scan's picture goes with its text, up to 2 MB or else its first and last pages; the model needs vision",
      ),
    tools: z.boolean().optional().describe("False for a model that cannot call tools: it is then offered none"),
    plain: z
      .boolean()
      .optional()
      .describe("The input goes in {{input}} as text: no variables, no conversation, and no toolset is offered"),
    output_schema: z
      .record(z.string(), z.unknown())
      .optional()
      .describe(
        "A JSON Schema that answers must follow. A `pattern` in it is not checked for speed, so avoid nested repeats such as (a+)+",
      ),
    rubric: z.string().min(1).max(10_000).optional().describe("What the model judge grades by"),
    pass_score: Grade.optional().describe("The least score that passes: 1 for a reported run, or the judge's own word"),
  })
  .meta({ id: "Profile" });
export type Profile = z.infer<typeof Profile>;

export type ModelRole = "proposer" | "judge";

export const profileFor = (profile: Profile, role?: ModelRole): Profile =>
  role && profile[`${role}_model`]
    ? { ...profile, model: profile[`${role}_model`], provider: profile[`${role}_provider`] ?? profile.provider }
    : profile;

/** Who thought of an edit has no bearing on how it does. */
export const bearsOnEvidence = (field: string): boolean => !field.startsWith("proposer_");

/** What the cost gate allows. */
export const CostLimits = z.strictObject({
  growth: z.number().min(0).max(100).describe("The share by which tokens and money a case may grow"),
  token_allowance: z.int().min(0),
  microdollar_allowance: z.int().min(0),
  wrapper_tokens: z.int().min(1),
});
export type CostLimits = z.infer<typeof CostLimits>;

const TierModel = ModelName.nullish();

export const DEFAULT_MARGIN = 0.1;
export const DEFAULT_REFACTOR_CENTS = 500;

/** Each step of a search is kept in one D1 row with the others. */
export const MOST_SEARCH_CALLS = 5_000;
export const SearchCalls = z.int().min(10).max(MOST_SEARCH_CALLS);

export const AgentSettings = z
  .strictObject({
    daily_cap_cents: z.int().min(0).max(100_000_000),
    experiment_share: z.number().min(0).max(0.9).describe("The most of the cap that experiments may spend"),
    concurrency: z.int().min(1).max(32).describe("Model calls at once"),
    automation: z.boolean().describe("Off: no model is called and nothing is proposed until it is on again"),
    ask_about_payees: z.boolean().optional().describe("Off: Mazda sends no payee's name to her model; on unless given"),
    limits: CostLimits.partial(),
    repeats: z.boolean().optional().describe("Off: an experiment runs no case twice, even on a noisy model"),
    margin: z
      .union([z.literal(0), z.number().min(0.01).max(0.25)], "expected 0, or from 0.01 to 0.25")
      .optional()
      .describe(
        `The fall in mean score that a cheaper edit must rule out; ${DEFAULT_MARGIN} unless given. 0: it must be better`,
      ),
    search_calls: SearchCalls.nullish().describe(
      "The most model calls that one search may make; by its cases unless given",
    ),
    strong_model: TierModel.describe(
      "For a refactor's specifier, coder and architect; the agent's own model unless given",
    ),
    cheap_model: TierModel.describe("For a refactor's cleaner; the agent's own model unless given"),
    cheapest_model: TierModel.describe("For a refactor's hardener and QA; the agent's own model unless given"),
    refactor_budget_cents: z
      .int()
      .min(0)
      .max(100_000_000)
      .nullish()
      .describe(`The most that one refactor may spend; ${DEFAULT_REFACTOR_CENTS} unless given`),
  })
  .meta({ id: "AgentSettings" });
export type AgentSettings = z.infer<typeof AgentSettings>;

/** A Worker waits on at most six connections at once. */
export const DEFAULT_SETTINGS: AgentSettings = {
  daily_cap_cents: 2_000,
  experiment_share: 0.5,
  concurrency: 6,
  automation: true,
  limits: {},
};

export const AgentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "expected up to 64 letters, digits, dots, dashes or underscores");

export const Registration = z.strictObject({
  name: AgentName,
  profile: Profile,
  wrapper: Wrapper,
  settings: AgentSettings.partial().optional(),
});
export type Registration = z.infer<typeof Registration>;

type Clearable<Shape extends z.ZodRawShape> = { [Key in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Key]>> };

const clearable = <Shape extends z.ZodRawShape>(shape: Shape): Clearable<Shape> =>
  Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, z.nullish(field)])) as Clearable<Shape>;

/** What is left out stays as it is. A null clears an optional field of the profile, or a cost limit. */
export const AgentChange = z.strictObject({
  profile: z
    .strictObject({ ...clearable(Profile.shape), llm: Profile.shape.llm, evaluation: Profile.shape.evaluation })
    .partial()
    .optional(),
  settings: AgentSettings.extend({ limits: z.strictObject(clearable(CostLimits.shape)) })
    .partial()
    .optional(),
});
export type AgentChange = z.infer<typeof AgentChange>;

/** An agent that was registered, or a built-in one whose profile or settings were changed. */
export type AgentRecord = typeof agents.$inferSelect;

export interface Agents {
  get(name: string): Promise<AgentRecord | null>;
  names(): Promise<string[]>;
  /** False when the name is taken. */
  add(agent: AgentRecord): Promise<boolean>;
  put(agent: AgentRecord): Promise<void>;
  remove(name: string): Promise<void>;
}
