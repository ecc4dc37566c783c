import type { EscalationStatus } from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import type { CommandRun } from "../../../../src/shared/agents/suzuki/contracts/workshop.ts";
import type { Usage } from "../../../../src/shared/loop/contracts/trace.ts";
import type { Html } from "../parts/blocks.tsx";
import { Badge, type Tone } from "../parts/blocks.tsx";
import { count, dollars } from "../parts/words.ts";

export const STATUSES: Record<EscalationStatus, { name: string; tone: Tone; means: string }> = {
  needs_approval: { name: "Needs approval", tone: "doubt", means: "Its command waits for an operator." },
  needs_review: { name: "Not understood", tone: "doubt", means: "It is kept for a person to read." },
  waiting: { name: "Waiting", tone: "doubt", means: "It waits for something to be configured." },
  queued: { name: "Queued", tone: "busy", means: "Suzuki will take it next." },
  running: { name: "Running", tone: "busy", means: "Suzuki is at work on it." },
  proven: { name: "Proven", tone: "good", means: "Its branch waits to be fetched." },
  verified: { name: "Verified", tone: "doubt", means: "The tests pass, but the document was not read again." },
  not_proven: { name: "Not proven", tone: "bad", means: "The hunt ended without a proven fix." },
  merged: { name: "Merged", tone: "", means: "Another sighting would reopen it." },
  returned: { name: "Returned", tone: "", means: "It went to the agent's own loop." },
  recorded: { name: "Recorded", tone: "", means: "There was nothing to do." },
  dismissed: { name: "Dismissed", tone: "", means: "A person set it aside." },
};

export const isBusy = (status: EscalationStatus): boolean => STATUSES[status].tone === "busy";

export const EscalationBadge = ({ status }: { status: EscalationStatus }): Html => (
  <Badge tone={STATUSES[status].tone}>{STATUSES[status].name}</Badge>
);

export const spentIn = ({ input_tokens, output_tokens, cost_microdollars }: Usage): string =>
  input_tokens + output_tokens > 0
    ? `${count(input_tokens + output_tokens, "token")} · ${dollars(cost_microdollars)}`
    : "";

export const shortCommit = (commit: string): string => commit.slice(0, 10);

/** An unseen or direction-changing character could make a command, or a patch, look like another. */
export const plainly = (text: string): string =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);

export function Run({ id, run, open }: { id: string; run: CommandRun; open?: boolean }): Html {
  const { command, exit_code, stopped, output, commit, duration_ms, confined } = run;
  return (
    <details id={id} class="run" open={open}>
      <summary>
        <code>{plainly(command)}</code> <Badge>{exit_code === null ? "Stopped" : `Exit code ${exit_code}`}</Badge>
      </summary>
      <p class="faint small">
        On {shortCommit(commit)}, in {(duration_ms / 1_000).toFixed(1)} s, {confined ? "confined" : "not confined"}.{" "}
        {stopped}
      </p>
      <pre>{output || "It printed nothing."}</pre>
    </details>
  );
}
