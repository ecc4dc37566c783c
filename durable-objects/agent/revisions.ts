import { Refusal } from "../../src/shared/core/refusal.ts";
import type { RevisionRecord } from "../../src/shared/loop/contracts/agent-state.ts";
import type { Revision, Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";
import { FIRST_VERSIONS, nextVersions } from "../../src/shared/loop/versions.ts";

export const REVISIONS_TABLE = `create table revisions (
  seq integer primary key, id text not null unique, parent_id text, proposal_id text, wrapper text not null,
  versions text not null, unproven integer not null, created_by text not null, created_at text not null)`;

type Origin = Pick<RevisionRecord, "proposal_id" | "unproven" | "created_by" | "created_at">;
type Row = Omit<RevisionRecord, "versions" | "active" | "unproven"> & { versions: string; unproven: number };

/** A revision never changes once it is written, so each is the snapshot that its children roll back to. */
export interface Revisions {
  activeId(): string | null;
  get(id: string): Revision;
  list(): RevisionRecord[];
  /** What `wrapper` would be as a child of `parent`. */
  draft(id: string, parent: Revision, wrapper: Wrapper): Revision;
  add(parent: Revision | null, wrapper: Wrapper, origin: Origin): string;
  /** Only for a first revision that nothing refers to. */
  clear(): void;
  /** Ends any probation, so that one rollback never leads to another. */
  activate(id: string): void;
  beginProbation(): void;
  probation(): RevisionRecord | null;
  /** The proposals whose commands are part of this revision. */
  lineage(id: string): string[];
}

export function revisionsIn({ sql, kv }: DurableObjectStorage): Revisions {
  const activeId = (): string | null => kv.get<string>("active") ?? null;

  function list(): RevisionRecord[] {
    const active = activeId();
    const columns = "id as revision_id, parent_id, proposal_id, versions, unproven, created_by, created_at";
    return sql
      .exec<Row>(`select ${columns} from revisions order by seq`)
      .toArray()
      .map((row) => ({
        ...row,
        versions: JSON.parse(row.versions),
        unproven: row.unproven === 1,
        active: row.revision_id === active,
      }));
  }

  function draft(id: string, parent: Revision, wrapper: Wrapper): Revision {
    const used = list().map((revision) => revision.versions);
    return { id, wrapper, versions: nextVersions(parent, wrapper, used) };
  }

  return {
    activeId,
    list,
    draft,
    beginProbation: () => kv.put("probation", true),
    probation: () => (kv.get("probation") ? (list().find(({ active }) => active) ?? null) : null),

    clear() {
      sql.exec("delete from revisions");
      kv.delete("active");
    },

    activate(id) {
      kv.put("active", id);
      kv.delete("probation");
    },

    get(id) {
      const [row] = sql.exec<{ wrapper: string; versions: string }>("select * from revisions where id = ?", id);
      if (!row) throw new Refusal(404, `This agent has no revision ${id}.`);
      return { id, wrapper: JSON.parse(row.wrapper), versions: JSON.parse(row.versions) };
    },

    add(parent, wrapper, { proposal_id, unproven, created_by, created_at }) {
      const id = `rev_${list().length + 1}`;
      const versions = parent ? draft(id, parent, wrapper).versions : FIRST_VERSIONS;
      sql.exec(
        "insert into revisions values (null, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[id, parent?.id ?? null, proposal_id, JSON.stringify(wrapper), JSON.stringify(versions)],
        ...[Number(unproven), created_by, created_at],
      );
      return id;
    },

    lineage(id) {
      const byId = new Map(list().map((revision) => [revision.revision_id, revision]));
      const proposals: string[] = [];
      for (let at = byId.get(id); at; at = byId.get(at.parent_id ?? "")) {
        if (at.proposal_id) proposals.push(at.proposal_id);
      }
      return proposals;
    },
  };
}
