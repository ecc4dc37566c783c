import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Filing } from "../../src/shared/loop/contracts/agent-state.ts";
import { OPEN_STATUSES, type ProposalStatus } from "../../src/shared/loop/contracts/proposal.ts";
import type { Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";

export const PROPOSALS_TABLE = `create table proposals (
  id text primary key, agent text not null, baseline_id text not null, status text not null, wrapper text not null,
  try_spent integer not null default 0)`;

/** As much of a proposal as a decision rests on. The evidence store has the rest, and only a copy of the status. */
export interface Candidate extends Pick<Filing, "agent" | "baseline_id"> {
  id: string;
  status: ProposalStatus;
  wrapper: Wrapper;
  try_spent: boolean;
}

export interface Candidates {
  get(id: string): Candidate;
  open(): Candidate[];
  any(): boolean;
  add(candidate: Omit<Candidate, "status" | "try_spent">): void;
  setStatus(id: string, status: ProposalStatus): void;
  markTried(id: string): void;
}

type Row = Pick<Candidate, "id" | "agent" | "baseline_id" | "status"> & { wrapper: string; try_spent: number };

export function candidatesIn({ sql }: DurableObjectStorage): Candidates {
  const where = (condition: string, value: string): Candidate[] =>
    sql
      .exec<Row>(`select * from proposals where ${condition}`, value)
      .toArray()
      .map((row) => ({ ...row, wrapper: JSON.parse(row.wrapper), try_spent: row.try_spent === 1 }));

  return {
    get(id) {
      const [candidate] = where("id = ?", id);
      if (!candidate) throw new Refusal(404, `There is no proposal ${id}.`);
      return candidate;
    },
    open: () => where("status in (select value from json_each(?))", JSON.stringify(OPEN_STATUSES)),
    any: () => sql.exec("select 1 from proposals limit 1").toArray().length > 0,
    add({ id, agent, baseline_id, wrapper }) {
      sql.exec(
        "insert into proposals values (?, ?, ?, 'testing', ?, 0)",
        id,
        agent,
        baseline_id,
        JSON.stringify(wrapper),
      );
    },
    setStatus: (id, status) => void sql.exec("update proposals set status = ? where id = ?", status, id),
    markTried: (id) => void sql.exec("update proposals set try_spent = 1 where id = ?", id),
  };
}
