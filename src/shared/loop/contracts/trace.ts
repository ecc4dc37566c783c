import { z } from "zod";
import { OutageCode } from "../../core/outage.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import { Judgement, type Verdict } from "../../core/verdict.ts";
import { PartVersions } from "./wrapper.ts";

export const Usage = z.object({ input_tokens: z.int(), output_tokens: z.int(), cost_microdollars: z.int() });
export type Usage = z.infer<typeof Usage>;

export const PlainCall = z.object({
  name: z.string(),
  input: z.unknown(),
  decision: z.enum(["ran", "held", "refused"]),
  result: z.unknown(),
});

const callWithRun = <Inner extends z.ZodType>(inner: Inner): z.ZodType<ToolCallRecord> =>
  PlainCall.extend({
    run: z
      .object({ agent: z.string(), revision_id: z.string().nullable(), usage: Usage, tool_calls: z.array(inner) })
      .optional()
      .describe("The run that it started: a team member's, or an outside agent's. Its usage is part of its caller's"),
  }) as z.ZodType<ToolCallRecord>;

/** A leader's call holds a member's run, whose calls hold an outside agent's. */
export const ToolCallRecord = callWithRun(callWithRun(PlainCall));
export type ToolCallRecord = z.infer<typeof PlainCall> & { run?: InnerRun };

/** What a run has done so far. */
export interface Work {
  tool_calls: ToolCallRecord[];
  usage: Usage;
}

export interface InnerRun extends Work {
  agent: string;
  /** Null for an outside agent, which has no wrapper. */
  revision_id: string | null;
}

/** Only a `live` run may change anything outside. */
export const RunMode = z.enum(["live", "experiment", "shadow"]);
export type RunMode = z.infer<typeof RunMode>;

export const Trace = z
  .object({
    id: z.string(),
    agent: z.string(),
    mode: RunMode,
    /** What the run was about: a document's id, or a case's. */
    subject: z.string(),
    revision_id: z.string(),
    versions: PartVersions,
    input: z.unknown(),
    output: z.unknown(),
    tool_calls: z.array(ToolCallRecord),
    usage: Usage,
    started_at: z.iso.datetime(),
    duration_ms: z.number(),
    judgement: Judgement,
    outage: z
      .object({
        reason: z.string(),
        code: OutageCode.optional(),
        retry_after_seconds: z.number().nullable(),
        timeouts: z.int().optional(),
      })
      .nullable()
      .describe("Set when a service failed. Such a run says nothing about the wrapper"),
  })
  .meta({ id: "Trace" });
export type Trace = z.infer<typeof Trace>;

/** `passed` is 1 or 0. A run with the failure that its intake excuses has passed, and one that a person corrected has not. */
export type RunFigures = Pick<Trace, "started_at" | "revision_id"> & { passed: number; cost_microdollars: number };

export interface RunFilter extends PageQuery {
  mode: RunMode;
  verdict?: Verdict;
  /** A run that a person corrected then has the verdict `fail`, whatever the judge said. */
  in_hindsight?: boolean;
  /** Leaves out the runs whose input names another entity. */
  entity?: string;
}

export interface Traces {
  /** Keeps a run that gave no text under another id, so that its own is free for the next try. */
  renameUnanswered(id: string, newId: string): Promise<void>;
  /** Of the agent's last live runs, outages left out, oldest first. */
  figures(agent: string, limit: number): Promise<RunFigures[]>;
  add(traces: Trace[]): Promise<void>;
  /** Stores a run in place of an attempt at it that an outage cut short. */
  replaceInterrupted(trace: Trace): Promise<void>;
  get(ids: string[]): Promise<Trace[]>;
  /** Those of these runs whose output a person has since corrected. */
  corrected(ids: string[]): Promise<string[]>;
  /** Newest first. */
  list(agent: string, query: RunFilter): Promise<Page<Trace>>;
}
