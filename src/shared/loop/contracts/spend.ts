import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";
import type { Purpose } from "./model.ts";

export const MICRODOLLARS_PER_CENT = 10_000;

export const Spend = z
  .object({
    day: z.iso.date().describe("In UTC"),
    calls: z.int(),
    live_microdollars: z.int(),
    experiment_microdollars: z.int(),
    reserved_microdollars: z.int().describe("The worst case of the calls under way"),
    total_microdollars: z.int().describe("All three: what counts against the cap"),
  })
  .meta({ id: "Spend" });
export type Spend = z.infer<typeof Spend>;

export const SpendReport = Spend.extend({
  cap_microdollars: z.int(),
  experiment_cap_microdollars: z.int(),
  model: z.string().nullable().describe("Null when none is configured"),
  estimated: z.boolean().describe("True when MAZDA_MODEL_PRICES has no price for the model, so a default is used"),
}).meta({ id: "SpendReport" });
export type SpendReport = z.infer<typeof SpendReport>;

export const ModelCall = z
  .object({
    id: z.string(),
    agent: z.string(),
    purpose: z.enum(["live", "experiment"]),
    subject: z.string(),
    model: z.string(),
    at: z.iso.datetime(),
    duration_ms: z.number(),
    request: z.unknown().describe("Long texts are cut, and pictures only counted"),
    reply: z.unknown(),
    error: z.string().nullable(),
    input_tokens: z.int().describe("The cached ones included"),
    cached_tokens: z.int(),
    output_tokens: z.int(),
    cost_microdollars: z.int(),
    estimated: z.boolean().describe("The price is the default one, or the service did not count the tokens"),
  })
  .meta({ id: "ModelCall" });
export type ModelCall = z.infer<typeof ModelCall>;

export interface ModelCalls {
  add(calls: ModelCall[]): Promise<void>;
  /** Newest first. */
  list(agent: string, query: PageQuery & { subject?: string }): Promise<Page<ModelCall>>;
}

export type CallHead = Pick<ModelCall, "id" | "agent" | "purpose" | "subject" | "model" | "at">;

export type Caps = Pick<SpendReport, "cap_microdollars" | "experiment_cap_microdollars">;

export interface Reservation extends CallHead {
  microdollars: number;
}

/** Said once each: that a notice is now due, or that its cause is gone. */
export type NoticeChange = "raise" | "close" | null;

export type Grant =
  /** `busy`: it would fit if the calls under way cost less than their worst case. */
  | { result: "granted" | "busy" | "spent"; notice: NoticeChange }
  /** The service has asked not to be called yet. */
  | { result: "paused"; seconds: number; reason: string };

/** How a call ended for the service: null when it answered, or else the wait that it asked for, which may be 0. */
export type Downtime = { asked_seconds: number; lasting?: true } | null;

/** What the audit says that a bare control request was about. */
export const CONTROL_SUBJECT = "control request";

export const budgetNoticeId = (agent: string, purpose: Purpose): string => `budget:${agent}:${purpose}`;
export const outageNoticeId = (agent: string): string => `outage:${agent}:model`;

export interface Budget {
  /** Decides and reserves in one transaction. One that is never settled or made again stays spent. */
  reserve(reservation: Reservation, caps: Caps): Promise<Grant>;
  /**
   * Replaces the reservation, by default the one with the call's id, with the real cost, and audits the call. Under
   * another reservation a call may come again, and is charged once. After an outage, gives how long to stay away.
   */
  settle(
    call: ModelCall,
    downtime: Downtime,
    reservation?: string,
  ): Promise<{ wait_seconds: number; notice: NoticeChange }>;
  /** `reserve` and `settle` for several calls, in one trip and one transaction. */
  reserveAll(asked: Parameters<Budget["reserve"]>[]): Promise<Grant[]>;
  settleAll(told: Parameters<Budget["settle"]>[]): Promise<Awaited<ReturnType<Budget["settle"]>>[]>;
  /** Gives back what was reserved for a call that was never made. */
  release(reservation: string): Promise<void>;
  /** For when the agent no longer calls the service that was down. */
  forgetOutage(): Promise<void>;
  /** `day` is a UTC date, YYYY-MM-DD. */
  spend(day: string): Promise<Spend>;
  /** Settled calls reach the evidence store in batches, a moment later. This sends them now. */
  flushCalls(): Promise<void>;
}
