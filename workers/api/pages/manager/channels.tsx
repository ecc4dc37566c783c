import type { ChannelState } from "../../../../src/shared/agents/manager/contracts/channels.ts";
import { Badge, Card, type Tone } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { inWords, moment } from "../parts/words.ts";

const NAMES: Record<ChannelState["channel"], string> = { inbox: "Inbox", mattermost: "Mattermost", email: "E-mail" };
const TONES: Record<ChannelState["state"], Tone> = {
  ready: "good",
  not_configured: "",
  starting: "busy",
  failing: "bad",
};

export const Channels = ({ agent, states }: { agent: string; states: ChannelState[] }): Html => (
  <Card title="Channels">
    <ul class="plain stack">
      {states
        .filter((each) => each.agent === null || each.agent === agent)
        .map(({ channel, state, detail, polled_at }) => (
          <li>
            <p>
              <strong>{NAMES[channel]}</strong> <Badge tone={TONES[state]}>{inWords(state)}</Badge>
            </p>
            <p class="faint loose">
              {detail} {polled_at && `Last polled on ${moment(polled_at)}.`}
            </p>
          </li>
        ))}
    </ul>
  </Card>
);
