import { DurableObject } from "cloudflare:workers";
import type { Revision, Wrapper } from "../../src/shared/contracts/wrapper.ts";
import { clock, type EvidenceEnv } from "../../src/shared/runtime.ts";
import { migrate } from "../migrate.ts";
import { REVISIONS_TABLE, revisionsIn } from "./revisions.ts";

export class Agent extends DurableObject<EvidenceEnv> {
  readonly #revisions = revisionsIn(this.ctx.storage);

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    migrate(ctx.storage, [REVISIONS_TABLE]);
  }

  async activeRevision(first: Wrapper): Promise<Revision> {
    return this.ctx.storage.transactionSync(() => {
      const active = this.#revisions.activeId();
      if (active) return this.#revisions.get(active);
      const origin = {
        proposal_id: null,
        unproven: false,
        created_by: "package",
        created_at: clock.now().toISOString(),
      };
      const id = this.#revisions.add(null, first, origin);
      this.#revisions.activate(id);
      return this.#revisions.get(id);
    });
  }
}
