import type { Escalation, EscalationStatus } from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import {
  approveEscalation,
  dismissEscalation,
  huntEscalation,
  markEscalationMerged,
} from "../../../../src/shared/agents/suzuki/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { Action, Call, fieldOf, Input, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";
import { isBusy, plainly } from "./parts.tsx";

const MERGEABLE: EscalationStatus[] = ["proven", "verified", "not_proven"];
const CLOSED: EscalationStatus[] = ["recorded", "merged", "dismissed"];

const HuntOrder = ({ escalation: { id, status, repo_path } }: { escalation: Escalation }): Html => (
  <details id="hunt-order" open={status === "needs_review"}>
    <summary>{[...MERGEABLE, "merged"].includes(status) ? "Hunt it again" : "Correct it, or hunt it as it is"}</summary>
    <Call to={target(huntEscalation, { id })} done="It is handed to Suzuki.">
      <Input
        label="Repository"
        name={fieldOf(huntEscalation, "repo_path")}
        value={repo_path ?? ""}
        data-was={repo_path ?? undefined}
        required
      />
      <Input
        label="Another failing command, if any"
        name={fieldOf(huntEscalation, "metadata.failing_command")}
        autocomplete="off"
      />
      <Submit>Hand it to Suzuki</Submit>
    </Call>
  </details>
);

export function Decisions({ escalation }: { escalation: Escalation }): Html {
  const { id, status, metadata } = escalation;
  const command = status === "needs_approval" ? String(metadata.failing_command) : null;
  const isOperator = useVisit().may(dismissEscalation);
  return (
    <>
      {command && <p>The report asks to run this in the scratch clone. Read all of it first: a model wrote it.</p>}
      {command && <pre>{plainly(command)}</pre>}
      {!isOperator && !CLOSED.includes(status) && <p class="faint">Only an operator can decide on it.</p>}
      <div class="row ends">
        {command && (
          <Call to={target(approveEscalation, { id })} done="The command is approved.">
            {/* As JSON, since a browser would change its line ends. */}
            <input
              type="hidden"
              name={fieldOf(approveEscalation, "command")}
              value={JSON.stringify(command)}
              data-as="json"
            />
            <Submit class="primary">Approve this command</Submit>
          </Call>
        )}
        {MERGEABLE.includes(status) && (
          <Call to={target(markEscalationMerged, { id })} done="It is marked as merged.">
            <Submit class={status === "proven" ? "primary" : undefined}>I have merged it</Submit>
          </Call>
        )}
        {!CLOSED.includes(status) && (
          <Action to={target(dismissEscalation, { id })} done="Dismissed." label="Dismiss it" look="danger" />
        )}
      </div>
      {isOperator && !isBusy(status) && <HuntOrder escalation={escalation} />}
    </>
  );
}
