import type { ChannelState } from "../../../../src/shared/agents/manager/contracts/channels.ts";
import { changeControls, getControls, listChannels } from "../../../../src/shared/agents/manager/operations.ts";
import { type Output, type Target, target } from "../../../../src/shared/core/operation.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import type { Controls } from "../../../../src/shared/loop/contracts/controls.ts";
import type { Proposal } from "../../../../src/shared/loop/contracts/proposal.ts";
import { MICRODOLLARS_PER_CENT, type SpendReport } from "../../../../src/shared/loop/contracts/spend.ts";
import { configureAgent, getWrapper, proposeWrapperEdit } from "../../../../src/shared/loop/operations.ts";
import { getSpend } from "../../../../src/shared/models/operations.ts";
import { managerPage } from "../frame.tsx";
import { AgentTabs } from "../parts/agents.tsx";
import { Badge, Card, type Html, Status, type Tone } from "../parts/blocks.tsx";
import { AmountInput, Call, fieldOf, Input, replied, Submit, TextBox } from "../parts/forms.tsx";
import { count, dollars, inWords, moment, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { roleInput, rolesWith } from "./questions.tsx";

const CHANNEL_NAMES: Record<ChannelState["channel"], string> = {
  inbox: "Inbox",
  mattermost: "Mattermost",
  email: "E-mail",
};
const CHANNEL_TONES: Record<ChannelState["state"], Tone> = {
  ready: "good",
  not_configured: "",
  starting: "busy",
  failing: "bad",
};

const Channels = ({ agent, states }: { agent: string; states: ChannelState[] }): Html => (
  <Card title="Channels">
    <ul class="plain stack">
      {states
        .filter((each) => each.agent === null || each.agent === agent)
        .map(({ channel, state, detail, polled_at }) => (
          <li>
            <p>
              <strong>{CHANNEL_NAMES[channel]}</strong> <Badge tone={CHANNEL_TONES[state]}>{inWords(state)}</Badge>
            </p>
            <p class="faint loose">
              {forPage(detail ?? "")} {polled_at && `Last polled on ${moment(polled_at)}.`}
            </p>
          </li>
        ))}
    </ul>
  </Card>
);

type PersonaProps = { agent: string; revision: Output<typeof getWrapper>; proposals: Proposal[] };

function Persona({ agent, revision, proposals }: PersonaProps): Html {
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

const AT = "/manager/settings";

type Switches = Controls & { agent: string; impact_today_cents: number };

const controlsOf = (agent: string): Target => target(changeControls, { agent });

const Mode = ({ agent, mode }: Switches): Html =>
  mode === "live" ? (
    <Card title="Mode" actions={<Badge tone="good">Live</Badge>}>
      <p class="faint">A reply that passes the judge is sent to whoever asked. Changes still wait for approval.</p>
      <Call to={controlsOf(agent)} done="It is in shadow mode.">
        <Submit name={fieldOf(changeControls, "mode")} value="shadow">
          Back to shadow mode
        </Submit>
      </Call>
    </Card>
  ) : (
    <Card title="Mode" actions={<Badge>Shadow</Badge>}>
      <p class="faint">Replies are stored for you to read and rate, and nothing is sent.</p>
      <Call
        to={controlsOf(agent)}
        done="It is live."
        sure={`From now on ${agent} sends its replies without your reading them first. Earlier ones stay unsent. Go live?`}
      >
        <Submit name={fieldOf(changeControls, "mode")} value="live">
          Go live
        </Submit>
      </Call>
    </Card>
  );

const KillSwitch = ({ agent, stopped }: Switches): Html => (
  <Card title="Kill switch" actions={<Badge tone={stopped ? "bad" : "good"}>{stopped ? "Stopped" : "Running"}</Badge>}>
    <p class="faint">While it is stopped it calls no model or tool and sends nothing. Messages are kept, and wait.</p>
    <Call to={controlsOf(agent)} done={stopped ? "It is running again." : "It is stopped."}>
      <Submit
        name={fieldOf(changeControls, "stopped")}
        value={String(!stopped)}
        data-as="json"
        class={stopped ? "primary" : "danger"}
      >
        {stopped ? "Let it run again" : "Stop it now"}
      </Submit>
    </Call>
  </Card>
);

const MoneyCap = ({ agent, spend }: { agent: string; spend: SpendReport }): Html => (
  <Card title="Money cap">
    <p>
      <strong>{dollars(spend.total_microdollars)}</strong> of {dollars(spend.cap_microdollars)} spent today (UTC), in{" "}
      {count(spend.calls, "model call")}.{spend.estimated && " The model's price is an estimate."}
    </p>
    <Call to={target(configureAgent, { agent })} done="The money cap is saved.">
      <AmountInput
        label="For its model, in US dollars a day"
        name={fieldOf(configureAgent, "settings.daily_cap_cents")}
        cents={spend.cap_microdollars / MICRODOLLARS_PER_CENT}
        required
      />
      <Submit>Save the money cap</Submit>
    </Call>
  </Card>
);

const ImpactCap = ({ agent, impact_today_cents, daily_impact_cap_cents }: Switches): Html => (
  <Card title="Impact cap">
    <p>
      <strong>{money(impact_today_cents)}</strong> of {money(daily_impact_cap_cents)} declared by its writes today
      (UTC).
    </p>
    <Call to={controlsOf(agent)} done="The impact cap is saved.">
      <AmountInput
        label="What its writes may move a day"
        name={fieldOf(changeControls, "daily_impact_cap_cents")}
        cents={daily_impact_cap_cents}
        required
      />
      <Submit>Save the impact cap</Submit>
    </Call>
  </Card>
);

managerPage(
  "Settings",
  { path: AT, summary: "A manager's mode, kill switch, caps, channels and persona", input: roleInput },
  async ({ services, read }, { agent }) => {
    const roles = await rolesWith(services, agent);
    const [controls, spend, revision, proposals, channels] = await Promise.all([
      read(getControls, { agent }),
      read(getSpend, { agent }),
      read(getWrapper, { agent }),
      services.proposals.list(agent, { limit: 20, statuses: ["testing", "inconclusive", "awaiting_approval"] }),
      read(listChannels, { limit: 1_000 }),
    ]);
    const switches = { ...controls, agent };
    return [
      <AgentTabs at={AT} names={roles} agent={agent} />,
      <div class="columns">
        <Mode {...switches} />
        <KillSwitch {...switches} />
        <MoneyCap agent={agent} spend={spend} />
        <ImpactCap {...switches} />
      </div>,
      <Channels agent={agent} states={channels.items} />,
      <Persona agent={agent} revision={revision} proposals={proposals.items} />,
    ];
  },
);
