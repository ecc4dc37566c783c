import { target } from "../../../../src/shared/core/operation.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import { MAZDA } from "../../../../src/shared/documents/contracts/reading.ts";
import type { AgentHealth, Checked, FleetHealth } from "../../../../src/shared/fleet/contracts/fleet.ts";
import { NOT_SET_UP } from "../../../../src/shared/fleet/contracts/fleet.ts";
import { checkFleet, getFleet, pushFleet, setUpFleet } from "../../../../src/shared/fleet/operations.ts";
import { configureAgent, getAgent } from "../../../../src/shared/loop/operations.ts";
import { settingsPage } from "../frame.tsx";
import { TextDiff } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Card, Facts, Live, Table, type Tone } from "../parts/blocks.tsx";
import { Action, Call, fieldOf, Submit } from "../parts/forms.tsx";
import { count, inWords, moment } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const TONES: Record<string, Tone> = { ready: "good", pushing: "busy", unchecked: "doubt", not_set_up: "" };
const APIS = { app_server: "App Server", rest: "REST API" };
const SURE = "Changes made in Letta itself will be overwritten. Go on?";

const State = ({ of }: { of: string }): Html => <Badge tone={TONES[of] ?? "bad"}>{inWords(of)}</Badge>;

/** For Home. With no fleet there is nothing to say. */
export function FleetLine({ health }: { health: FleetHealth | null }): Html | null {
  const { href } = useVisit();
  if (!health || health.status === "not_set_up") return null;
  const { status, agents, problems } = health;
  const said =
    status === "ready" ? `${count(agents.length, "agent")} in Letta.` : `${count(problems.length, "problem")}.`;
  return (
    <p>
      <a href={href("/fleet")}>The fleet</a> <State of={status} /> <span class="faint">{said}</span>
    </p>
  );
}

function Row({ agent }: { agent: AgentHealth }): Html {
  const { href } = useVisit();
  const { name, status, revision_id, projections, expected_projections, letta_id, adopted } = agent;
  return (
    <tr>
      <td>{name}</td>
      <td>
        <State of={status} />
      </td>
      <td>
        <a href={href("/wrapper", { agent: name })}>{revision_id}</a>
      </td>
      <td>{`${projections ?? "–"} of ${expected_projections}`}</td>
      <td class="faint">
        {letta_id} {adopted && <Badge>Adopted</Badge>}
      </td>
    </tr>
  );
}

function Trouble({ agent: { name, fault, untouched } }: { agent: AgentHealth }): Html | null {
  if (!fault) return null;
  return (
    <Card title={name} actions={<State of={fault.kind} />}>
      <p>{fault.detail}</p>
      {fault.differences.map(({ part, expected, found }) => (
        <TextDiff title={`${part} (− the revision, + Letta)`} before={expected ?? ""} after={found ?? ""} />
      ))}
      <p class="faint">{forPage(fault.remedy)}</p>
      {fault.kind !== "missing" && !untouched && (
        <Call to={pushFleet} sure={fault.kind === "push_failed" ? undefined : SURE}>
          <Submit name={fieldOf(pushFleet, "agent")} value={name} class="primary">
            Push {name} again
          </Submit>
        </Call>
      )}
    </Card>
  );
}

const factsOf = ({ at, server, executor }: Checked): Record<string, string | null> => ({
  "Last checked": moment(at),
  Letta: server && `${APIS[server.api]}, on ${server.model ?? "its default model"}`,
  Executor: executor === null ? "Set up to run the Agent SDK" : null,
});

function Summary({ health, reads }: { health: FleetHealth; reads: boolean }): Html {
  const { status, agents, problems, notes, last_check, throwaways } = health;
  const none = status === "not_set_up";
  const general = problems.filter(
    (problem) => problem !== NOT_SET_UP && !agents.some(({ fault }) => fault && problem.includes(fault.detail)),
  );
  return (
    <Card title="The fleet" actions={<State of={status} />}>
      {none && (
        <p>
          With a fleet, Mazda and her minions read each receipt on Letta, and Suzuki and her specialists hunt there.
          Both work without one.
        </p>
      )}
      {general.map((problem) => (
        <p class={none ? "note" : "note bad"}>{forPage(problem)}</p>
      ))}
      {notes.map((note) => (
        <p class="faint">{note}</p>
      ))}
      <Facts facts={{ ...(last_check && factsOf(last_check)), "Throw-away agents": throwaways || null }} />
      <div class="row">
        <Call
          to={setUpFleet}
          done="The fleet is set up."
          sure="Receipts will be read, and defects hunted, through Letta. While it is down they will wait. Go on?"
        >
          <Submit
            name={fieldOf(setUpFleet, "if_ready")}
            value={String(!reads)}
            data-as="json"
            class={none ? "primary" : undefined}
          >
            {none ? "Set it up" : "Set it up again"}
          </Submit>
        </Call>
        <Action to={checkFleet} done="The check is done." label="Check now" />
        {!none && <Action to={pushFleet} sure={SURE} label="Push all again" />}
        {reads && (
          <Call
            to={target(configureAgent, { agent: MAZDA })}
            done="Receipts are read by the rules again, and those that waited are next."
            sure="Read receipts without Letta? Mazda's open proposals will be closed."
          >
            <Submit name={fieldOf(configureAgent, "profile.llm")} value="rules">
              Read with the rules instead
            </Submit>
          </Call>
        )}
      </div>
    </Card>
  );
}

settingsPage("Fleet", { path: "/fleet", summary: "The fleet's health", input: {} }, async (visit) => {
  const [health, { profile }] = await Promise.all([visit.read(getFleet), visit.read(getAgent, { agent: MAZDA })]);
  const { agents } = health;
  return [
    <Live id="fleet">
      <Summary health={health} reads={profile.llm === "letta"} />
    </Live>,
    agents.map((agent) => <Trouble agent={agent} />),
    agents.length > 0 && (
      <Card title="Agents">
        <Table label="The fleet's agents" columns={["Agent", "Status", "Revision", "Memory files", "In Letta"]}>
          {agents.map((agent) => (
            <Row agent={agent} />
          ))}
        </Table>
      </Card>
    ),
  ];
});
