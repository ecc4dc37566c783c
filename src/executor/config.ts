import { realpathSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { z } from "zod";

const READING_TOOLS = ["Read", "Glob", "Grep"] as const;
/** Only tools whose every path can be checked. A shell or a web tool could not be kept inside a directory. */
const FILE_TOOLS = [...READING_TOOLS, "Write", "Edit"] as const;

const Address = z.url({ protocol: /^https?$/, error: "expected an address that begins with http:// or https://" });

const Folder = z
  .string()
  .refine((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory(), {
    error: ({ input }) => `${input} is not a folder`,
  })
  .transform((path) => realpathSync.native(path));

const list = <Item>(separator: string, item: z.ZodType<Item, string>): z.ZodType<Item[], string> =>
  z
    .string()
    .transform((text) => text.split(separator).flatMap((part) => part.trim() || []))
    .pipe(z.array(item));

const whole = (least: number, most: number): z.ZodType<number> => {
  const error = `expected a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int({ error }).min(least, { error }).max(most, { error });
};

const upTo = (most: number, unit: string): z.ZodType<number> => {
  const error = `expected a number of ${unit}, above 0 and at most ${most}`;
  return z.coerce.number({ error }).positive({ error }).max(most, { error });
};

export const MAX_RUN_SECONDS = 3_600;

const Variables = z
  .object({
    MAZDA_SDK_PATH: z.string().optional(),
    MAZDA_SDK_DIRS: list(delimiter, Folder).default([]),
    MAZDA_SDK_TOOLS: list(",", z.enum(FILE_TOOLS, `expected some of ${FILE_TOOLS.join(", ")}`)).default([
      ...READING_TOOLS,
    ]),
    MAZDA_SDK_MODELS: list(",", z.string()).default([]),
    // Below the five minutes after which Letta gives up the tool call that waits for the run.
    MAZDA_SDK_TIMEOUT: upTo(MAX_RUN_SECONDS, "seconds").default(240),
    MAZDA_SDK_MAX_COST: upTo(100, "dollars").default(1),
    MAZDA_SDK_DAILY_CAP: upTo(1_000_000, "dollars").default(20),
    MAZDA_SDK_MAX_TURNS: whole(1, 200).default(20),
    MAZDA_SDK_CONCURRENCY: whole(1, 32).default(2),
    MAZDA_SDK_MAX_WAITING: whole(0, 32).default(16),
    MAZDA_SDK_MCP_URL: Address.optional(),
    MAZDA_SDK_MCP_TOKEN: z.string().optional(),
  })
  .refine((given) => !given.MAZDA_SDK_MCP_URL === !given.MAZDA_SDK_MCP_TOKEN, {
    path: ["MAZDA_SDK_MCP_URL"],
    error: "it and MAZDA_SDK_MCP_TOKEN are set together",
  });

export const SDK_DEFAULTS: Record<string, unknown> = Variables.parse({});

export interface Endpoint {
  url: string;
  secret: string;
}

export interface SdkSettings {
  /** The folder in which the SDK was installed, when that is not the project's. */
  path: string | null;
  /** With their links resolved. */
  directories: string[];
  tools: string[];
  /** The first is the default. With none, the SDK chooses. */
  models: string[];
  timeout_seconds: number;
  max_cost_microdollars: number;
  /** What plain calls may spend in a UTC day. */
  daily_cap_microdollars: number;
  max_turns: number;
  concurrency: number;
  max_waiting: number;
  api: Endpoint | { fault: string };
  verifiers: Endpoint | null;
}

/** Apart from the other settings, since `mazda serve` shares this one with the Workers and must start without it. */
export function faultOfApiAddress({ MAZDA_ANTHROPIC_URL: url }: Record<string, string>): string | null {
  const issue = url && Address.safeParse(url).error?.issues[0];
  return issue ? `MAZDA_ANTHROPIC_URL: ${issue.message}.` : null;
}

function apiOf(variables: Record<string, string>): SdkSettings["api"] {
  const { MAZDA_ANTHROPIC_URL: url, MAZDA_ANTHROPIC_KEY: secret } = variables;
  if (!url || !secret) return { fault: "Set MAZDA_ANTHROPIC_URL and MAZDA_ANTHROPIC_KEY for the executor." };
  const fault = faultOfApiAddress(variables);
  // The Workers take the address with its /v1, which the SDK adds by itself.
  return fault ? { fault } : { url: url.replace(/(\/v1)?\/?$/, ""), secret };
}

export function sdkSettings(variables: Record<string, string>): SdkSettings {
  const { data, error } = Variables.safeParse(variables);
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`).join(" "));
  const { MAZDA_SDK_MCP_URL: url, MAZDA_SDK_MCP_TOKEN: secret } = data;
  return {
    path: data.MAZDA_SDK_PATH ? resolve(data.MAZDA_SDK_PATH) : null,
    directories: data.MAZDA_SDK_DIRS,
    tools: data.MAZDA_SDK_TOOLS,
    models: data.MAZDA_SDK_MODELS,
    timeout_seconds: data.MAZDA_SDK_TIMEOUT,
    max_cost_microdollars: Math.max(1, Math.round(data.MAZDA_SDK_MAX_COST * 1e6)),
    daily_cap_microdollars: Math.max(1, Math.round(data.MAZDA_SDK_DAILY_CAP * 1e6)),
    max_turns: data.MAZDA_SDK_MAX_TURNS,
    concurrency: data.MAZDA_SDK_CONCURRENCY,
    max_waiting: data.MAZDA_SDK_MAX_WAITING,
    api: apiOf(variables),
    verifiers: url && secret ? { url, secret } : null,
  };
}
