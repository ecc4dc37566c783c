import type { Split } from "../contracts/case.ts";

/** Half each, and for good: a case that could change sides would let the proposer see what later tests it. */
export async function splitOf(identity: string): Promise<Split> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(identity));
  return new DataView(digest).getUint8(0) < 128 ? "train" : "holdout";
}
