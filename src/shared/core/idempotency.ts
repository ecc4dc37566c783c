import { z } from "zod";
import { Refusal } from "./refusal.ts";

/** A write that came with an `Idempotency-Key`. */
export interface Keyed {
  /** A digest of the key with its caller and entity. */
  key: string;
  /** A digest of what was asked. */
  request: string;
}

export interface KeptReply {
  status: number;
  /** Null when it was too large to keep. */
  body: string | null;
}

export const keyReused = (): Refusal =>
  new Refusal(
    422,
    "This Idempotency-Key came before with other values, and that request went through. Nothing was done now. " +
      "Look at what it did. For a new request, use a new key, or load the page again.",
  );

export interface IdempotencyKeys {
  /** Null when the key was free, and is now this request's. Otherwise its holder, with no reply until that has ended. */
  claim(keyed: Keyed): Promise<{ request: string; reply: KeptReply | null } | null>;
  finish(key: string, reply: KeptReply): Promise<void>;
  release(key: string): Promise<void>;
}

export const KeyHeader = z.object({
  "idempotency-key": z.string().min(1).max(255).optional().describe("The same key and request again is done once"),
});
