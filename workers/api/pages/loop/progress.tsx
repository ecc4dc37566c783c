import { COUNTED, markInWords, type Progress } from "../../../../src/shared/documents/contracts/queue.ts";
import { Card, type Column, Empty, type Html, Table } from "../parts/blocks.tsx";
import { LineChart } from "../parts/chart.tsx";
import { day, moment, monthName } from "../parts/words.ts";

const MONTHS_SHOWN = 24;
const HEADINGS = [
  "Touches per 100",
  "Posted rightly",
  "Transactions",
  "Decisions",
  "Still open",
  "Corrected",
  "Unfinished",
];

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** A month's point stands for its middle. */
function placeOf(date: string, months: string[]): number {
  const month = date.slice(0, 7);
  const earlier = months.filter((each) => each < month).length;
  const place = earlier - 0.5 + (months.includes(month) ? Number(date.slice(8)) / 31 : 0);
  return Math.max(0, Math.min(place, months.length - 1));
}

function Figures({ months }: Pick<Progress, "months">): Html {
  return (
    <Table label="By month" columns={["Month", ...HEADINGS.map((heading): Column => [heading, "figure"])]}>
      {months.toReversed().map((each) => (
        <tr>
          <td class="whole">{monthName(each.month)}</td>
          {[
            each.touches_per_100?.toFixed(1),
            each.posted_rightly === null ? null : percent(each.posted_rightly),
            each.transactions,
            each.decisions,
            each.open_questions + each.uncategorised_payees,
            each.corrected,
            each.unfinished,
          ].map((figure) => (
            <td class="figure">{figure?.toLocaleString("en-US") ?? "–"}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function ProgressCharts({ months: all, marks }: Progress): Html {
  const plotted = all.filter(({ transactions }) => transactions > 0).slice(-MONTHS_SHOWN);
  const keys = plotted.map(({ month }) => month);
  const [first, last] = [keys[0], keys.at(-1)];
  if (!first || !last) {
    return (
      <Card title="Touches, and the share posted rightly">
        <Empty>They are drawn here, month by month, once these books have transactions.</Empty>
      </Card>
    );
  }
  const touches = plotted.map(({ touches_per_100 }) => touches_per_100 ?? 0);
  const shares = plotted.map(({ posted_rightly }) => posted_rightly ?? 0);
  // What changed before these months' paperwork came explains no step in them.
  const within = marks.filter(({ reached }) => reached && reached >= first);
  const shared = {
    ends: [monthName(first), first === last ? "" : monthName(last)] satisfies [string, string],
    marks: within
      .map(({ event, revision_id, reached }) => ({
        place: placeOf(reached ?? "", keys),
        label: `${event === "rolled_back" ? "↩ " : ""}${revision_id}`,
      }))
      .sort((one, other) => one.place - other.place),
  };
  return (
    <>
      <div class="columns">
        <Card title="Touches per 100 transactions">
          <LineChart
            {...shared}
            label={`Touches per 100 transactions, from ${touches[0]} to ${touches.at(-1)}`}
            values={touches}
            range={[0, Math.max(10, ...touches)]}
            format={String}
          />
          <p class="faint small">{COUNTED.touches}</p>
        </Card>
        <Card title="Posted rightly">
          <LineChart
            {...shared}
            label={`The share posted rightly, from ${percent(shares[0] ?? 0)} to ${percent(shares.at(-1) ?? 0)}`}
            values={shares}
            range={[0, 1]}
            format={percent}
          />
          <p class="faint small">{COUNTED.rightly}</p>
        </Card>
      </div>
      <Card title="By month">
        <Figures months={all.filter(({ month }) => all.length <= MONTHS_SHOWN || month >= first)} />
        {within.length > 0 && (
          <div class="faint small">
            <p>A dashed line shows how far the paperwork had come when the wrapper changed:</p>
            {within.map((mark) => (
              <p>
                {markInWords(mark)} on {moment(mark.at)}, with the books at {day(mark.reached ?? "")}.
              </p>
            ))}
          </div>
        )}
      </Card>
    </>
  );
}
