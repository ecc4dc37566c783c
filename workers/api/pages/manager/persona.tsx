import { target } from "../../../../src/shared/core/operation.ts";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import type { Revision } from "../../../../src/shared/loop/contracts/wrapper.ts";
import { proposeWrapperEdit } from "../../../../src/shared/loop/operations.ts";
import { Card, Status } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";

export function Persona(given: { agent: string; revision: Revision; proposals: Proposal[] }): Html {
  const { href, may } = useVisit();
  const { agent, revision, proposals } = given;
  const persona = revision.wrapper.system_message;
  const to = target(proposeWrapperEdit, { agent });
  return (
    <Card title="Persona" actions={<a href={href("/wrapper", { agent })}>The whole wrapper, {revision.id}</a>}>
      {proposals.map(({ id, status, reason }) => (
        <p class="loose">
          <Status of={status} /> <a href={href(`/proposals/${id}`)}>{reason}</a>
        </p>
      ))}
      {!may(to) && <p class="prose">{persona}</p>}
      <Call to={to} next="/proposals/{id}" done="Your edit is being tested." class="stack">
        <p class="faint">
          An edit is tested on the rated replies, and changes nothing until you activate it on the next page. While
          there are too few ratings to prove it, you can activate it as unproven, with a reason.
        </p>
        <input type="hidden" name={fieldOf(proposeWrapperEdit, "revision_id")} value={revision.id} />
        <Field label="Who it is, and how it answers">
          <textarea
            name={fieldOf(proposeWrapperEdit, "system_message")}
            class="plain-words"
            rows={10}
            required
          >{`\n${persona}`}</textarea>
        </Field>
        <div class="row ends">
          <Field label="Why this edit?">
            <input name={fieldOf(proposeWrapperEdit, "reason")} required />
          </Field>
          <Submit class="primary">Propose and test it</Submit>
        </div>
      </Call>
    </Card>
  );
}
