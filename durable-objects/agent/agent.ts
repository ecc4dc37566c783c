import { DurableObject } from "cloudflare:workers";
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
import { type Controls, STOPPED, type Switchboard, type Write } from "../../src/shared/loop/contracts/controls.ts";
import type { Finding } from "../../src/shared/loop/contracts/proposal.ts";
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
import { currentSpending, renewsAt, type Spending, spend, TRIES } from "../../src/shared/loop/experiment/tries.ts";
import { PARKED_SECONDS } from "../../src/shared/work/contracts/jobs.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox } from "../outbox.ts";
import { troubleOf } from "../trouble.ts";
import { BUDGET_TABLES, CHARGED_TABLE, ledgerIn } from "./budget.ts";
import { callSpool } from "./call-spool.ts";
import { IMPACT_TABLE, switchesIn } from "./controls.ts";
import * as decisions from "./decisions.ts";
import { candidatesIn, PROPOSALS_TABLE } from "./proposals.ts";
import { REVISIONS_TABLE, revisionsIn } from "./revisions.ts";
import { audit, deliverNews, type News, noNews, type Transaction, topicOf } from "./transaction.ts";

/** A released step is never edited: add another. */
const STEPS = [REVISIONS_TABLE, PROPOSALS_TABLE, BUDGET_TABLES, CHARGED_TABLE, IMPACT_TABLE];

/** One for each agent. Nothing here awaits between reading a status and changing it. */
export class Agent extends DurableObject<EvidenceEnv> implements AgentState {
  readonly #revisions = revisionsIn(this.ctx.storage);
  readonly #candidates = candidatesIn(this.ctx.storage);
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
  readonly #switches = switchesIn(this.ctx.storage);
  readonly #ledger = ledgerIn(this.ctx.storage, this.#calls.add);

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    migrate(ctx.storage, STEPS);
  }

  async #commit<Result>(change: (transaction: Transaction) => Result): Promise<Result> {
    const result = this.ctx.storage.transactionSync(() => {
      const news = noNews();
      const changed = change({ revisions: this.#revisions, candidates: this.#candidates, clock, news });
      if (Object.values(news).some((items) => items.length > 0)) this.#outbox.add(news);
      return changed;
    });
    await this.#outbox.flush();
    return result;
  }

  #spending(): Spending | null {
    return this.ctx.storage.kv.get<Spending>("tries") ?? null;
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

  async controls(): ReturnType<Switchboard["controls"]> {
    return { ...this.#switches.current(), impact_today_cents: this.#switches.impact(utcDay(clock.now())) };
  }

  changeControls(agent: string, change: Partial<Controls>, actor: string): Promise<Controls> {
    return this.#commit((transaction) => {
      const detail = { before: this.#switches.current(), after: this.#switches.change(change) };
      audit(transaction, { actor, action: "agent.controls_changed", subject: agent, detail });
      return detail.after;
    });
  }

  async declare(write: Write): ReturnType<Switchboard["declare"]> {
    return this.ctx.storage.transactionSync(() => this.#switches.declare(write, utcDay(clock.now())));
  }

  #reserve(reservation: Reservation, caps: Caps): Grant {
    if (this.#switches.current().stopped) return { result: "paused", seconds: PARKED_SECONDS, reason: STOPPED };
    return this.#ledger.reserve(reservation, caps);
  }

  async reserve(reservation: Reservation, caps: Caps): Promise<Grant> {
    return this.ctx.storage.transactionSync(() => this.#reserve(reservation, caps));
  }

  async reserveAll(asked: Parameters<Budget["reserve"]>[]): Promise<Grant[]> {
    return this.ctx.storage.transactionSync(() => asked.map((each) => this.#reserve(...each)));
  }

  async settle(call: ModelCall, downtime: Downtime, reservation?: string): ReturnType<Budget["settle"]> {
    return this.ctx.storage.transactionSync(() => this.#ledger.settle(call, downtime, reservation));
  }

  async settleAll(told: Parameters<Budget["settle"]>[]): ReturnType<Budget["settleAll"]> {
    return this.ctx.storage.transactionSync(() => told.map((each) => this.#ledger.settle(...each)));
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
      const active = this.#revisions.activeId();
      if (active) return this.#revisions.get(active);
      const created_at = clock.now().toISOString();
      const id = this.#revisions.add(null, first, {
        proposal_id: null,
        unproven: false,
        created_by: "package",
        created_at,
      });
      this.#revisions.activate(id);
      return this.#revisions.get(id);
    });
  }

  async revisions(): Promise<RevisionRecord[]> {
    return this.#revisions.list();
  }

  adopt(adoption: Adoption): Promise<Revision> {
    return this.#commit((transaction) => decisions.adopt(transaction, adoption));
  }

  async contest(proposalId: string): Promise<Contest> {
    const { status, baseline_id, wrapper } = this.#candidates.get(proposalId);
    const baseline = this.#revisions.get(baseline_id);
    return { status, baseline, candidate: this.#revisions.draft(proposalId, baseline, wrapper) };
  }

  async tries(holdoutSize: number): Promise<{ left: number; renews_at: number | null }> {
    const spending = currentSpending(this.#spending(), holdoutSize);
    return { left: TRIES - spending.spent, renews_at: spending.spent > 0 ? renewsAt(spending) : null };
  }

  spendTry(proposalId: string, holdoutSize: number): Promise<boolean> {
    return this.#commit((transaction) => {
      const { try_spent, status } = this.#candidates.get(proposalId);
      if (try_spent) return true;
      const spending = status === "testing" && spend(this.#spending(), holdoutSize);
      if (!spending) return false;
      this.ctx.storage.kv.put("tries", spending);
      this.#candidates.markTried(proposalId);
      audit(transaction, { actor: "experiment", action: "holdout.try_spent", subject: proposalId, detail: spending });
      return true;
    });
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

  supersedeOpen(actor: string, reason: string): Promise<void> {
    return this.#commit((transaction) => decisions.supersedeOpen(transaction, actor, reason));
  }

  rollback(request: Rollback): Promise<Revision> {
    return this.#commit((transaction) => decisions.rollback(transaction, request));
  }

  async probation(): Promise<RevisionRecord | null> {
    return this.#revisions.probation();
  }

  withdraw(withdrawal: Withdrawal): Promise<boolean> {
    return this.#commit((transaction) => decisions.withdraw(transaction, withdrawal));
  }
}
