import { addToken, listTokens, resumeToken, revokeToken } from "../../../../src/shared/access/operations.ts";
import { listHistory } from "../../../../src/shared/books/operations/expenses.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { fieldInWords, forPage } from "../../../../src/shared/core/plain.ts";
import type { Role } from "../../../../src/shared/core/roles.ts";
import { clip } from "../../../../src/shared/core/wording.ts";
import { FAILURES_PAGE, type Failure } from "../../../../src/shared/work/contracts/failures.ts";
import {
  MAX_RETENTION_DAYS,
  MIN_RETENTION_DAYS,
  type RetentionPolicy,
} from "../../../../src/shared/work/contracts/retention.ts";
import {
  getRetention,
  listAudit,
  listFailures,
  putRetention,
  retryFailure,
} from "../../../../src/shared/work/operations.ts";
import { HistoryList } from "../books/history.tsx";
import { settingsPage } from "../frame.tsx";
import { Badge, Card, type Html, Live, Name, Pager, Table } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { inWords, moment, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const FailureRow = ({ id, title, reason, path: to }: Failure): Html => (
  <tr>
    <td>
      {to ? <Name to={to}>{title}</Name> : <span class="name">{title}</span>}
      <p class="faint small loose">{forPage(reason ?? "")}</p>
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

const ROLES: Record<Role, string> = {
  viewer: "Viewer: reads everything",
  treasurer: "Treasurer: works the books",
  operator: "Operator: also approves wrappers, and issues tokens",
  uploader: "Uploader: a program that sends documents",
  trainer: "Trainer: a program that reviews runs",
  agent: "Agent: a program that reports its runs",
};

settingsPage(
  "Access",
  { path: "/settings/access", summary: "The named tokens", roles: [], input: {} },
  async (visit) => {
    const [{ items }, agents] = await Promise.all([
      visit.read(listTokens, { limit: 1_000 }),
      visit.services.agentNames(),
    ]);
    return [
      <Live id="tokens">
        <Card title="Tokens">
          <Table
            label="Tokens"
            columns={["Name", "Role", ["Issued", "roomy"], "Standing"]}
            empty="No named token yet. Give each person and program their own, so that the audit log can name them."
          >
            {items.map(({ id, name, role, agent, created_at, created_by, revoked_at, suspended_at }) => (
              <tr>
                <td>{name}</td>
                <td>{agent ? `${inWords(role)} for ${agent}` : inWords(role)}</td>
                <td class="roomy faint">
                  By {created_by} on {moment(created_at)}
                </td>
                <td>
                  {suspended_at && !revoked_at && (
                    <Call
                      to={target(resumeToken, { id })}
                      done="It works again."
                      sure={`This token came from a backup, and may have been revoked since. Let ${name} in again?`}
                    >
                      <Badge tone="doubt">Suspended</Badge>
                      <Submit class="quiet">Resume</Submit>
                    </Call>
                  )}
                  {revoked_at ? (
                    <Badge>Revoked</Badge>
                  ) : (
                    <Call to={target(revokeToken, { id })} done="Revoked." sure={`Revoke the token of ${name}?`}>
                      <Submit class="quiet danger">Revoke</Submit>
                    </Call>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      </Live>,
      <Card title="Issue a token">
        <Call to={addToken} reveal="token">
          <Input
            label="Name, or the e-mail address that Cloudflare Access knows"
            name={fieldOf(addToken, "name")}
            required
          />
          <Select label="Role" name={fieldOf(addToken, "role")} choices={ROLES} value="viewer" />
          <Select
            label="With the role Agent, the one that it acts for"
            name={fieldOf(addToken, "agent")}
            choices={Object.fromEntries([["", "Not held to one"], ...agents.map((name) => [name, name])])}
          />
          <Submit class="primary">Issue it</Submit>
        </Call>
        <p class="note good secret" aria-live="polite">
          The token of <strong id="token-name" />. Copy it now, as it is not shown again: <code id="token" />
        </p>
      </Card>,
    ];
  },
);

const input = { cursor: PageQuery.shape.cursor };
const limit = 50;
const DETAIL_CHARACTERS = 240;

/** Nested values are spelled out, and the ids that only a program could look up are left out. */
function factsIn(detail: unknown): string[] {
  return Object.entries(detail ?? {}).flatMap(([key, value]) => {
    if (value === null || (/_ids?$/.test(key) && !String(value).startsWith("rev_"))) return [];
    const isNested =
      typeof value === "object" && !(Array.isArray(value) && value.every((each) => typeof each !== "object"));
    const text = isNested
      ? factsIn(value).join(", ")
      : key.endsWith("_cents") && typeof value === "number"
        ? money(value)
        : [value].flat().join(", ");
    return text ? `${/^\d+$/.test(key) ? "" : `${fieldInWords(key)}: `}${isNested ? `(${text})` : text}` : [];
  });
}

const SUBJECT_PAGES: [prefix: string, page: string][] = [
  ["prop_", "/proposals/"],
  ["doc_", "/documents/"],
  ["run_", "/runs/"],
  ["esc_", "/escalations/"],
];

function Subject({ id }: { id: string }): Html {
  const { href } = useVisit();
  const page = SUBJECT_PAGES.find(([prefix]) => id.startsWith(prefix))?.[1];
  return <span class="faint small">{page ? <a href={href(page + encodeURIComponent(id))}>Open it</a> : id}</span>;
}

settingsPage(
  "History",
  { path: "/settings/history", summary: "Every change to the books, with undo", input },
  async (visit, query) => {
    const { items, next_cursor } = await visit.read(listHistory, { ...query, limit });
    return (
      <Card>
        <HistoryList entries={items} />
        <Pager at="/settings/history" query={query} next={next_cursor} />
      </Card>
    );
  },
);

settingsPage("Audit log", { path: "/settings/audit", summary: "Who did what", input }, async (visit, query) => {
  const { items, next_cursor } = await visit.read(listAudit, { ...query, limit });
  return (
    <Card>
      <Table
        label="The audit log"
        columns={["What", "Who", ["When", "roomy"]]}
        empty="Nobody has changed anything yet."
      >
        {items.map(({ at, actor, action, subject, detail }) => (
          <tr>
            <td>
              {inWords(action)} <Subject id={subject} />
              <p class="faint small loose">{clip(factsIn(detail).join(" · "), DETAIL_CHARACTERS)}</p>
              <p class="faint small narrow">{moment(at)}</p>
            </td>
            <td>{actor}</td>
            <td class="roomy whole">{moment(at)}</td>
          </tr>
        ))}
      </Table>
      <Pager at="/settings/audit" query={query} next={next_cursor} />
    </Card>
  );
});
