import type { Child } from "hono/jsx";
import {
  type HuntResult,
  LOOP_STAGES,
  type ProofStep,
  REFACTOR_ROLES,
  REPAIR_STAGES,
  type RoleRecord,
  type SevenPointReport,
  type StageEnvelope,
  type StageName,
} from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import type { Diff } from "../../../../src/shared/agents/suzuki/contracts/workshop.ts";
import { Badge, Card, type Html, Live, Table, type Tone } from "../parts/blocks.tsx";
import { inWords } from "../parts/words.ts";
import { plainly, Run, shortCommit, spentIn } from "./parts.tsx";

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

const QUESTIONS: Record<ProofStep["name"], string> = {
  fails_before: "Did it fail before the patch?",
  tests_intact: "Are the tests intact?",
  passes_after: "Does it pass after the patch?",
  suite_passes: "Does the whole suite pass?",
  document_reprocessed: "Is the original document now read?",
};
const OUTCOMES = { B: "B: the agent's own loop can fix it", C: "C: it needs an edit to the application's source" };

export function Report({ report }: { report: SevenPointReport }): Html {
  const { split } = report;
  const points: Record<string, string> = {
    "What failed": report.what_failed,
    "B or C": OUTCOMES[report.outcome],
    "The SOLID principle that is broken": report.solid_principle ?? "None",
    "The design pattern that fits": report.design_pattern ?? "None",
    "The interfaces that change": report.interfaces.join("\n") || "None",
    "How the work is split": `${split.second_hop ? "It goes on to the six roles." : "Suzuki patches it."} ${split.how}`,
    "The tests that will prove it": report.tests.join("\n") || "None",
  };
  return (
    <Card title="The report, written before the patch">
      <ol class="stack">
        {Object.entries(points).map(([name, text]) => (
          <li>
            <strong>{name}</strong>
            <p class="prose">{text}</p>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export const Proof = ({ result: { proof, wrapper_lesson } }: { result: HuntResult }): Html => (
  <Card title="The proof, from commands that the executor ran">
    <ul class="plain stack ruled">
      {Object.entries(QUESTIONS).map(([name, question]) => {
        const step = proof.find((each) => each.name === name);
        return (
          <li>
            <p class="heading">
              <strong>{question}</strong>
              {step ? (
                <Badge tone={step.holds ? "good" : "bad"}>{step.holds ? "Yes" : "No"}</Badge>
              ) : (
                <Badge>Not reached</Badge>
              )}
            </p>
            {step && <p class="faint prose">{step.detail}</p>}
            {step?.run && <Run id={`proof-${name}`} run={step.run} open={!step.holds} />}
          </li>
        );
      })}
    </ul>
    {wrapper_lesson && (
      <p class="note prose">
        <strong>What in the design allowed it.</strong> {wrapper_lesson}
      </p>
    )}
  </Card>
);

/** Only a line's place tells a file's `--- a/name` from a removed line that began with two dashes. */
function linesOf(text: string): Child[] {
  let inHunk = false;
  return text.split(/\r?\n/).map((raw) => {
    const line = plainly(raw);
    if (/^(diff |@@)/.test(line)) inHunk = line.startsWith("@@");
    if (inHunk && line.startsWith("+")) return <ins class="good">{line}</ins>;
    if (inHunk && line.startsWith("-")) return <del class="bad">{line}</del>;
    return line.startsWith("diff ") ? <strong>{line}</strong> : <span class="faint">{line}</span>;
  });
}

export const Patch = ({ diff: { files, text, cut } }: { diff: Diff }): Html => (
  <Card title="The diff">
    <Table label="Changed files" columns={["File", "Change", ["Lines", "figure"]]} empty="No file was changed.">
      {files.map(({ path, change, role, added, removed }) => (
        <tr>
          <td>
            <code>{plainly(path)}</code> {role !== "source" && <Badge>{inWords(role)}</Badge>}
          </td>
          <td>{inWords(change)}</td>
          <td class="figure">
            +{added} −{removed}
          </td>
        </tr>
      ))}
    </Table>
    {text && <pre class="diff">{linesOf(text)}</pre>}
    {cut && <p class="note doubt">The diff is too long to show whole. Fetch the branch to read the rest.</p>}
  </Card>
);

export const Fetch = ({ result: { branch, proven } }: { result: HuntResult }): Html | null =>
  branch && (
    <Card title="Fetch the branch">
      {!proven && <p class="note doubt">This fix is not proven. Read the proof and the diff before you merge it.</p>}
      <p class="faint">
        Nothing has been pushed or merged for you. To get <code class="loose">{branch.name}</code>, run this in the live
        checkout:
      </p>
      <pre>{branch.fetch_commands.join("\n")}</pre>
    </Card>
  );
