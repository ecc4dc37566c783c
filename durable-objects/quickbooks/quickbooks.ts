import { DurableObject } from "cloudflare:workers";
import type { Extract, QuickBooks as Port, PostingOutcome } from "../../src/shared/contracts/quickbooks.ts";
import type { EvidenceEnv } from "../../src/shared/runtime.ts";

/** One for each entity. No company can be connected to it yet. */
export class QuickBooks extends DurableObject<EvidenceEnv> implements Port {
  async tables(): Promise<string[]> {
    return [];
  }

  async extract(): Promise<Extract | null> {
    return null;
  }

  async purchase(): ReturnType<Port["purchase"]> {
    return null;
  }

  async post(): Promise<PostingOutcome> {
    return { result: "not_connected" };
  }

  async reverse(): Promise<PostingOutcome> {
    return { result: "not_connected" };
  }
}
