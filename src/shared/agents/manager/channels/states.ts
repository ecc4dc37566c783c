import { type ChannelState, type Channels, NO_CHAT_USERS } from "../contracts/channels.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { roleFault } from "../roles.ts";

type Standing = Pick<ChannelState, "state" | "detail"> & Partial<ChannelState>;

const off = (variables: string): Standing => ({ state: "not_configured", detail: `Set ${variables}.` });

async function botStanding({ botStates, chatReaders }: Channels, agent: string): Promise<Standing> {
  if (chatReaders.users.length === 0) return { agent, state: "not_configured", detail: NO_CHAT_USERS };
  const bot = await botStates.get(agent);
  if (!bot) return { agent, state: "starting", detail: "It will be polled within a minute." };
  const { polled_at, fault, user, cursors, room_faults } = bot;
  const faults = fault ?? Object.values(room_faults).join(" ");
  if (faults) return { agent, polled_at, state: "failing", detail: faults };
  const who = "Only those in MAZDA_MATTERMOST_USERS may ask.";
  const detail = `Channels read by @${user?.username}: ${Object.keys(cursors).length}. ${who}`;
  return { agent, polled_at, state: "ready", detail };
}

async function mailStanding(services: ManagerDeps, agent: string, address: string): Promise<Standing> {
  const { senders, localOutbox } = services.channels;
  const unfit = await roleFault(services, agent);
  if (unfit) return { agent, state: "failing", detail: unfit };
  if (senders.length === 0) return { agent, ...off("MAZDA_EMAIL_SENDERS. Until then all mail is rejected") };
  const out = localOutbox
    ? `This local server delivers no mail: it keeps each answer as a file in ${localOutbox}.`
    : "Answers go out through Cloudflare.";
  return { agent, state: "ready", detail: `Senders allowed to write to ${address}: ${senders.length}. ${out}` };
}

export async function channelStates(services: ManagerDeps): Promise<ChannelState[]> {
  const { channels } = services;
  const rows = (channel: ChannelState["channel"], found: Standing[], otherwise: Standing): ChannelState[] =>
    (found.length > 0 ? found : [otherwise]).map((standing) => ({
      channel,
      agent: null,
      polled_at: null,
      ...standing,
    }));
  const bots = await Promise.all([...channels.bots.keys()].map((agent) => botStanding(channels, agent)));
  const mail = await Promise.all(
    [...channels.addresses].map(([agent, address]) => mailStanding(services, agent, address)),
  );
  return [
    ...rows("inbox", [], {
      state: "ready",
      detail: "Questions are asked on the Questions tab. A program calls POST /v1/agents/{agent}/inbox.",
    }),
    ...rows("mattermost", bots, off("MAZDA_MATTERMOST_URL, MAZDA_MATTERMOST_TOKEN and MAZDA_MATTERMOST_USERS")),
    ...rows("email", mail, off("MAZDA_EMAIL_ADDRESS and MAZDA_EMAIL_SENDERS")),
  ];
}
