import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery, slicePage } from "../../../../src/shared/core/page.ts";
import { FAILURES_PAGE, type Failure } from "../../../../src/shared/work/contracts/failures.ts";
import {
  MAX_RETENTION_DAYS,
  MIN_RETENTION_DAYS,
  type RetentionPolicy,
} from "../../../../src/shared/work/contracts/retention.ts";
import { putRetention, retryFailure } from "../../../../src/shared/work/operations/upkeep.ts";
import { page } from "../frame.tsx";
import { Card, Pager, Table } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { moment } from "../parts/words.ts";
import { settingsSection } from "./section.tsx";

const FailureRow = ({ id, title, reason, path: to }: Failure): Html => (
  <tr>
    <td>
      {to ? (
        <a class="name" href={to}>
          {title}
        </a>
      ) : (
        <span class="name">{title}</span>
      )}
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
      <Field label="Days to keep traces; empty for ever">
        <input
          name={fieldOf(putRetention, "days")}
          type="number"
          min={MIN_RETENTION_DAYS}
          max={MAX_RETENTION_DAYS}
          value={days ?? ""}
          data-as="number"
          data-empty="null"
        />
      </Field>
      <Submit class="primary">Save</Submit>
    </Call>
  </Card>
);

page(
  {
    path: FAILURES_PAGE,
    summary: "Failed work, and how long traces are kept",
    input: { cursor: PageQuery.shape.cursor },
  },
  async (visit, query) => {
    const [failures, policy] = await Promise.all([visit.services.failures.list(), visit.services.retention.policy()]);
    const { items, next_cursor } = slicePage(failures, { ...query, limit: 50 });
    return settingsSection(visit, "Operations", [
      <Card title="Failed work">
        <Table label="Failed work" columns={["What, and why", ["Try again", "figure"]]} empty="No work has failed.">
          {items.map((failure) => (
            <FailureRow {...failure} />
          ))}
        </Table>
        <Pager at={FAILURES_PAGE} query={query} next={next_cursor} />
      </Card>,
      <RetentionCard {...policy} />,
    ]);
  },
);
