import { changeControls, getControls, listChannels } from "../../../../src/shared/agents/manager/operations.ts";
import { type Target, target } from "../../../../src/shared/core/operation.ts";
import type { Controls } from "../../../../src/shared/loop/contracts/controls.ts";
import { MICRODOLLARS_PER_CENT, type SpendReport } from "../../../../src/shared/loop/contracts/spend.ts";
import { configureAgent, getWrapper } from "../../../../src/shared/loop/operations.ts";
import { getSpend } from "../../../../src/shared/models/operations.ts";
import { managerPage } from "../frame.tsx";
import { AgentTabs } from "../parts/agents.tsx";
import { Badge, Card } from "../parts/blocks.tsx";
import { AmountInput, Call, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { count, dollars, money } from "../parts/words.ts";
import { Channels } from "./channels.tsx";
import { Persona } from "./persona.tsx";
import { roleInput, rolesWith } from "./roles.ts";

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
