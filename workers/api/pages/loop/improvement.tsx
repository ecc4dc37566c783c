import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import { MAZDA } from "../../../../src/shared/documents/contracts/reading.ts";
import { getProgress } from "../../../../src/shared/documents/operations/documents.ts";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import { SERIES_PROMISE } from "../../../../src/shared/loop/contracts/proposal-view.ts";
import type { RunFigures } from "../../../../src/shared/loop/contracts/trace.ts";
import { addProposal, improveAgent } from "../../../../src/shared/loop/operations.ts";
import { describeBudget } from "../../../../src/shared/loop/wording.ts";
import { page } from "../frame.tsx";
import { AgentTabs, agentInput } from "../parts/agents.tsx";
import {
  Badge,
  Card,
  Empty,
  Heading,
  type Html,
  LinkButton,
  Name,
  Pager,
  Status,
  Table,
  Tile,
} from "../parts/blocks.tsx";
import { LineChart } from "../parts/chart.tsx";
import { Call, Submit } from "../parts/forms.tsx";
import { count, dollars, moment } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { WrapperHistory } from "./history.tsx";
import { ProgressCharts } from "./progress.tsx";

const POINTS = 30;
const LEAST_RUNS_A_POINT = 5;

/** Runs in order, in groups that never straddle a change of revision. */
function grouped(runs: RunFigures[], size: number): RunFigures[][] {
  const groups: RunFigures[][] = [];
  for (const run of runs) {
    const last = groups.at(-1);
    if (last && last.length < size && last[0]?.revision_id === run.revision_id) last.push(run);
    else groups.push([run]);
  }
  return groups;
}

function Trend({ runs }: { runs: RunFigures[] }): Html {
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last)
    return (
      <Card title="Pass rate and cost">
        <Empty>They are drawn here once there are live runs.</Empty>
      </Card>
    );
  const size = Math.max(LEAST_RUNS_A_POINT, Math.ceil(runs.length / POINTS));
  const groups = grouped(runs, size);
  const means = (measure: (run: RunFigures) => number): number[] =>
    groups.map((group) => group.reduce((sum, run) => sum + measure(run), 0) / group.length);
  const marks = groups.flatMap(([run], place) =>
    place > 0 && run && run.revision_id !== groups[place - 1]?.[0]?.revision_id
      ? [{ place: place - 0.5, label: run.revision_id }]
      : [],
  );
  const ends: [string, string] = [moment(first.started_at), moment(last.started_at)];
  const shared = { marks, ends };
  const [rates, costs] = [means((run) => run.passed), means((run) => run.cost_microdollars)];
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  return (
    <div class="columns">
      <Card title="Pass rate">
        <LineChart
          {...shared}
          label={`The pass rate, from ${percent(rates[0] ?? 0)} to ${percent(rates.at(-1) ?? 0)}`}
          values={rates}
          range={[0, 1]}
          format={percent}
        />
        <p class="faint small">
          The last {count(runs.length, "live run")}, up to {size} a point. A run that a person corrected counts as
          failed; an unknown vendor does not. A dashed line marks an activation or a rollback.
        </p>
      </Card>
      <Card title="Cost a run">
        <LineChart
          {...shared}
          label={`The cost of a run, lately ${dollars(costs.at(-1) ?? 0)}`}
          values={costs}
          range={[0, Math.max(1_000, ...costs)]}
          format={dollars}
        />
        <p class="faint small">What was spent on a model. The rules cost nothing.</p>
      </Card>
    </div>
  );
}

const RUNS_PLOTTED = 1_500;
/** Each takes a call to the Agent object; an older one's diff is on its proposal's page. */
const DIFFS_SHOWN = 5;
const ROLLBACKS_SHOWN = 100;
const REASON_CHARACTERS = 200;

function Proposals({ proposals }: { proposals: Proposal[] }): Html {
  const { href } = useVisit();
  const empty = "No proposal yet. Corrections become cases, and each night the failures among them are studied.";
  return (
    <Table label="Proposals" columns={["Proposal", "Status", ["Won", "figure"], ["Lost", "figure"]]} empty={empty}>
      {proposals.map(({ id, reason, status, created_at, created_by, experiment }) => (
        <tr data-busy={status === "testing" ? "" : undefined}>
          <td>
            <Name to={href(`/proposals/${id}`)}>
              {reason.length > REASON_CHARACTERS ? `${reason.slice(0, REASON_CHARACTERS)}…` : reason}
            </Name>
            <p class="faint small">
              {created_by} · {moment(created_at)}
            </p>
          </td>
          <td>
            {experiment.waiting && status === "testing" ? <Badge tone="bad">Stopped</Badge> : <Status of={status} />}
          </td>
          <td class="figure">{experiment.wins}</td>
          <td class="figure">{experiment.losses}</td>
        </tr>
      ))}
    </Table>
  );
}

const input = { ...agentInput, cursor: PageQuery.shape.cursor };

page(
  { path: "/improvement", summary: "An agent's proposals, revisions, pass rate and cost", input },
  async ({ services, href, may, read }, query) => {
    const { agent, cursor } = query;
    const { improvement, persistence, settings, llm } = await services.runtimeOf(agent);
    const fault = await llm.fault?.();
    const [names, summary, revisions, proposals, runs, progress, rollbacks] = await Promise.all([
      services.agentNames(),
      improvement.summary(),
      improvement.revisions().then((all) => all.toReversed()),
      services.proposals.list(agent, { limit: 10, cursor }),
      services.traces.figures(agent, RUNS_PLOTTED),
      agent === MAZDA && may(getProgress) ? read(getProgress) : null,
      services.audit.list({ subject: agent, actions: ["revision.rolled_back"], limit: ROLLBACKS_SHOWN }),
    ]);
    const contests = await Promise.all(
      revisions
        .slice(0, DIFFS_SHOWN)
        .map(({ proposal_id }) => (proposal_id ? persistence.state.contest(proposal_id) : null)),
    );
    const { cases, tries, last_study, budget, search } = summary;
    const body = (
      <>
        <Heading
          title="Improvement"
          about="The model is fixed. Every edit to its wrapper is tested, gated and approved, and can be undone."
        >
          <LinkButton to={href("/wrapper", { agent })}>
            {may(addProposal) ? "Edit the wrapper" : "See the wrapper"}
          </LinkButton>
          {settings.automation && (
            <Call
              to={target(improveAgent, { agent })}
              done="The study is queued. What it finds will be under Proposals."
            >
              <Submit class="primary">Study the failures now</Submit>
            </Call>
          )}
        </Heading>
        <AgentTabs at="/improvement" names={names} agent={agent} />
        {!settings.automation && (
          <p class="note alert bad">
            Automation is off for {agent}: no model is called and nothing is proposed.{" "}
            <a href={href("/settings/agents", { agent })}>The switch</a>
          </p>
        )}
        {fault && <p class="note alert bad">{fault}</p>}
        <div id="proposals" data-live>
          <Card title="Proposals">
            {search ? (
              <p data-busy="">
                A search is under way, and has made {search.calls} of its {search.budget} model calls.
              </p>
            ) : (
              budget.search_calls > 0 && (
                <p class="faint">
                  {describeBudget(budget)} <a href={href("/settings/agents", { agent })}>Set the budget</a>
                </p>
              )
            )}
            {last_study && (
              <p class="faint">
                Last study, {moment(last_study.at)}: {forPage(last_study.outcome)}
              </p>
            )}
            <Proposals proposals={proposals.items} />
            <Pager at="/improvement" query={query} next={proposals.next_cursor} />
          </Card>
        </div>
        {progress && <ProgressCharts {...progress} />}
        <div class="tiles">
          <Tile figure={summary.revision_id} label="Active revision" />
          <Tile figure={cases.train} label="Cases to learn from" />
          <Tile figure={cases.holdout} label="Cases held out to test on" />
          <Tile figure={tries.least_wins} label="Fewest wins that the next proof takes" />
        </div>
        <p class="faint">{SERIES_PROMISE} Each try that fails makes the next stricter.</p>
        <Trend runs={runs} />
        <Card title="The wrapper's history">
          <WrapperHistory agent={agent} revisions={revisions} contests={contests} rollbacks={rollbacks.items} />
        </Card>
      </>
    );
    return { title: "Improvement", section: "Improvement", body };
  },
);
