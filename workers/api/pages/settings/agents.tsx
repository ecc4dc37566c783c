import { SUZUKI } from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import { type Target, target } from "../../../../src/shared/core/operation.ts";
import {
  type AgentSettings,
  DEFAULT_REFACTOR_CENTS,
  type Profile,
  SearchCalls,
} from "../../../../src/shared/loop/contracts/agents.ts";
import { addAgent, configureAgent, deleteAgent } from "../../../../src/shared/loop/operations.ts";
import { getSpend } from "../../../../src/shared/models/operations.ts";
import { settingsPage } from "../frame.tsx";
import { AgentTabs, agentInput } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Card, Facts } from "../parts/blocks.tsx";
import { AmountInput, Call, fieldOf, Input, replied, Select, Submit, SubmitRow, TextBox } from "../parts/forms.tsx";
import { count, dollars } from "../parts/words.ts";

const AT = "/settings/agents";
const RUNS_ON = {
  rules: "Its own rules, with no model",
  model: "A model",
  letta: "Letta",
  process: "Your own process",
};
const TIERS = [
  ["strong_model", "Strong: specifier, coder, architect"],
  ["cheap_model", "Cheap: cleaner"],
  ["cheapest_model", "Cheapest: hardener, QA"],
] as const;

const Refactor = ({ to, settings }: { to: Target; settings: AgentSettings }): Html => (
  <Card title="The six-role refactor">
    <Call to={to} done="The refactor's settings are saved.">
      {TIERS.map(([tier, label]) => (
        <Input
          label={label}
          name={fieldOf(configureAgent, `settings.${tier}`)}
          value={settings[tier] ?? ""}
          placeholder="Her own model"
          data-empty="null"
        />
      ))}
      <AmountInput
        label="Budget for one, in US dollars"
        name={fieldOf(configureAgent, "settings.refactor_budget_cents")}
        cents={settings.refactor_budget_cents ?? DEFAULT_REFACTOR_CENTS}
        required
      />
      <Submit>Save</Submit>
    </Call>
  </Card>
);

const JUDGED_BY = {
  exact: "It is exactly the right answer",
  json_fields: "Its JSON has the right fields",
  model_judge: "A model grades it by the rubric",
};

const Register = (): Html => (
  <details class="card">
    <summary>Register another agent</summary>
    <Call to={addAgent} next={`${AT}?agent=${replied(addAgent, "name")}`} done="It is registered." class="stack">
      <p class="faint">It runs on the configured model. Give it cases, and its wrapper is improved like the others.</p>
      <input type="hidden" name={fieldOf(addAgent, "profile.llm")} value="model" />
      <div class="row ends">
        <Input label="Its name" name={fieldOf(addAgent, "name")} required />
        <Select label="An answer is right if" name={fieldOf(addAgent, "profile.evaluation")} choices={JUDGED_BY} />
      </div>
      <TextBox label="System message" name={fieldOf(addAgent, "wrapper.system_message")} rows={4} required />
      <TextBox label="Rubric, if a model grades it" name={fieldOf(addAgent, "profile.rubric")} rows={2} />
      <SubmitRow class="primary">Register it</SubmitRow>
    </Call>
  </details>
);

function Models({ to, profile }: { to: Target; profile: Profile }): Html {
  const model = (label: string, field: "proposer_model" | "judge_model"): Html => (
    <Input
      label={label}
      name={fieldOf(configureAgent, `profile.${field}`)}
      value={profile[field] ?? ""}
      placeholder="The agent's own"
      data-empty="null"
    />
  );
  return (
    <Card title="Models">
      <p class="faint">A new temperature or judge closes the proposals that are still open.</p>
      <Call to={to} done="The models are saved.">
        {profile.llm === "model" && (
          <Input
            label="Temperature, 0 to 2"
            type="number"
            name={fieldOf(configureAgent, "profile.temperature")}
            data-as="number"
            data-empty="null"
            min={0}
            max={2}
            step="any"
            value={profile.temperature ?? ""}
            placeholder="Default"
          />
        )}
        {model("The proposer's model", "proposer_model")}
        {["model_judge", "figures"].includes(profile.evaluation) && model("The judge's model", "judge_model")}
        <Submit>Save</Submit>
      </Call>
    </Card>
  );
}

const Delete = ({ agent }: { agent: string }): Html => (
  <Card title="Delete this agent">
    <p class="faint">Its revisions, cases, runs and proposals go with it. The audit log stays.</p>
    <Call
      to={target(deleteAgent, { agent })}
      next={AT}
      done="The agent is deleted."
      sure={`Delete ${agent}? This cannot be undone.`}
    >
      <Submit class="danger">Delete {agent}</Submit>
    </Call>
  </Card>
);

settingsPage(
  "Agents",
  { path: AT, summary: "An agent's budget, runtime and automation switch", input: agentInput },
  async ({ services, read, may }, { agent }) => {
    const runtime = await services.runtimeOf(agent);
    const { settings, hasModel, package: own } = runtime;
    const [names, record, spend] = await Promise.all([
      services.agentNames(),
      services.agents.get(agent),
      read(getSpend, { agent }),
    ]);
    const { automation, daily_cap_cents, experiment_share } = settings;
    const { llm, model_for = "all", evaluation } = own.profile;
    const to = target(configureAgent, { agent });
    const facts = {
      "Spent today": `${dollars(spend.total_microdollars)} of ${dollars(spend.cap_microdollars)}, in ${count(spend.calls, "model call")}`,
      "By experiments": dollars(spend.experiment_microdollars),
    };
    return [
      <AgentTabs at={AT} names={names} agent={agent} />,
      <Card title="Automation" actions={<Badge tone={automation ? "good" : "bad"}>{automation ? "On" : "Off"}</Badge>}>
        <p class="faint">
          While it is off, {agent} calls no model and nothing is proposed. Work that needs a model waits.
        </p>
        <Call to={to} done={automation ? "Automation is off." : "Automation is on."}>
          <Submit
            name={fieldOf(configureAgent, "settings.automation")}
            value={String(!automation)}
            data-as="json"
            class={automation ? "danger" : "primary"}
          >
            Turn it {automation ? "off" : "on"}
          </Submit>
        </Call>
      </Card>,
      <Card title="Daily budget">
        <Facts facts={facts} />
        <Call to={to} done="The budget is saved.">
          <AmountInput
            label="Cap, in US dollars a day"
            name={fieldOf(configureAgent, "settings.daily_cap_cents")}
            cents={daily_cap_cents}
            required
          />
          <Input
            label="The share for experiments, in percent"
            type="number"
            name={fieldOf(configureAgent, "settings.experiment_share")}
            data-as="percent"
            min={0}
            max={90}
            value={Math.round(100 * experiment_share)}
            required
          />
          {llm !== "rules" && !own.learning?.study && (
            <Input
              label="Model calls for one search"
              type="number"
              name={fieldOf(configureAgent, "settings.search_calls")}
              data-as="json"
              data-empty="null"
              min={SearchCalls.minValue}
              max={SearchCalls.maxValue}
              value={settings.search_calls ?? ""}
              placeholder="By the number of cases"
            />
          )}
          <Submit>Save</Submit>
        </Call>
      </Card>,
      <Card title="Runtime">
        <Facts
          facts={{
            "Runs on": RUNS_ON[llm],
            ...(llm === "letta" && { Letta: runtime.llm.missing ?? "Reached through the executor" }),
            ...(llm === "process" && { Process: (await runtime.llm.fault?.()) ?? "Connected" }),
            [llm === "letta" || llm === "process" ? "The proposer's model" : "Model"]: hasModel
              ? (own.profile.model ?? "The default one")
              : "None is configured: set MAZDA_MODEL_URL and MAZDA_MODEL",
          }}
        />
        {own.name === "mazda" && evaluation === "finance" && (
          <Call to={to} done="The runtime is saved." sure="Proposals that are still open will be closed. Go on?">
            <Select
              label="Read receipts with"
              name={fieldOf(configureAgent, "profile.llm")}
              choices={{ rules: "The rules", model: "The model", letta: "The fleet on Letta" }}
              value={llm}
            />
            <Select
              label="If not with the rules, which ones"
              name={fieldOf(configureAgent, "profile.model_for")}
              choices={{ all: "All of them", held: "Those that the rules would hold" }}
              value={model_for}
              data-was={model_for}
            />
            <Submit>Save</Submit>
          </Call>
        )}
      </Card>,
      llm !== "rules" && <Models to={to} profile={own.profile} />,
      agent === SUZUKI && <Refactor to={to} settings={settings} />,
      may(addAgent) && <Register />,
      Boolean(record?.first_wrapper) && <Delete agent={agent} />,
    ];
  },
);
