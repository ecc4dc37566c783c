import { type Output, target } from "../../../../src/shared/core/operation.ts";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import { type getWrapper, proposeWrapperEdit } from "../../../../src/shared/loop/operations.ts";
import { Card, Status } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, replied, Submit, TextBox } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";

type PersonaProps = { agent: string; revision: Output<typeof getWrapper>; proposals: Proposal[] };

export function Persona({ agent, revision, proposals }: PersonaProps): Html {
  const { href, may } = useVisit();
  const persona = revision.system_message;
  const to = target(proposeWrapperEdit, { agent });
  return (
    <Card title="Persona" actions={<a href={href("/wrapper", { agent })}>The whole wrapper, {revision.revision_id}</a>}>
      {proposals.map(({ id, status, reason }) => (
        <p class="loose">
          <Status of={status} /> <a href={href(`/proposals/${id}`)}>{reason}</a>
        </p>
      ))}
      {!may(to) && <p class="prose">{persona}</p>}
      <Call
        to={to}
        next={`/proposals/${replied(proposeWrapperEdit, "id")}`}
        done="Your edit is being tested."
        class="stack"
      >
        <p class="faint">
          An edit is tested on the rated replies, and changes nothing until you activate it on the next page. While
          there are too few ratings to prove it, you can activate it as unproven, with a reason.
        </p>
        <input type="hidden" name={fieldOf(proposeWrapperEdit, "revision_id")} value={revision.revision_id} />
        <TextBox
          label="Who it is, and how it answers"
          name={fieldOf(proposeWrapperEdit, "system_message")}
          class="plain-words"
          rows={10}
          required
          text={persona}
        />
        <div class="row ends">
          <Input label="Why this edit?" name={fieldOf(proposeWrapperEdit, "reason")} required />
          <Submit class="primary">Propose and test it</Submit>
        </div>
      </Call>
    </Card>
  );
}
