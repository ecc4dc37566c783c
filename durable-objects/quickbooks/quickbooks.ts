import { DurableObject } from "cloudflare:workers";
import { drizzle } from "drizzle-orm/durable-sqlite";
import pLimit from "p-limit";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import type { ExpenseQuery } from "../../src/shared/books/contracts/expenses.ts";
import type { JobStep } from "../../src/shared/core/job.ts";
import type { Page, PageQuery } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { clock, createEvidence, createIntuit, createVault, type QuickBooksEnv } from "../../src/shared/evidence.ts";
import { maySend } from "../../src/shared/loop/contracts/controls.ts";
import type {
  AccountChoices,
  Authorising,
  Callback,
  CategoryPosting,
  Connection,
  ExpenseMapping,
  Extract,
  QuickBooks as Port,
  PostingOutcome,
  PurchaseChoice,
} from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox } from "../outbox.ts";
import { troubleOf } from "../trouble.ts";
import { authorisationUrl, authorise, connect, connection, disconnect } from "./connecting.ts";
import { type Context, deliverNews, type News, topicOf } from "./context.ts";
import { currentExtracts, extract, purchaseById } from "./extracts.ts";
import { checkGrant, companyOf, grantOf, SECRETS } from "./grant.ts";
import { categoryMappings, mapCategories } from "./mappings.ts";
import { expenseMappings, expenseOf, mapExpense } from "./pairing.ts";
import { heldUp, post, reverse, standing } from "./posting.ts";
import { advanceRefresh, beginRefresh } from "./refresh.ts";
import { STEPS } from "./tables.ts";

/** One for each entity. The tokens never leave it. */
export class QuickBooks extends DurableObject<QuickBooksEnv> implements Port {
  readonly #trouble = troubleOf(this.ctx, "quickbooks", () => createEvidence(this.env).jobs);
  readonly #outbox = createOutbox<News>(
    this.ctx.storage,
    (news) => deliverNews(createEvidence(this.env), news),
    this.#trouble,
    topicOf,
  );
  readonly #db = drizzle(this.ctx.storage);
  readonly #turn = pLimit(1);
  /** The company that is being connected, so that two entities cannot both find it free. */
  #connecting: string | undefined;

  constructor(ctx: DurableObjectState, env: QuickBooksEnv) {
    super(ctx, env);
    migrate(ctx.storage, STEPS);
    void ctx.blockConcurrencyWhile(async () => {
      if (await checkGrant(this.#context)) await this.#outbox.flush();
    });
  }

  get #context(): Context {
    const entity = String(this.ctx.id.name);
    const tell = (news: News): void => {
      this.#outbox.add(news);
      // Committed with the message, so that a crash before the flush cannot strand it.
      void this.ctx.storage.setAlarm(Date.now() + 10_000);
    };
    const books = this.env.BOOKS.getByName(entity);
    const suggestedAt: Context["suggestedAt"] = async (id) =>
      (await createEvidence(this.env).actions.get(id))?.created_at;
    const isHalted: Context["isHalted"] = async (id) => {
      const action = await createEvidence(this.env).actions.get(id);
      return action !== null && !maySend(await this.env.AGENT.getByName(action.agent).controls());
    };
    const intuit = createIntuit(this.env);
    const vault = createVault(this.env, entity);
    const sharer: Context["sharer"] = async (id) => {
      const others = (await createEvidence(this.env).entities.list()).filter(({ key }) => key !== entity);
      const holding = await Promise.all(others.map(({ key }) => this.env.QUICKBOOKS.getByName(key).holds(id)));
      return others[holding.indexOf(true)]?.key ?? null;
    };
    return {
      entity,
      storage: this.ctx.storage,
      db: this.#db,
      clock,
      books,
      intuit,
      vault,
      sharer,
      suggestedAt,
      isHalted,
      tell,
    };
  }

  /** Other calls run while one awaits Intuit, so every change takes its turn. Reading waits for none of them. */
  #inTurn<Result>(change: (context: Context) => Result | Promise<Result>): Promise<Result> {
    return this.#turn(() => change(this.#context)).finally(() => this.#outbox.flush());
  }

  async deliverOwed(): Promise<void> {
    await this.alarm();
    this.#trouble.check();
  }

  archive(call: ArchiveCall): Promise<unknown> {
    return serveArchive(this.ctx, STEPS, call, SECRETS);
  }

  override alarm(): Promise<void> {
    return this.#outbox.flush();
  }

  async connection(): Promise<Connection> {
    return connection(this.#context);
  }

  async authorise(request: Authorising, actor: string): ReturnType<Port["authorise"]> {
    return authorise(this.#context, request, actor);
  }

  async authorisationUrl(state: string, actor: string): Promise<string> {
    return authorisationUrl(this.#context, state, actor);
  }

  finishConnecting(callback: Callback, actor: string): Promise<void> {
    return this.#inTurn((context) => {
      this.#connecting = callback.realmId;
      return connect(context, callback, actor).finally(() => {
        this.#connecting = undefined;
      });
    });
  }

  async holds(company_id: string): Promise<boolean> {
    const context = this.#context;
    return this.#connecting === company_id || (grantOf(context) !== null && companyOf(context)?.id === company_id);
  }

  disconnect(actor: string): ReturnType<Port["disconnect"]> {
    return this.#inTurn((context) => disconnect(context, actor));
  }

  refresh(): Promise<Connection> {
    return this.#inTurn((context) => {
      const { status, detail } = connection(context);
      if (status !== "connected") throw new Refusal(409, `Nothing can be refreshed. ${detail}`);
      beginRefresh(context);
      return connection(context);
    });
  }

  advanceRefresh(): Promise<JobStep> {
    return this.#inTurn(advanceRefresh);
  }

  async tables(): Promise<string[]> {
    return Object.keys(currentExtracts(this.#context)?.rows ?? {});
  }

  async extract(table: string, query: PageQuery): Promise<Extract | null> {
    return extract(this.#context, table, query);
  }

  async purchase(id: string): ReturnType<Port["purchase"]> {
    const row = purchaseById(this.#context, id);
    if (!row || row.amount_cents === null || row.currency === null) return null;
    return { amount_cents: row.amount_cents, currency: row.currency, date: row.date, payee: row.payee };
  }

  expenseOf(purchase_id: string): Promise<string | null> {
    return expenseOf(this.#context, purchase_id);
  }

  categoryMappings(): ReturnType<Port["categoryMappings"]> {
    return categoryMappings(this.#context);
  }

  mapCategories(choices: AccountChoices, actor: string): Promise<void> {
    return this.#inTurn((context) => mapCategories(context, choices, actor));
  }

  expenseMappings(query: ExpenseQuery): Promise<Page<ExpenseMapping>> {
    return expenseMappings(this.#context, query);
  }

  mapExpense(id: string, choice: PurchaseChoice | null, actor: string): Promise<ExpenseMapping> {
    return this.#inTurn((context) => mapExpense(context, id, choice, actor));
  }

  post(posting: CategoryPosting): Promise<PostingOutcome> {
    return this.#inTurn((context) => post(context, posting).catch(heldUp));
  }

  async standing(action_id: string): ReturnType<Port["standing"]> {
    return standing(this.#context, action_id);
  }

  reverse(action_id: string): Promise<PostingOutcome> {
    return this.#inTurn((context) => reverse(context, action_id).catch(heldUp));
  }
}
