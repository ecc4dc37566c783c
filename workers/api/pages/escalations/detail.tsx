import { z } from "zod";
import {
  type Escalation,
  type EscalationDetail,
  type EscalationStatus,
  huntIdOf,
} from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import type { Hunt } from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import {
  approveEscalation,
  dismissEscalation,
  getEscalation,
  huntEscalation,
  markEscalationMerged,
} from "../../../../src/shared/agents/suzuki/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { Refusal } from "../../../../src/shared/core/refusal.ts";
import { page } from "../frame.tsx";
import { asText } from "../parts/agents.tsx";
import { Card, Facts, Heading, type Html, LinkButton, Live } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, Submit } from "../parts/forms.tsx";
import { count, moment } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";
import { Fetch, Patch, Proof, Report, Roles, Stages } from "./hunt.tsx";
import { EscalationBadge, isBusy, plainly, STATUSES, spentIn } from "./parts.tsx";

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

function Decisions({ escalation }: { escalation: EscalationDetail }): Html {
  const { id, status, metadata, result } = escalation;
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
            <Submit class={status === "proven" ? "primary" : undefined}>
              {result?.branch ? "I have merged it" : "I have fixed it myself"}
            </Submit>
          </Call>
        )}
        {!CLOSED.includes(status) && (
          <Call to={target(dismissEscalation, { id })} done="Dismissed.">
            {(status === "proven" || status === "verified") && (
              <Input label="Why not take this fix?" name={fieldOf(dismissEscalation, "reason")} required />
            )}
            <Submit class="danger">Dismiss it</Submit>
          </Call>
        )}
      </div>
      {isOperator && !isBusy(status) && <HuntOrder escalation={escalation} />}
    </>
  );
}

function Defect({ escalation, runIsKnown }: { escalation: EscalationDetail; runIsKnown: boolean }): Html {
  const { href } = useVisit();
  const { bug_description, repo_path, run_id, outcome, approved_command, metadata, result } = escalation;
  const facts = {
    Outcome: outcome,
    Repository: repo_path,
    Run:
      run_id && runIsKnown ? (
        <a href={href(path`/runs/${run_id}`)}>{run_id}</a>
      ) : (
        run_id && `${run_id} (made elsewhere, or pruned)`
      ),
    Approved: approved_command && <code>{approved_command}</code>,
    Spent: result && spentIn(result.usage),
  };
  const details = Object.entries(metadata).map(([key, value]) => `${key}: ${asText(value)}`);
  return (
    <Card title="What was reported">
      <p class="prose">{bug_description}</p>
      {details.length > 0 && <pre>{details.join("\n")}</pre>}
      <div class="loose">
        <Facts facts={facts} />
      </div>
    </Card>
  );
}

function HuntParts({ hunt, underWay }: { hunt: Hunt; underWay: boolean }): Html {
  const { stages, report, refactor, diff, result } = hunt;
  const patching = underWay && stages.some(({ stage, status }) => stage === "patch" && status === "running");
  return (
    <>
      <Live id="fetch">{result && <Fetch result={result} />}</Live>
      <Live id="proof">{result && <Proof result={result} />}</Live>
      <Stages stages={stages} underWay={underWay} />
      <Live id="report">{report && <Report report={report} />}</Live>
      <Roles records={refactor} planned={report?.split.second_hop ?? false} atWork={patching} />
      <Live id="diff">{diff && <Patch diff={diff} />}</Live>
    </>
  );
}

function Rounds({ escalation: { id, round, earlier } }: { escalation: EscalationDetail }): Html | null {
  const { href } = useVisit();
  const rounds = Array.from({ length: round - 1 }, (_, at) => round - 1 - at).flatMap((number) =>
    earlier.filter((hunt) => hunt.id === huntIdOf({ id, round: number })).map(({ result }) => ({ number, result })),
  );
  if (rounds.length === 0) return null;
  return (
    <Card title="Earlier rounds">
      <ul class="plain stack">
        {rounds.map(({ number, result }) => (
          <li class="loose">
            <a href={href(path`/escalations/${id}`, { round: number })}>Round {number}</a>{" "}
            <span class="faint">{result?.summary ?? "It did not finish."}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Present({ escalation, runIsKnown }: { escalation: EscalationDetail; runIsKnown: boolean }): Html {
  const { status, reason, stages, outcome } = escalation;
  const willRun = outcome === "C" && status !== "dismissed" && status !== "needs_review";
  return (
    <>
      <Card>
        <Live id="status">
          <p class="prose" data-busy={isBusy(status) ? "" : undefined}>
            <EscalationBadge status={status} /> {reason ?? STATUSES[status].means}
          </p>
        </Live>
        <Live id="decisions">
          <Decisions escalation={escalation} />
        </Live>
      </Card>
      <Live id="defect">
        <Defect escalation={escalation} runIsKnown={runIsKnown} />
      </Live>
      {(willRun || stages.length > 0) && <HuntParts hunt={escalation} underWay={isBusy(status)} />}
    </>
  );
}

const input = { id: z.string(), round: z.coerce.number().int().min(1).optional() };

page({ path: "/escalations/{id}", summary: "An escalation, its hunt and its proof", input }, async (visit, query) => {
  const { services, read, href } = visit;
  const escalation = await read(getEscalation, { id: query.id });
  const { id, bug_id, run_id, sightings, first_seen_at, last_seen_at } = escalation;
  const { round = escalation.round } = query;
  const past = escalation.earlier.find((hunt) => hunt.id === huntIdOf({ id, round }));
  if (!past && round !== escalation.round) throw new Refusal(404, `${bug_id} was not hunted in a round ${round}.`);
  const runIsKnown = run_id !== null && (await services.traces.get([run_id])).length > 0;
  const seen = `${count(sightings, "sighting")}, first on ${moment(first_seen_at)}`;
  const about = `Round ${round} · ${seen}${sightings > 1 ? `, last on ${moment(last_seen_at)}` : ""}`;
  const body = (
    <>
      <Live id="heading">
        <Heading title={bug_id} about={about}>
          <LinkButton to={href("/escalations")}>All escalations</LinkButton>
        </Heading>
      </Live>
      {past ? (
        <>
          <p class="note doubt">
            This is an earlier round. <a href={href(path`/escalations/${id}`)}>See the latest</a>
          </p>
          <HuntParts hunt={past} underWay={false} />
        </>
      ) : (
        <Present escalation={escalation} runIsKnown={runIsKnown} />
      )}
      <Live id="rounds">
        <Rounds escalation={escalation} />
      </Live>
    </>
  );
  return { title: bug_id, section: "Escalations", body };
});
