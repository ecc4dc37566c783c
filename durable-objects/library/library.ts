import { DurableObject } from "cloudflare:workers";
import { count, desc, eq, gt, lt } from "drizzle-orm";
import { drizzle } from "drizzle-orm/durable-sqlite";
import type {
  LibraryDocument,
  Library as LibraryPort,
  LibraryVersion,
  Passage,
  RulesEdit,
  Shelved,
  StandingRules,
} from "../../src/shared/agents/manager/contracts/library.ts";
import { MAX_LIBRARY_DOCUMENTS } from "../../src/shared/agents/manager/contracts/library.ts";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import type { Page, PageQuery } from "../../src/shared/core/page.ts";
import { toPage } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import { createEvidence, type EvidenceEnv } from "../../src/shared/evidence.ts";
import type { AuditEntry } from "../../src/shared/work/contracts/audit.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox, type Outbox } from "../outbox.ts";
import { type Trouble, troubleOf } from "../trouble.ts";
import { cutPassages, searchPassages } from "./passages.ts";
import { documents, passages, rules, SCHEMA, versionPassages, versions } from "./tables.ts";

/** Who makes a change and when, and the way to enter it in the audit log. */
interface Change {
  by: string;
  at: string;
  note(action: string, subject: string, detail: unknown): void;
}

const NO_RULES: StandingRules = { version: 0, text: "", by: "", at: new Date(0).toISOString() };

const toDocument = ({ seq: _, folded_name: __, ...document }: typeof documents.$inferSelect): LibraryDocument =>
  document;
const toVersion = ({ seq: _, ...version }: typeof versions.$inferSelect): LibraryVersion => version;

/** The organisation's own documents and its standing rules. There is one, for all entities. */
export class Library extends DurableObject<EvidenceEnv> implements LibraryPort {
  readonly #db = drizzle(this.ctx.storage);
  readonly #clock: Clock;
  readonly #trouble: Trouble;
  readonly #outbox: Outbox<AuditEntry>;

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    const stores = createEvidence(env);
    migrate(ctx.storage, SCHEMA);
    this.#clock = stores;
    this.#trouble = troubleOf(ctx, "library", () => stores.jobs);
    const deliver = (entry: AuditEntry): Promise<void> => stores.audit.add([entry]);
    this.#outbox = createOutbox(ctx.storage, deliver, this.#trouble, ({ id }) => id);
  }

  /** A change and its entry in the audit log are committed together. */
  async #audited<Result>(actor: string, work: (change: Change) => Result): Promise<Result> {
    const at = this.#clock.now().toISOString();
    const note: Change["note"] = (action, subject, detail) =>
      this.#outbox.add({ id: this.#clock.newId("audit"), at, actor, action, subject, detail });
    const result = this.ctx.storage.transactionSync(() => work({ by: actor, at, note }));
    await this.#outbox.flush();
    return result;
  }

  #rules(version?: number): StandingRules {
    const wanted = version === undefined ? undefined : eq(rules.version, version);
    const found = this.#db.select().from(rules).where(wanted).orderBy(desc(rules.version)).limit(1).get();
    if (!found && version) throw new Refusal(404, `The standing rules have no version ${version}.`);
    return found ?? NO_RULES;
  }

  async rules(version?: number): Promise<StandingRules> {
    return this.#rules(version);
  }

  async ruleVersions({ limit, cursor }: PageQuery): Promise<Page<StandingRules>> {
    const older = cursor ? lt(rules.version, Number(cursor)) : undefined;
    const query = this.#db.select({ seq: rules.version, found: rules }).from(rules).where(older);
    return toPage(
      query
        .orderBy(desc(rules.version))
        .limit(limit + 1)
        .all(),
      limit,
      ({ found }) => found,
    );
  }

  editRules(edit: RulesEdit, actor: string): Promise<StandingRules> {
    return this.#audited(actor, ({ by, at, note }) => {
      const newest = this.#rules();
      // A browser's form sends CRLF, which would make every line differ from a file's.
      const text = edit.text.replace(/\r\n?/g, "\n").trim();
      // A request that is sent twice is no conflict.
      if (text === newest.text) return newest;
      if (edit.based_on !== newest.version) {
        throw new Refusal(
          409,
          `You edited version ${edit.based_on}, but the rules are at version ${newest.version}. Read that one, and make your change to it.`,
        );
      }
      const version = newest.version + 1;
      note("rules.changed", "standing-rules", { version });
      return this.#db.insert(rules).values({ version, text, by, at }).returning().get();
    });
  }

  async documents({ limit, cursor }: PageQuery): Promise<Page<LibraryDocument>> {
    const later = this.#db
      .select()
      .from(documents)
      .where(gt(documents.seq, Number(cursor ?? 0)));
    return toPage(
      later
        .orderBy(documents.seq)
        .limit(limit + 1)
        .all(),
      limit,
      toDocument,
    );
  }

  #passagesOf(id: string): string[] {
    const rows = this.#db.select().from(passages).where(eq(passages.document_id, id)).orderBy(passages.seq).all();
    return rows.map(({ text }) => text);
  }

  #shelve(name: string, texts: string[], characters: number, { by, at, note }: Change): Shelved {
    const db = this.#db;
    const folded_name = name.normalize("NFKC").toLowerCase();
    const known = db.select().from(documents).where(eq(documents.folded_name, folded_name)).get();
    const id = known?.id ?? this.#clock.newId("lib");
    if (known) {
      const kept = this.#passagesOf(id);
      const isSame = kept.length === texts.length && kept.every((text, index) => text === texts[index]);
      if (isSame) return { ...toDocument(known), outcome: "unchanged" };
      const version_id = this.#clock.newId("ver");
      db.insert(versions)
        .values({ ...toDocument(known), id: version_id, document_id: id, replaced_at: at })
        .run();
      for (const text of kept) db.insert(versionPassages).values({ version_id, text }).run();
      db.delete(passages).where(eq(passages.document_id, id)).run();
    } else if ((db.select({ all: count() }).from(documents).get()?.all ?? 0) >= MAX_LIBRARY_DOCUMENTS) {
      throw new Refusal(413, `The library is full, at ${MAX_LIBRARY_DOCUMENTS} documents. Remove one first.`);
    }
    for (const text of texts) db.insert(passages).values({ document_id: id, title: name, text }).run();
    const set = { id, name, characters, passages: texts.length, by, at };
    db.insert(documents)
      .values({ ...set, folded_name })
      .onConflictDoUpdate({ target: documents.folded_name, set })
      .run();
    const outcome = known ? "replaced" : "added";
    note(`library.${outcome}`, id, { name });
    return { ...set, outcome };
  }

  shelve({ name, text }: { name: string; text: string }, actor: string): Promise<Shelved> {
    // A PDF's ligatures would hide "office" from a search.
    const texts = cutPassages(text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC")));
    return this.#audited(actor, (change) => this.#shelve(name, texts, text.length, change));
  }

  async versions({ limit, cursor }: PageQuery): Promise<Page<LibraryVersion>> {
    const older = this.#db
      .select()
      .from(versions)
      .where(cursor ? lt(versions.seq, Number(cursor)) : undefined);
    return toPage(
      older
        .orderBy(desc(versions.seq))
        .limit(limit + 1)
        .all(),
      limit,
      toVersion,
    );
  }

  /** Removes it, and gives what it held. */
  #takeVersion(id: string): { version: LibraryVersion; texts: string[] } {
    const version = this.#db.delete(versions).where(eq(versions.id, id)).returning().get();
    if (!version) throw new Refusal(404, `There is no earlier version ${id} in the library.`);
    const rows = this.#db.delete(versionPassages).where(eq(versionPassages.version_id, id)).returning().all();
    return { version: toVersion(version), texts: rows.sort((a, b) => a.seq - b.seq).map(({ text }) => text) };
  }

  restore(id: string, name: string | undefined, actor: string): Promise<Shelved> {
    return this.#audited(actor, (change) => {
      const { version, texts } = this.#takeVersion(id);
      return this.#shelve(name ?? version.name, texts, version.characters, change);
    });
  }

  removeVersion(id: string, actor: string): Promise<LibraryVersion> {
    return this.#audited(actor, ({ note }) => {
      const { version } = this.#takeVersion(id);
      note("library.version_removed", id, { name: version.name });
      return version;
    });
  }

  remove(id: string, actor: string): Promise<LibraryDocument> {
    return this.#audited(actor, ({ note }) => {
      const document = this.#db.delete(documents).where(eq(documents.id, id)).returning().get();
      if (!document) throw new Refusal(404, `There is no document ${id} in the library.`);
      this.#db.delete(passages).where(eq(passages.document_id, id)).run();
      note("library.removed", id, { name: document.name });
      return toDocument(document);
    });
  }

  async search(query: string, limit: number): Promise<Passage[]> {
    return searchPassages(this.#db, query, limit);
  }

  async deliverOwed(): Promise<void> {
    await this.alarm();
    this.#trouble.check();
  }

  archive(call: ArchiveCall): Promise<unknown> {
    return serveArchive(this.ctx, SCHEMA, call);
  }

  override alarm(): Promise<void> {
    return this.#outbox.flush();
  }
}
