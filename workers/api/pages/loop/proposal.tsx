import { z } from "zod";
import { target } from "../../../../src/shared/core/operation.ts";
import { clip } from "../../../../src/shared/core/wording.ts";
import type { RevisionRecord } from "../../../../src/shared/loop/contracts/agent-state.ts";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import {
  type CaseList,
  evidencePath,
  type GateView,
  type ProposalView,
  viewOf,
} from "../../../../src/shared/loop/contracts/proposal-view.ts";
import { proposalOf } from "../../../../src/shared/loop/index.ts";
import { approveProposal, rejectProposal } from "../../../../src/shared/loop/operations.ts";
import { page } from "../frame.tsx";
import { WrapperDiff } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Card, Empty, Facts, Heading, Status, Table } from "../parts/blocks.tsx";
import { LineChart } from "../parts/chart.tsx";
import { Action, Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import { count, inWords, moment } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { RollBack } from "./history.tsx";

const MOST_POINTS = 300;

function Evidence({ proposal, view }: { proposal: Proposal; view: ProposalView }): Html {
  const { experiment, gates } = proposal;
  const path = evidencePath(
    experiment,
    gates.some(({ name, passed }) => name === "usefulness" && passed),
  );
  const last = path.values.length - 1;
  const step = Math.ceil(path.values.length / MOST_POINTS);
  const values = path.values.filter((_, read) => read % step === 0 || read === last);
  const levels = [
    { value: 1, label: "Proven" },
    { value: path.abandoned, label: "Abandoned" },
  ];
  return (
    <Card title="The evidence, as a share of what proof takes">
      {experiment.signs.length === 0 ? (
        <Empty>It has not been run on a held-out case.</Empty>
      ) : (
        <LineChart
          label={`The evidence after each held-out case, ending at ${values.at(-1)?.toPrecision(3)} times what proof takes`}
          values={values}
          range={[path.abandoned, Math.min(1e4, Math.max(10, ...values))]}
          logarithmic
          format={(value) =>
            value.toLocaleString("en-US", {
              style: value < 10 ? "percent" : "decimal",
              notation: "compact",
              maximumSignificantDigits: 1,
            }) + (value < 10 ? "" : "×")
          }
          ends={["First case", path.final ? "The final test" : `Case ${last}`]}
          levels={levels}
        />
      )}
      <Facts facts={Object.fromEntries(view.evidence)} />
    </Card>
  );
}

const Gate = ({ name, question, outcome, tone, reason }: GateView): Html => (
  <li>
    <p class="heading">
      <span>
        <strong>{question}</strong> <span class="faint small">{inWords(name)}</span>
      </span>
      <Badge tone={tone}>{inWords(outcome)}</Badge>
    </p>
    <p class="faint">{reason}</p>
  </li>
);

function Cases({ title, rows, open }: CaseList & { open: boolean }): Html {
  const { href } = useVisit();
  return (
    <details id={`cases-${title.replaceAll(" ", "-")}`} open={open}>
      <summary>
        {title} ({rows.length})
      </summary>
      <Table label={title} columns={["Case", "Before", "With this proposal"]} empty="None.">
        {rows.map(({ name, right, baseline, candidate }) => (
          <tr class="case">
            <td class="loose">
              {name}
              {right && right !== baseline.text && right !== candidate.text && (
                <p class="faint small">Right answer: {right}</p>
              )}
            </td>
            {[baseline, candidate].map(({ run_id, text }) => (
              <td class="loose">
                <a href={href(`/runs/${run_id}`)}>{clip(text, 300)}</a>{" "}
                {text === right && <Badge tone="good">Right</Badge>}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </details>
  );
}

function Decision({
  id,
  agent,
  status,
  baseline_id,
  revisions,
}: Proposal & { revisions: RevisionRecord[] }): Html | null {
  const { may } = useVisit();
  if (status === "active") return <RollBack agent={agent} to={baseline_id} revisions={revisions} />;
  if (status === "testing") {
    return (
      <Action
        to={target(rejectProposal, { id })}
        done="Its test is stopped, and it is rejected."
        sure="Stop the test, and reject this proposal?"
        label="Cancel it"
        look="danger"
      />
    );
  }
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
        <Field label="Or why reject it?">
          <input name={fieldOf(rejectProposal, "reason")} required />
        </Field>
        <Submit class="danger">Reject</Submit>
      </Call>
    </div>
  );
}

page(
  { path: "/proposals/{id}", summary: "A proposal with its evidence and gates", input: { id: z.string() } },
  async ({ services, href }, { id }) => {
    const proposal = await proposalOf(services, id);
    const { agent, status } = proposal;
    const view = viewOf(proposal, moment);
    const { baseline, candidate } = await services.agent(agent).contest(id);
    const revisions = status === "active" ? await services.agent(agent).revisions() : [];
    const testing = status === "testing";
    const body = (
      <div id="proposal" class="stack" data-live={testing ? "" : undefined}>
        <Heading title={`A proposal for ${agent}`} about={view.origin}>
          <a class="button" href={href("/improvement", { agent })}>
            All proposals
          </a>
        </Heading>
        <Card title="What changes">
          <ul>
            {view.changes.map((line) => (
              <li>{line}</li>
            ))}
          </ul>
          {[view.examples, ...view.lists.filter(({ warns }) => warns)].map(
            (list) => list.rows.length > 0 && <Cases {...list} open />,
          )}
        </Card>
        <Card title="How sure we are">
          <p data-busy={testing ? "" : undefined}>
            <Status of={status} /> {proposal.unproven && <Badge tone="doubt">Unproven</Badge>}{" "}
            {view.confidence.join(" ")}
          </p>
          {view.waiting && <p class="note bad">{view.waiting}</p>}
          {view.set_aside.map((line) => (
            <p class="note doubt">{line}</p>
          ))}
          {view.decisions.map((line) => (
            <p class="small">{line}</p>
          ))}
          <Decision {...proposal} revisions={revisions} />
        </Card>
        <details id="statistics">
          <summary>The statistics and the exact edits</summary>
          <div class="stack">
            <p class="faint">
              {proposal.status_reason} {proposal.reason}
            </p>
            <div class="columns">
              <Evidence proposal={proposal} view={view} />
              <Card title="The four gates">
                <ul class="plain stack">{view.gates.map(Gate)}</ul>
              </Card>
            </div>
            <Card title="The wrapper">
              <WrapperDiff before={baseline.wrapper} after={candidate.wrapper} />
              <details id="commands">
                <summary>As {count(proposal.commands.length, "command")}</summary>
                {view.edits.map(({ action, texts }) => (
                  <pre>{[action, ...texts].join("\n\n")}</pre>
                ))}
              </details>
            </Card>
            <Card title="Case by case">
              {view.lists.map((list) => !list.warns && <Cases {...list} open={false} />)}
            </Card>
          </div>
        </details>
      </div>
    );
    return { title: "Proposal", section: "Improvement", body };
  },
);
