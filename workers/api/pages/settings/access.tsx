import { addToken, listTokens, resumeToken, revokeToken } from "../../../../src/shared/access/operations/tokens.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Role } from "../../../../src/shared/core/roles.ts";
import { settingsPage } from "../frame.tsx";
import { Badge, Card, Table } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { inWords, moment } from "../parts/words.ts";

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
    const { items } = await visit.read(listTokens, { limit: 1_000 });
    return [
      <Card title="Tokens">
        <Table
          label="Tokens"
          columns={["Name", "Role", ["Issued", "roomy"], "Standing"]}
          empty="No named token yet. Give each person and program their own, so that the audit log can name them."
        >
          {items.map(({ id, name, role, created_at, created_by, revoked_at, suspended_at }) => (
            <tr>
              <td>{name}</td>
              <td>{inWords(role)}</td>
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
      </Card>,
      <Card title="Issue a token">
        <Call to={addToken} reveal="token">
          <Input
            label="Name, or the e-mail address that Cloudflare Access knows"
            name={fieldOf(addToken, "name")}
            required
          />
          <Select label="Role" name={fieldOf(addToken, "role")} choices={ROLES} value="viewer" />
          <Submit class="primary">Issue it</Submit>
        </Call>
        <p class="note good secret" aria-live="polite">
          Copy it now, as it is not shown again: <code id="token" />
        </p>
      </Card>,
    ];
  },
);
