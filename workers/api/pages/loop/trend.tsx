import type { RunFigures } from "../../../../src/shared/loop/contracts/trace.ts";
import { Card, Empty } from "../parts/blocks.tsx";
import { LineChart } from "../parts/chart.tsx";
import type { Html } from "../parts/html.ts";
import { count, dollars, moment } from "../parts/words.ts";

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

export function Trend({ runs }: { runs: RunFigures[] }): Html {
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
          The last {count(runs.length, "live run")}, up to {size} a point. An unknown vendor is no failure. A dashed
          line marks an activation or a rollback.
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
