import { DurableObject } from "cloudflare:workers";
import type {
  LibraryDocument,
  Library as LibraryPort,
  LibraryVersion,
  Passage,
  RulesEdit,
  Shelved,
  StandingRules,
} from "../../src/shared/agents/manager/contracts/library.ts";
import type { ArchiveCall } from "../../src/shared/backup/contracts/backup.ts";
import type { Page, PageQuery } from "../../src/shared/core/page.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import { createEvidence, type EvidenceEnv } from "../../src/shared/evidence.ts";
import type { AuditEntry } from "../../src/shared/work/contracts/audit.ts";
import { serveArchive } from "../archive/index.ts";
import { migrate } from "../migrate.ts";
import { createOutbox, type Outbox } from "../outbox.ts";
import { type Trouble, troubleOf } from "../trouble.ts";
import { listDocuments, removeDocument, shelve } from "./documents.ts";
import { cutPassages, searchPassages } from "./passages.ts";
import { editRules, listRules, readRules, type Signature } from "./rules.ts";
import { SCHEMA } from "./schema.ts";
import { listVersions, takeVersion } from "./versions.ts";

type Note = (action: string, subject: string, detail: unknown) => void;

/** The organisation's own documents and its standing rules. There is one, for all entities. */
export class Library extends DurableObject<EvidenceEnv> implements LibraryPort {
  readonly #sql: SqlStorage;
  readonly #clock: Clock;
  readonly #trouble: Trouble;
  readonly #outbox: Outbox<AuditEntry>;

  constructor(ctx: DurableObjectState, env: EvidenceEnv) {
    super(ctx, env);
    const stores = createEvidence(env);
    migrate(ctx.storage, SCHEMA);
    this.#sql = ctx.storage.sql;
    this.#clock = stores;
    this.#trouble = troubleOf(ctx, "library", () => stores.jobs);
    const deliver = (entry: AuditEntry): Promise<void> => stores.audit.add([entry]);
    this.#outbox = createOutbox(ctx.storage, deliver, this.#trouble, ({ id }) => id);
  }

  /** A change and its entry in the audit log are committed together. */
  async #audited<Result>(actor: string, work: (signature: Signature, note: Note) => Result): Promise<Result> {
    const at = this.#clock.now().toISOString();
    const note: Note = (action, subject, detail) =>
      this.#outbox.add({ id: this.#clock.newId("audit"), at, actor, action, subject, detail });
    const result = this.ctx.storage.transactionSync(() => work({ by: actor, at }, note));
    await this.#outbox.flush();
    return result;
  }

  async rules(version?: number): Promise<StandingRules> {
    return readRules(this.#sql, version);
  }

  async ruleVersions(query: PageQuery): Promise<Page<StandingRules>> {
    return listRules(this.#sql, query);
  }

  editRules(edit: RulesEdit, actor: string): Promise<StandingRules> {
    return this.#audited(actor, (signature, note) => {
      const rules = editRules(this.#sql, edit, signature);
      if (rules) note("rules.changed", "standing-rules", { version: rules.version });
      return rules ?? readRules(this.#sql);
    });
  }

  async documents(query: PageQuery): Promise<Page<LibraryDocument>> {
    return listDocuments(this.#sql, query);
  }

  #shelve(document: Parameters<typeof shelve>[1], signature: Signature, note: Note): Shelved {
    const shelved = shelve(this.#sql, document, signature, this.#clock.newId);
    if (shelved.outcome !== "unchanged") note(`library.${shelved.outcome}`, shelved.id, { name: shelved.name });
    return shelved;
  }

  shelve({ name, text }: { name: string; text: string }, actor: string): Promise<Shelved> {
    // A PDF's ligatures would hide "office" from a search.
    const passages = cutPassages(text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC")));
    return this.#audited(actor, (...signed) => this.#shelve({ name, passages, characters: text.length }, ...signed));
  }

  async versions(query: PageQuery): Promise<Page<LibraryVersion>> {
    return listVersions(this.#sql, query);
  }

  restore(id: string, name: string | undefined, actor: string): Promise<Shelved> {
    return this.#audited(actor, (...signed) => {
      const { version, passages } = takeVersion(this.#sql, id);
      return this.#shelve({ name: name ?? version.name, passages, characters: version.characters }, ...signed);
    });
  }

  removeVersion(id: string, actor: string): Promise<LibraryVersion> {
    return this.#audited(actor, (_, note) => {
      const { version } = takeVersion(this.#sql, id);
      note("library.version_removed", id, { name: version.name });
      return version;
    });
  }

  remove(id: string, actor: string): Promise<LibraryDocument> {
    return this.#audited(actor, (_, note) => {
      const document = removeDocument(this.#sql, id);
      note("library.removed", id, { name: document.name });
      return document;
    });
  }

  async search(query: string, limit: number): Promise<Passage[]> {
    return searchPassages(this.#sql, query, limit);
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
