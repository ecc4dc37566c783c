import { eq, getTableColumns } from "drizzle-orm";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { RevisionRecord } from "../../src/shared/loop/contracts/agent-state.ts";
import type { PartVersions, Revision, Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";
import { revisions, type Store } from "./tables.ts";

export const FIRST_VERSIONS: PartVersions = { system_message: 1, prompt_template: 1, toolset: 1, context_strategy: 1 };

const contentOf = (wrapper: Wrapper, part: keyof PartVersions): string =>
  JSON.stringify(
    part === "context_strategy" ? [wrapper.context_strategy, wrapper.memory, wrapper.memory_files] : wrapper[part],
  );

/** A changed part takes a number that it has never had; after a rollback, the parent's plus one would name two texts. */
export function nextVersions(parent: Revision, wrapper: Wrapper, used: PartVersions[]): PartVersions {
  const next = (part: keyof PartVersions): number =>
    contentOf(parent.wrapper, part) === contentOf(wrapper, part)
      ? parent.versions[part]
      : Math.max(...used.map((versions) => versions[part])) + 1;
  return {
    system_message: next("system_message"),
    prompt_template: next("prompt_template"),
    toolset: next("toolset"),
    context_strategy: next("context_strategy"),
  };
}

type Origin = Pick<RevisionRecord, "proposal_id" | "unproven" | "created_by" | "created_at">;

export const activeId = ({ kv }: Store): string | null => kv.get<string>("active") ?? null;

export function list(store: Store): RevisionRecord[] {
  const active = activeId(store);
  const { seq, id, wrapper: _, ...columns } = getTableColumns(revisions);
  const rows = store.db
    .select({ revision_id: id, ...columns })
    .from(revisions)
    .orderBy(seq)
    .all();
  return rows.map((row) => ({ ...row, active: row.revision_id === active }));
}

export function get({ db }: Store, id: string): Revision {
  const [row] = db.select().from(revisions).where(eq(revisions.id, id)).all();
  if (!row) throw new Refusal(404, `This agent has no revision ${id}.`);
  return { id, wrapper: row.wrapper, versions: row.versions };
}

/** What `wrapper` would be as a child of `parent`. */
export function draft(store: Store, id: string, parent: Revision, wrapper: Wrapper): Revision {
  const used = list(store).map((revision) => revision.versions);
  return { id, wrapper, versions: nextVersions(parent, wrapper, used) };
}

export function add(store: Store, parent: Revision | null, wrapper: Wrapper, origin: Origin): string {
  const id = `rev_${list(store).length + 1}`;
  const versions = parent ? draft(store, id, parent, wrapper).versions : FIRST_VERSIONS;
  const row = { id, parent_id: parent?.id ?? null, wrapper, versions, ...origin };
  store.db.insert(revisions).values(row).run();
  return id;
}

/** Only for a first revision that nothing refers to. */
export function clear({ db, kv }: Store): void {
  db.delete(revisions).run();
  kv.delete("active");
}

/** Ends any probation, so that one rollback never leads to another. */
export function activate({ kv }: Store, id: string): void {
  kv.put("active", id);
  kv.delete("probation");
}

export const beginProbation = ({ kv }: Store): void => kv.put("probation", true);

export const probation = (store: Store): RevisionRecord | null =>
  store.kv.get("probation") ? (list(store).find(({ active }) => active) ?? null) : null;

/** The proposals whose commands are part of this revision. */
export function lineage(store: Store, id: string): Set<string> {
  const byId = new Map(list(store).map((revision) => [revision.revision_id, revision]));
  const proposals = new Set<string>();
  for (let at = byId.get(id); at; at = byId.get(at.parent_id ?? "")) {
    if (at.proposal_id) proposals.add(at.proposal_id);
  }
  return proposals;
}

/** The wrapper that the active one grew from: the last in its line that no proposal made. */
export function origin(store: Store): Wrapper | null {
  const byId = new Map(list(store).map((revision) => [revision.revision_id, revision]));
  let at = byId.get(activeId(store) ?? "");
  while (at?.proposal_id) at = byId.get(at.parent_id ?? "");
  return at ? get(store, at.revision_id).wrapper : null;
}
