import type { Escalation, EscalationStatus } from "../../../../src/shared/contracts/escalation.ts";
import { Call, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { path, useVisit } from "../visit.ts";
import { plainly } from "./parts.tsx";

const HUNTABLE: EscalationStatus[] = [
  "returned",
  "needs_review",
  "proven",
  "verified",
  "not_proven",
  "merged",
  "dismissed",
];
const MERGEABLE: EscalationStatus[] = ["proven", "verified", "not_proven"];
const CLOSED: EscalationStatus[] = ["recorded", "merged", "dismissed"];

export function Decisions({ escalation: { id, status, metadata } }: { escalation: Escalation }): Html {
  const at = path`POST /v1/escalations/${id}`;
  const command = status === "needs_approval" ? String(metadata.failing_command) : null;
  const isOperator = useVisit().may(`${at}/dismiss`);
  return (
    <>
      {command && <p>The report asks to run this in the scratch clone. Read all of it first: a model wrote it.</p>}
      {command && <pre>{plainly(command)}</pre>}
      {!isOperator && !CLOSED.includes(status) && <p class="faint">Only an operator can decide on it.</p>}
      <div class="row ends">
        {command && (
          <Call to={`${at}/approve`} done="The command is approved.">
            {/* As JSON, since a browser would change its line ends. */}
            <input type="hidden" name="command" value={JSON.stringify(command)} data-as="json" />
            <Submit class="primary">Approve this command</Submit>
          </Call>
        )}
        {MERGEABLE.includes(status) && (
          <Call to={`${at}/merged`} done="It is marked as merged.">
            <Submit class={status === "proven" ? "primary" : undefined}>I have merged it</Submit>
          </Call>
        )}
        {HUNTABLE.includes(status) && (
          <Call to={`${at}/hunt`} done="It is handed to Suzuki.">
            <Submit>{MERGEABLE.includes(status) || status === "merged" ? "Hunt it again" : "Hunt it"}</Submit>
          </Call>
        )}
        {!CLOSED.includes(status) && (
          <Call to={`${at}/dismiss`} done="Dismissed.">
            <Submit class="danger">Dismiss it</Submit>
          </Call>
        )}
      </div>
    </>
  );
}
