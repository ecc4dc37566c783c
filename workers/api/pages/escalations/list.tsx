import type { Escalation } from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import { EscalationQuery, type EscalationStatus } from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import { listEscalations } from "../../../../src/shared/agents/suzuki/operations.ts";
import { page } from "../frame.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Heading, Live, Name, Pager, Table } from "../parts/blocks.tsx";
import { Filter, Select } from "../parts/forms.tsx";
import { count, moment } from "../parts/words.ts";
import { path, useVisit, type Visit } from "../visit.ts";
import { EscalationBadge, isBusy, STATUSES } from "./parts.tsx";

const FOR_A_PERSON: EscalationStatus[] = [
  "needs_approval",
  "proven",
  "verified",
  "needs_review",
  "waiting",
  "not_proven",
];
const ON_HOME = 5;
const GIST_CHARACTERS = 160;

const gist = (text: string): string =>
  text.length > GIST_CHARACTERS ? `${text.slice(0, GIST_CHARACTERS).toWellFormed()}…` : text;

function EscalationTable({ items, empty }: { items: Escalation[]; empty?: string }): Html {
  const { href } = useVisit();
  return (
    <Table
      label="Escalations"
      columns={[["Defect", "half"], "Status", ["Sightings", "figure roomy"], ["Last seen", "roomy"]]}
      empty={empty}
    >
      {items.map(({ id, bug_id, bug_description, status, reason, sightings, last_seen_at }) => (
        <tr data-busy={isBusy(status) ? "" : undefined}>
          <td>
            <Name to={href(path`/escalations/${id}`)}>{bug_id}</Name>
            <p class="faint small roomy">{gist(bug_description)}</p>
            <p class="faint small narrow">{count(sightings, "sighting")}</p>
          </td>
          <td>
            <EscalationBadge status={status} />
            <p class="faint small">{gist(reason ?? STATUSES[status].means)}</p>
          </td>
          <td class="figure roomy">{sightings}</td>
          <td class="roomy">
            <span class="faint whole">{moment(last_seen_at)}</span>
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** Those that go no further by themselves: one more than Home shows, when there are more. */
export async function escalationsForAPerson({ read }: Visit): Promise<Escalation[]> {
  const pages = await Promise.all(FOR_A_PERSON.map((status) => read(listEscalations, { status, limit: ON_HOME + 1 })));
  return pages.flatMap(({ items }) => items).slice(0, ON_HOME + 1);
}

export function EscalationsCard({ items }: { items: Escalation[] }): Html {
  const { href } = useVisit();
  const all = <a href={href("/escalations")}>{items.length > ON_HOME ? "More are waiting" : "All escalations"}</a>;
  return (
    <Live id="escalations">
      {items.length > 0 && (
        <Card title="Defects that wait for a person" actions={all}>
          <EscalationTable items={items.slice(0, ON_HOME)} />
        </Card>
      )}
    </Live>
  );
}

const { status, cursor } = EscalationQuery.shape;
const CHOICES = Object.fromEntries(Object.entries(STATUSES).map(([key, { name }]) => [key, name]));

page(
  { path: "/escalations", summary: "Defects that were escalated to Suzuki", input: { status, cursor } },
  async ({ read }, query) => {
    const { items, next_cursor } = await read(listEscalations, { ...query, limit: 50 });
    const empty = query.status
      ? "No escalation has this status."
      : "Nothing has been escalated. When the Trainer finds a defect in the application, it is listed here.";
    const body = (
      <>
        <Heading
          title="Escalations"
          about="Faults in application code, which Suzuki answers with a branch and proof."
        />
        <Card>
          <Filter at="/escalations" button="Filter">
            <Select label="Status" name="status" choices={{ "": "Any", ...CHOICES }} value={query.status} />
          </Filter>
          <Live id="escalations">
            <EscalationTable items={items} empty={empty} />
            <Pager at="/escalations" query={query} next={next_cursor} />
          </Live>
        </Card>
      </>
    );
    return { title: "Escalations", section: "Escalations", body };
  },
);
