import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { FAILURES_PAGE, type Failure } from "../../../../src/shared/work/contracts/failures.ts";
import {
  MAX_RETENTION_DAYS,
  MIN_RETENTION_DAYS,
  type RetentionPolicy,
} from "../../../../src/shared/work/contracts/retention.ts";
import {
  getRetention,
  listFailures,
  putRetention,
  retryFailure,
} from "../../../../src/shared/work/operations/upkeep.ts";
import { settingsPage } from "../frame.tsx";
import { Card, Name, Pager, Table } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { moment } from "../parts/words.ts";

const FailureRow = ({ id, title, reason, path: to }: Failure): Html => (
  <tr>
    <td>
      {to ? <Name to={to}>{title}</Name> : <span class="name">{title}</span>}
      <p class="faint small loose">{reason}</p>
    </td>
    <td class="whole">
      <Call to={target(retryFailure, { id })} done="It is being tried again.">
        <Submit aria-label={`Retry: ${title}`}>Retry</Submit>
      </Call>
    </td>
  </tr>
);

const RetentionCard = ({ days, kept_before, pruned_before }: RetentionPolicy): Html => (
  <Card title="Retention">
    <p>
      Traces are kept {days === null ? "for ever" : `for ${days} days`}.{" "}
      {kept_before && `Those from before ${moment(kept_before)} are kept until an operator saves a number here.`}{" "}
      {pruned_before && `Some from before ${moment(pruned_before)} have been pruned.`}
    </p>
    <p class="faint">
      The books, documents, cases, proposals and the audit log are never pruned, nor is a trace that open work rests on.
    </p>
    <Call to={putRetention} done="Saved." sure="Save this? A trace that is pruned cannot be brought back.">
      <Input
        label="Days to keep traces; empty for ever"
        name={fieldOf(putRetention, "days")}
        type="number"
        min={MIN_RETENTION_DAYS}
        max={MAX_RETENTION_DAYS}
        value={days ?? ""}
        data-as="number"
        data-empty="null"
      />
      <Submit class="primary">Save</Submit>
    </Call>
  </Card>
);

settingsPage(
  "Operations",
  {
    path: FAILURES_PAGE,
    summary: "Failed work, and how long traces are kept",
    input: { cursor: PageQuery.shape.cursor },
  },
  async (visit, query) => {
    const [{ items, next_cursor }, policy] = await Promise.all([
      visit.read(listFailures, { ...query, limit: 50 }),
      visit.read(getRetention),
    ]);
    return [
      <Card title="Failed work">
        <Table label="Failed work" columns={["What, and why", ["Try again", "figure"]]} empty="No work has failed.">
          {items.map((failure) => (
            <FailureRow {...failure} />
          ))}
        </Table>
        <Pager at={FAILURES_PAGE} query={query} next={next_cursor} />
      </Card>,
      <RetentionCard {...policy} />,
    ];
  },
);
