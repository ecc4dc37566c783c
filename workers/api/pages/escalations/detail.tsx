import { z } from "zod";
import { type EscalationDetail, huntIdOf } from "../../../../src/shared/agents/suzuki/contracts/escalation.ts";
import type { Hunt } from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import { getEscalation } from "../../../../src/shared/agents/suzuki/operations.ts";
import { Refusal } from "../../../../src/shared/core/refusal.ts";
import { page } from "../frame.tsx";
import { asText } from "../parts/agents.tsx";
import { Card, Facts, Heading, LinkButton } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { count, moment } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";
import { Decisions } from "./decisions.tsx";
import { Fetch, Patch, Proof, Report } from "./findings.tsx";
import { EscalationBadge, isBusy, Live, STATUSES, spentIn } from "./parts.tsx";
import { Roles, Stages } from "./stages.tsx";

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
