import type { Clock } from "../../../core/time.ts";
import type { BotStates, Channels, ChatReaders } from "../contracts/channels.ts";
import { ACCOUNTING_MANAGER } from "../contracts/mailbox.ts";
import { mattermostChat } from "./mattermost/client.ts";

export interface ChannelsEnv {
  MAZDA_MATTERMOST_URL?: string;
  MAZDA_MATTERMOST_TOKEN?: string;
  MAZDA_MATTERMOST_USERS?: string;
  MAZDA_EMAIL_ADDRESS?: string;
  MAZDA_EMAIL_SENDERS?: string;
  LOCAL_OUTBOX?: string;
}

/** Split at its spaces, `role = value` would give that role's value to the accounting manager. */
const entries = (list = ""): string[] =>
  list
    .replace(/\s*=\s*/g, "=")
    .split(/[\s,;]+/)
    .filter(Boolean);

/** Also from a list copied out of a mail program, with names and angle brackets. */
export const addressesIn = (list = ""): string[] =>
  entries(list.toLowerCase().replace(/[<>"]/g, " ")).filter((entry) => entry.includes("@"));

/** `agent=value` is that agent's, and a bare value the accounting manager's. */
function byAgent(values: string[]): [agent: string, value: string][] {
  return values.map((entry) => {
    const [, agent = ACCOUNTING_MANAGER, value = entry] = /^([\w-]+)=(.+)$/.exec(entry) ?? [];
    return [agent, value];
  });
}

export function configuredBots(env: ChannelsEnv, clock: Clock): Channels["bots"] {
  const url = env.MAZDA_MATTERMOST_URL;
  const tokens = byAgent(entries(env.MAZDA_MATTERMOST_TOKEN));
  return new Map(url ? tokens.map(([agent, token]) => [agent, mattermostChat(url, token, clock)]) : []);
}

/** A channel is written as Mattermost links to one: `~finance`. */
export function chatReaders({ MAZDA_MATTERMOST_USERS: list = "" }: ChannelsEnv): ChatReaders {
  const named = entries(list.toLowerCase().replaceAll("@", ""));
  return {
    users: named.filter((entry) => !entry.startsWith("~")),
    rooms: named.filter((entry) => entry.startsWith("~")).map((entry) => entry.slice(1)),
  };
}

export function configuredChannels(env: ChannelsEnv, botStates: BotStates, clock: Clock): Channels {
  return {
    bots: configuredBots(env, clock),
    botStates,
    chatReaders: chatReaders(env),
    addresses: new Map(byAgent(addressesIn(env.MAZDA_EMAIL_ADDRESS))),
    senders: addressesIn(env.MAZDA_EMAIL_SENDERS),
    localOutbox: env.LOCAL_OUTBOX ?? null,
  };
}
