import { sha256 } from "../../core/digest.ts";
import type { Split } from "../contracts/case.ts";

/** Half each, and for good: a case that could change sides would let the proposer see what later tests it. */
export async function splitOf(identity: string): Promise<Split> {
  const firstByte = Number.parseInt((await sha256(identity)).slice(0, 2), 16);
  return firstByte < 128 ? "train" : "holdout";
}
