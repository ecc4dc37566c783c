import { z } from "zod";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Contest, RevisionRecord } from "../../../../src/shared/loop/contracts/agent-state.ts";
import { rollBack } from "../../../../src/shared/loop/operations.ts";
import type { AuditEntry } from "../../../../src/shared/work/contracts/audit.ts";
import { WrapperDiff } from "../parts/agents.tsx";
import { Badge, type Html, Status } from "../parts/blocks.tsx";
import { Call, fieldOf, Submit } from "../parts/forms.tsx";
import { count, moment } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

/** A revision and those that it was built on, newest first. */
function lineageOf(revisions: RevisionRecord[], id: string | undefined): string[] {
  const parents = new Map(revisions.map(({ revision_id, parent_id }) => [revision_id, parent_id]));
  const lineage: string[] = [];
  for (let at = id; at; at = parents.get(at) ?? undefined) lineage.push(at);
  return lineage;
}

export function RollBack({ agent, to, revisions }: { agent: string; to: string; revisions: RevisionRecord[] }): Html {
  const kept = lineageOf(revisions, to);
  const active = lineageOf(revisions, revisions.find((revision) => revision.active)?.revision_id);
  const lost = active.filter((id) => !kept.includes(id)).toReversed();
  const warning = lost.length > 0 ? `It takes back ${count(lost.length, "change")}: ${lost.join(", ")}.` : "";
  return (
    <Call
      to={target(rollBack, { agent })}
      done={`${to} is active again.`}
      sure={`Make ${to} the active revision? ${warning}`}
    >
      <Submit name={fieldOf(rollBack, "revision_id")} value={to}>
        {active.includes(to) ? "Roll back to" : "Restore"} {to}
      </Submit>
      {lost.length > 1 && <span class="faint small">{warning}</span>}
    </Call>
  );
}

const Rolled = z.object({ revision_id: z.string(), snapshot_id: z.string().nullable(), reason: z.string().nullish() });

function RollbackEntry({ actor, at, detail }: AuditEntry): Html | null {
  const rolled = Rolled.safeParse(detail).data;
  if (!rolled) return null;
  return (
    <li>
      <p>
        <strong>
          From {rolled.snapshot_id} to {rolled.revision_id}
        </strong>{" "}
        <Status of="rolled_back" />{" "}
        <span class="faint small">
          By {actor} on {moment(at)}
        </span>
      </p>
      {rolled.reason && <p class="faint">{rolled.reason}</p>}
    </li>
  );
}

interface Props {
  agent: string;
  /** Newest first. */
  revisions: RevisionRecord[];
  /** Of the first few revisions. */
  contests: (Contest | null)[];
  rollbacks: AuditEntry[];
}

export function WrapperHistory({ agent, revisions, contests, rollbacks }: Props): Html {
  const { href } = useVisit();
  function entryOf(revision: RevisionRecord, contest: Contest | null | undefined): Html {
    const { revision_id, parent_id, proposal_id, active, unproven, created_by, created_at } = revision;
    return (
      <li class="stack">
        <div class="heading">
          <p>
            <strong>{revision_id}</strong> {active && <Status of="active" />}{" "}
            {unproven && <Badge tone="doubt">Unproven</Badge>}{" "}
            <span class="faint small">
              {proposal_id
                ? [
                    `Approved by ${created_by} on ${moment(created_at)} · `,
                    <a href={href(`/proposals/${proposal_id}`)}>its evidence</a>,
                  ]
                : parent_id
                  ? `Adopted by ${created_by} on ${moment(created_at)}`
                  : "The first wrapper"}
            </span>
          </p>
          {!active && <RollBack agent={agent} to={revision_id} revisions={revisions} />}
        </div>
        {contest && <WrapperDiff before={contest.baseline.wrapper} after={contest.candidate.wrapper} />}
      </li>
    );
  }
  const entries = [
    ...rollbacks.map((entry) => ({ at: entry.at, shown: <RollbackEntry {...entry} /> })),
    ...revisions.map((revision, place) => ({ at: revision.created_at, shown: entryOf(revision, contests[place]) })),
  ];
  return (
    <ol class="plain stack ruled">{entries.sort((a, b) => b.at.localeCompare(a.at)).map(({ shown }) => shown)}</ol>
  );
}
