import { DurableObject } from "cloudflare:workers";
import { drizzle } from "drizzle-orm/durable-sqlite";
import type {
  Assignment,
  Presence,
  Relay,
  TaskRequest,
  TaskResult,
} from "../../src/shared/agents/registered/contracts/relay.ts";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import { utcDay } from "../../src/shared/core/time.ts";
import { clock, createEvidence, type EvidenceEnv } from "../../src/shared/evidence.ts";
import type {
  Adoption,
  AgentState,
  Contest,
  Decision,
  Filing,
  RevisionRecord,
  Rollback,
} from "../../src/shared/loop/contracts/agent-state.ts";
import type { Controls, Switchboard, Write } from "../../src/shared/loop/contracts/controls.ts";
import type { Finding, ProposalStatus, Tries } from "../../src/shared/loop/contracts/proposal.ts";
import type {
  Budget,
  Caps,
  Downtime,
  Grant,
  ModelCall,
  Reservation,
  Spend,
} from "../../src/shared/loop/contracts/spend.ts";
import type { Withdrawal } from "../../src/shared/loop/contracts/watch.ts";
import type { Revision, Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";
import { triesOf } from "../../src/shared/loop/experiment/tries.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox } from "../outbox.ts";
import { troubleOf } from "../trouble.ts";
import { ledgerIn } from "./budget.ts";
import { callSpool } from "./call-spool.ts";
import * as controls from "./controls.ts";
import * as decisions from "./decisions.ts";
import { createRelay } from "./relay.ts";
import * as revisions from "./revisions.ts";
import { STEPS, type Store } from "./tables.ts";
import { deliverNews, type News, noNews, type Transaction, topicOf } from "./transaction.ts";

/** One for each agent. Nothing here awaits between reading a status and changing it. */
export class Agent extends DurableObject<EvidenceEnv> implements AgentState, Relay {
  readonly #store: Store = { db: drizzle(this.ctx.storage), kv: this.ctx.storage.kv };
  readonly #trouble = troubleOf(this.ctx, "agent", () => createEvidence(this.env).jobs);
  readonly #outbox = createOutbox<News>(
    this.ctx.storage,
    (news) => deliverNews(createEvidence(this.env), news),
    this.#trouble,
    topicOf,
  );
  readonly #calls = callSpool(
    this.ctx.storage,
    (calls) => createEvidence(this.env).modelCalls.add(calls),
    this.#trouble,
  );
  readonly #ledger = ledgerIn(this.#store, this.#calls.add);
  readonly #relay = createRelay(this.#store.kv, clock);

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    migrate(ctx.storage, STEPS);
  }

  async #commit<Result>(change: (transaction: Transaction) => Result): Promise<Result> {
    const result = this.ctx.storage.transactionSync(() => {
      const news = noNews();
      const changed = change({ ...this.#store, clock, news });
      if (Object.values(news).some((items) => items.length > 0)) this.#outbox.add(news);
      return changed;
    });
    await this.#outbox.flush();
    return result;
  }

  async deliverOwed(): Promise<void> {
    await this.alarm();
    this.#trouble.check();
  }

  archive(call: ArchiveCall): Promise<unknown> {
    return serveArchive(this.ctx, STEPS, call);
  }

  override async alarm(): Promise<void> {
    await this.#outbox.flush();
    await this.#calls.flush();
  }

  assign(assignment: Assignment): ReturnType<Relay["assign"]> {
    return this.#relay.assign(assignment);
  }

  lease(request: TaskRequest): ReturnType<Relay["lease"]> {
    return this.#relay.lease(request);
  }

  untilTask(seconds: number): Promise<void> {
    return this.#relay.untilTask(seconds);
  }

  renew(id: string): Promise<void> {
    return this.#relay.renew(id);
  }

  finish(id: string, result: TaskResult): ReturnType<Relay["finish"]> {
    return this.#relay.finish(id, result);
  }

  presence(): Promise<Presence> {
    return this.#relay.presence();
  }

  async controls(): ReturnType<Switchboard["controls"]> {
    return { ...controls.current(this.#store), impact_today_cents: controls.impact(this.#store, utcDay(clock.now())) };
  }

  changeControls(agent: string, change: Partial<Controls>, actor: string): Promise<Controls> {
    return this.#commit((transaction) => controls.change(transaction, agent, change, actor));
  }

  async declare(write: Write): ReturnType<Switchboard["declare"]> {
    return this.ctx.storage.transactionSync(() => controls.declare(this.#store, write, utcDay(clock.now())));
  }

  async reserve(reservation: Reservation, caps: Caps): Promise<Grant> {
    return this.ctx.storage.transactionSync(() => this.#ledger.reserve(reservation, caps));
  }

  async reserveAll(asked: Parameters<Budget["reserve"]>[]): Promise<Grant[]> {
    return this.ctx.storage.transactionSync(() => asked.map((each) => this.#ledger.reserve(...each)));
  }

  async settle(call: ModelCall, downtime: Downtime, reservation?: string): ReturnType<Budget["settle"]> {
    return this.ctx.storage.transactionSync(() => this.#ledger.settle(call, downtime, reservation));
  }

  async settleAll(told: Parameters<Budget["settle"]>[]): ReturnType<Budget["settleAll"]> {
    return this.ctx.storage.transactionSync(() => told.map((each) => this.#ledger.settle(...each)));
  }

  async forgetOutage(): Promise<void> {
    this.#ledger.forgetOutage();
  }

  async release(reservation: string): Promise<void> {
    this.#ledger.release(reservation);
  }

  async spend(day: string): Promise<Spend> {
    return this.#ledger.spend(day);
  }

  flushCalls(): Promise<void> {
    return this.#calls.flush();
  }

  async activeRevision(first: Wrapper): Promise<Revision> {
    return this.ctx.storage.transactionSync(() => {
      const active = revisions.activeId(this.#store);
      if (active) return revisions.get(this.#store, active);
      const origin = {
        proposal_id: null,
        unproven: false,
        created_by: "package",
        created_at: clock.now().toISOString(),
      };
      const id = revisions.add(this.#store, null, first, origin);
      revisions.activate(this.#store, id);
      return revisions.get(this.#store, id);
    });
  }

  async revisions(): Promise<RevisionRecord[]> {
    return revisions.list(this.#store);
  }

  adopt(adoption: Adoption): Promise<Revision> {
    return this.#commit((transaction) => decisions.adopt(transaction, adoption));
  }

  async contest(proposalId: string): Promise<Contest> {
    const { status, baseline_id, wrapper } = decisions.candidateOf(this.#store, proposalId);
    const baseline = revisions.get(this.#store, baseline_id);
    return { status, baseline, candidate: revisions.draft(this.#store, proposalId, baseline, wrapper) };
  }

  async origin(): Promise<Wrapper | null> {
    return revisions.origin(this.#store);
  }

  async tries(holdoutSize: number): Promise<Tries> {
    return triesOf(decisions.unprovenTries(this.#store), holdoutSize);
  }

  spendTry(proposalId: string, holdoutSize: number, margin: number): Promise<number | null> {
    return this.#commit((transaction) => decisions.spendTry(transaction, proposalId, holdoutSize, margin));
  }

  file(filing: Filing): Promise<{ id: string; created: boolean }> {
    return this.#commit((transaction) => decisions.file(transaction, filing));
  }

  resume(proposalId: string): Promise<void> {
    return this.#commit((transaction) => decisions.resume(transaction, proposalId));
  }

  conclude(proposalId: string, finding: Finding): Promise<void> {
    return this.#commit((transaction) => decisions.conclude(transaction, proposalId, finding));
  }

  approve(decision: Decision): Promise<void> {
    return this.#commit((transaction) => decisions.approve(transaction, decision));
  }

  reject(decision: Decision): Promise<void> {
    return this.#commit((transaction) => decisions.reject(transaction, decision));
  }

  supersedeOpen(actor: string, reason: string, only?: ProposalStatus[]): Promise<void> {
    return this.#commit((transaction) => decisions.supersedeOpen(transaction, actor, reason, only));
  }

  async erase(): Promise<void> {
    await this.deliverOwed();
    await this.archive({ name: "wipe" });
  }

  rollback(request: Rollback): Promise<Revision> {
    return this.#commit((transaction) => decisions.rollback(transaction, request));
  }

  async probation(): Promise<RevisionRecord | null> {
    return revisions.probation(this.#store);
  }

  withdraw(withdrawal: Withdrawal): Promise<boolean> {
    return this.#commit((transaction) => decisions.withdraw(transaction, withdrawal));
  }
}
