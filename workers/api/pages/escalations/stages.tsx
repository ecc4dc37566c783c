import {
  LOOP_STAGES,
  REFACTOR_ROLES,
  REPAIR_STAGES,
  type RoleRecord,
  type StageEnvelope,
  type StageName,
} from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import { Badge, Card, Table, type Tone } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { inWords } from "../parts/words.ts";
import { Live, Run, shortCommit, spentIn } from "./parts.tsx";

const TONES: Record<StageEnvelope["status"], Tone> = { running: "busy", passed: "good", failed: "bad", skipped: "" };

/** `underWay` is false once the hunt has ended or stopped, when a stage that was left running no longer is. */
export function Stages({ stages, underWay }: { stages: StageEnvelope[]; underWay: boolean }): Html {
  function item(name: StageName): Html {
    const stage = stages.findLast((each) => each.stage === name);
    const stopped = stage?.status === "running" && !underWay;
    return (
      <li id={`stage-${name}`} data-live>
        <p class="heading">
          <strong>{inWords(name)}</strong>
          {stage && !stopped ? (
            <Badge tone={TONES[stage.status]}>{inWords(stage.status)}</Badge>
          ) : (
            <Badge tone={stopped ? "doubt" : ""}>{stopped ? "Stopped" : "Not begun"}</Badge>
          )}
        </p>
        {stage && <p class="faint small">{[stage.agent, spentIn(stage.usage)].filter(Boolean).join(" · ")}</p>}
        {stage?.summary && <p class="prose">{stage.summary}</p>}
        {stage?.evidence.map((run, at) => (
          <Run id={`run-${name}-${at}`} run={run} />
        ))}
      </li>
    );
  }
  return (
    <div class="columns">
      <Card title="Stages 1 to 6: the repair">
        <ol class="plain stack ruled">{REPAIR_STAGES.map(item)}</ol>
      </Card>
      <Card title="Stages 7 to 12: what Suzuki learns">
        <ol class="plain stack ruled">{LOOP_STAGES.map(item)}</ol>
      </Card>
    </div>
  );
}

interface RolesProps {
  records: RoleRecord[];
  /** Whether the report sends the fix on to them. */
  planned: boolean;
  atWork: boolean;
}

export function Roles({ records, planned, atWork }: RolesProps): Html {
  const next = atWork && records.at(-1)?.status !== "failed" ? REFACTOR_ROLES[records.length] : undefined;
  function row(role: RoleRecord["role"]): Html {
    const record = records.find((each) => each.role === role);
    const status = record?.status ?? (role === next ? "running" : null);
    return (
      <tr>
        <td>
          <span class="whole">{role === "qa" ? "QA" : inWords(role)}</span>
          <p class="faint small">{record?.model}</p>
        </td>
        <td>
          <Badge tone={status ? TONES[status] : ""}>{inWords(status ?? "not_begun")}</Badge>
          <p class="faint prose">{record?.summary}</p>
        </td>
        <td class="roomy">{record?.commit && <code class="whole">{shortCommit(record.commit)}</code>}</td>
        <td class="figure roomy">{record && spentIn(record.usage)}</td>
      </tr>
    );
  }
  return (
    <Live id="roles">
      {(planned || records.length > 0) && (
        <Card title="The second hop: six roles">
          <Table label="The roles" columns={["Role", "What it did", ["Commit", "roomy"], ["Spent", "figure roomy"]]}>
            {REFACTOR_ROLES.map(row)}
          </Table>
        </Card>
      )}
    </Live>
  );
}
