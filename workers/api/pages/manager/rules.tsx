import { z } from "zod";
import { MAX_RULES_CHARACTERS, type StandingRules } from "../../../../src/shared/agents/manager/contracts/library.ts";
import { getRules, listRuleVersions, putRules } from "../../../../src/shared/agents/manager/operations.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { managerPage } from "../frame.tsx";
import { TextDiff } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Dialog, Name, Pager, Table } from "../parts/blocks.tsx";
import { Call, fieldOf, Submit, SubmitRow, TextBox } from "../parts/forms.tsx";
import { moment } from "../parts/words.ts";

const AT = "/manager/rules";
const SHOWN = 20;

type VersionProps = { shown: StandingRules; before: StandingRules; newest: number; close: string };

const VersionDialog = ({ shown, before, newest, close }: VersionProps): Html => (
  <Dialog title={`Version ${shown.version}`} close={close}>
    <TextDiff title="What it changed" before={before.text} after={shown.text} />
    <details>
      <summary>Its whole text</summary>
      <pre>{shown.text}</pre>
    </details>
    {shown.version !== newest && (
      <Call to={putRules} next={close} done={`The text of version ${shown.version} is in force again.`}>
        <input type="hidden" name={fieldOf(putRules, "based_on")} value={newest} data-as="number" />
        <input type="hidden" name={fieldOf(putRules, "text")} value={shown.text} data-empty='""' />
        <Submit>Bring this text back</Submit>
      </Call>
    )}
  </Dialog>
);

const input = { cursor: PageQuery.shape.cursor, version: z.coerce.number().int().min(1).optional() };

managerPage(
  "Rules",
  { path: AT, summary: "The standing rules and their versions", input },
  async ({ read, href, may }, { cursor, version }) => {
    const [rules, versions, shown, before] = await Promise.all([
      read(getRules),
      read(listRuleVersions, { limit: SHOWN, cursor }),
      version ? read(getRules, { version }) : null,
      version ? read(getRules, { version: version - 1 }) : null,
    ]);
    return [
      <Card title={rules.version > 0 ? `Standing rules, version ${rules.version}` : "Standing rules"}>
        <p class="faint">The manager reads these with every question, and cites their version.</p>
        {!may(putRules) && <pre>{rules.text || "None are written."}</pre>}
        <Call to={putRules} done="The rules are saved." class="stack">
          <input type="hidden" name={fieldOf(putRules, "based_on")} value={rules.version} data-as="number" />
          <TextBox
            label={`In plain words, up to ${MAX_RULES_CHARACTERS.toLocaleString("en-US")} characters`}
            name={fieldOf(putRules, "text")}
            rows={12}
            data-empty='""'
            placeholder="Fuel for the van is a program cost."
            text={rules.text}
          />
          <SubmitRow class="primary">Save as version {rules.version + 1}</SubmitRow>
        </Call>
      </Card>,
      <Card title="Versions">
        <Table label="Versions of the rules" columns={["Version", "Written", "By"]} empty="None yet.">
          {versions.items.map(({ version, at, by }) => (
            <tr>
              <td>
                <Name to={href(AT, { cursor, version })}>Version {version}</Name>
              </td>
              <td>{moment(at)}</td>
              <td>{by}</td>
            </tr>
          ))}
        </Table>
        <Pager at={AT} query={{ cursor }} next={versions.next_cursor} />
      </Card>,
      shown && before && (
        <VersionDialog shown={shown} before={before} newest={rules.version} close={href(AT, { cursor })} />
      ),
    ];
  },
);
