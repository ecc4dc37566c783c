import { z } from "zod";
import { target } from "../../../../src/shared/core/operation.ts";
import { Refusal } from "../../../../src/shared/core/refusal.ts";
import type { Difference, Experiment, GateResult, Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import { approveProposal, rejectProposal } from "../../../../src/shared/loop/operations.ts";
import { eValues, PROVEN_E } from "../../../../src/shared/loop/sign-test.ts";
import { page } from "../frame.tsx";
import { asText } from "../parts/agents.tsx";
import { Badge, Card, Empty, Facts, Heading, Status, Table } from "../parts/blocks.tsx";
import { LineChart } from "../parts/chart.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { count, inWords, moment } from "../parts/words.ts";
import { WrapperDiff } from "../parts/wrapper-diff.tsx";
import { useVisit } from "../visit.ts";
import { RollBack } from "./improvement.tsx";

const MOST_POINTS = 300;
const ABANDONED_E = 0.1;
const QUESTIONS: Record<GateResult["name"], string> = {
  safety: "Is it safe?",
  cost: "Is it affordable?",
  regression: "Does what worked still work?",
  usefulness: "Is it proven to be better?",
};

function Evidence({ experiment }: { experiment: Experiment }): Html {
  const { signs, differences, train, progress } = experiment;
  const step = Math.ceil((signs.length + 1) / MOST_POINTS);
  const values = eValues(differences).filter((_, read) => read % step === 0 || read === signs.length);
  const levels = [
    { value: PROVEN_E, label: "Proven" },
    { value: ABANDONED_E, label: "Abandoned" },
  ];
  const record = ({ wins, losses, ties }: Experiment["train"]): string => `${wins} won, ${losses} lost, ${ties} tied`;
  return (
    <Card title="The evidence, as the held-out cases arrive">
      {signs.length === 0 ? (
        <Empty>It has not been run on a held-out case.</Empty>
      ) : (
        <LineChart
          label={`The evidence after each case, ending at ${experiment.e_value.toPrecision(3)}`}
          values={values}
          range={[0.01, Math.min(1e6, Math.max(1_000, ...values))]}
          logarithmic
          format={(value) => value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 1 })}
          ends={["First case", `Case ${signs.length}`]}
          levels={levels}
        />
      )}
      <Facts
        facts={{
          "Held out": record(experiment),
          Train: record(train),
          Run: `${progress.cases_run} of ${count(progress.cases, "case")}`,
          "Still needs": experiment.wins_needed && count(experiment.wins_needed, "more win"),
        }}
      />
    </Card>
  );
}

const Gates = ({ gates }: { gates: GateResult[] }): Html => (
  <Card title="The four gates">
    <ul class="plain stack">
      {Object.entries(QUESTIONS).map(([name, question]) => {
        const gate = gates.find((each) => each.name === name);
        return (
          <li>
            <p class="heading">
              <span>
                <strong>{question}</strong> <span class="faint small">{inWords(name)}</span>
              </span>
              {gate ? (
                <Badge tone={gate.passed ? "good" : "bad"}>{gate.passed ? "Yes" : "No"}</Badge>
              ) : (
                <Badge>Not decided</Badge>
              )}
            </p>
            <p class="faint">{gate?.reason}</p>
          </li>
        );
      })}
    </ul>
  </Card>
);

function Differences({ title, differences, open }: { title: string; differences: Difference[]; open: boolean }): Html {
  const { href } = useVisit();
  const side = (difference: Difference, which: "baseline" | "candidate"): Html => (
    <td>
      <a href={href(`/runs/${difference[`${which}_run_id`]}`)}>
        {difference.changes
          .map((change) => `${change.field}: ${asText(change[which])}`)
          .join(" · ")
          .slice(0, 300) || "Its run"}
      </a>
    </td>
  );
  return (
    <details open={open && differences.length > 0}>
      <summary>
        {title} ({differences.length})
      </summary>
      <Table label={title} columns={[["Case", "roomy"], "Before", "With this proposal"]} empty="None.">
        {differences.map((difference) => (
          <tr>
            <td class="roomy faint">{difference.subject}</td>
            {side(difference, "baseline")}
            {side(difference, "candidate")}
          </tr>
        ))}
      </Table>
    </details>
  );
}

function Decision({ id, agent, status, baseline_id }: Proposal): Html | null {
  const { may } = useVisit();
  if (status === "active") return <RollBack agent={agent} to={baseline_id} />;
  if (status !== "awaiting_approval" && status !== "inconclusive") return null;
  if (!may(approveProposal)) return <p class="faint">Only an operator can approve or reject it.</p>;
  return (
    <div class="row ends">
      <Call to={target(approveProposal, { id })} done="Approved. It is the active wrapper.">
        {status === "inconclusive" && (
          <Field label="Why activate it without proof?">
            <input name={fieldOf(approveProposal, "unproven_reason")} required />
          </Field>
        )}
        <Submit class={status === "inconclusive" ? undefined : "primary"}>
          {status === "inconclusive" ? "Activate it, unproven" : "Approve and activate"}
        </Submit>
      </Call>
      <Call to={target(rejectProposal, { id })} done="Rejected.">
        <Submit class="danger">Reject</Submit>
      </Call>
    </div>
  );
}

page(
  { path: "/proposals/{id}", summary: "A proposal with its evidence and gates", input: { id: z.string() } },
  async ({ services, href }, { id }) => {
    const proposal = await services.proposals.get(id);
    if (!proposal) throw new Refusal(404, `There is no proposal ${id}.`);
    const { agent, status, experiment, approvals } = proposal;
    const { baseline, candidate } = await services.agent(agent).contest(id);
    const testing = status === "testing";
    const body = (
      <div id="proposal" class="stack" data-live={testing ? "" : undefined}>
        <Heading
          title={`A proposal for ${agent}`}
          about={`By ${proposal.created_by} on ${moment(proposal.created_at)}, against ${proposal.baseline_id}`}
        >
          <a class="button" href={href("/improvement", { agent })}>
            All proposals
          </a>
        </Heading>
        <Card>
          <p data-busy={testing ? "" : undefined}>
            <Status of={status} /> {proposal.unproven && <Badge tone="doubt">Unproven</Badge>} {proposal.status_reason}
          </p>
          {testing && experiment.waiting && <p class="note bad">It has stopped for now. {experiment.waiting.reason}</p>}
          <p class="faint">{proposal.reason}</p>
          {approvals.map(({ decision, actor, at, reason }) => (
            <p class="small">
              {inWords(decision)} by {actor} on {moment(at)}. {reason}
            </p>
          ))}
          <Decision {...proposal} />
        </Card>
        <div class="columns">
          <Evidence experiment={experiment} />
          <Gates gates={proposal.gates} />
        </div>
        <Card title="What it changes">
          <WrapperDiff before={baseline.wrapper} after={candidate.wrapper} />
          <details>
            <summary>As {count(proposal.commands.length, "command")}</summary>
            <pre>{asText(proposal.commands)}</pre>
          </details>
        </Card>
        <Card title="Case by case">
          <Differences title="Lost" differences={experiment.lost_cases} open />
          <Differences
            title="Uncorrected documents that it reads differently"
            differences={experiment.changed_documents}
            open
          />
          <Differences title="Won" differences={experiment.won_cases} open={false} />
          {experiment.set_aside.map(({ subject, reason }) => (
            <p class="note doubt">
              {subject} was set aside. {reason}
            </p>
          ))}
        </Card>
      </div>
    );
    return { title: "Proposal", section: "Improvement", body };
  },
);
