import { isIP } from "node:net";
import { rateLimitFaults } from "../../shared/access/contracts/rate-limits.ts";
import { namesReadBy } from "../variables.ts";

export const API = "mazda-api";
const SCHEDULER = "mazda-scheduler";
const OBJECTS = "mazda-objects";
const MAX_SECRET_BYTES = 5_000;
const HOSTNAME = /^(?:[a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{1,62}$/i;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const LOOPBACK = /^(?:(?:.*\.)?localhost|127\.[\d.]+|\[::1\])$/;
/** A name with no dot, or under an ending that only a private network's own DNS knows. */
const PRIVATE_NAME =
  /^[^.]*$|\.(?:localhost|local|localdomain|internal|intranet|private|lan|home|corp|arpa|svc|consul|docker|onion|alt)$/;

export type Variables = Record<string, string>;

/**
 * No Worker reads these. They are kept as secrets so that a later deploy can see that they were used: one that forgot
 * them would open workers.dev beside a domain that Access guards, or cut the way to the private host.
 */
const SHAPING = namesReadBy("deploy");
/** Likewise, a deploy without the address would take away the binding that sends the answers. */
const EACH_TIME = [...SHAPING, "MAZDA_EMAIL_ADDRESS"];

/** What each Worker is given. The judge reads nothing, and Letta's settings stay on the private host. */
export const READS: Record<string, string[]> = {
  [API]: [...namesReadBy("api"), ...SHAPING],
  [SCHEDULER]: namesReadBy("scheduler"),
  [OBJECTS]: namesReadBy("objects"),
};

export const NEEDS: [string, string][] = [
  ["MAZDA_EXECUTOR_URL", "MAZDA_EXECUTOR_TOKEN"],
  ["MAZDA_VPC_SERVICE_ID", "MAZDA_EXECUTOR_URL"],
  ["MAZDA_MATTERMOST_URL", "MAZDA_MATTERMOST_TOKEN"],
  ["MAZDA_MATTERMOST_TOKEN", "MAZDA_MATTERMOST_URL"],
  ["MAZDA_EMAIL_SENDERS", "MAZDA_EMAIL_ADDRESS"],
  ["MAZDA_TUNNEL_CLIENT_ID", "MAZDA_TUNNEL_CLIENT_SECRET"],
  ["MAZDA_TUNNEL_CLIENT_SECRET", "MAZDA_TUNNEL_CLIENT_ID"],
  ["MAZDA_ACCESS_TEAM_URL", "MAZDA_ACCESS_AUD"],
  ["MAZDA_ACCESS_AUD", "MAZDA_ACCESS_TEAM_URL"],
];

export const isRead = (name: string): boolean => Object.values(READS).some((names) => names.includes(name));

/** The parser has turned every spelling of an IP address, such as 0x7f.1 or 2130706433, into the usual one. */
const hostOf = ({ hostname }: URL): string => hostname.replace(/\.+$/, "");

/** Why nothing on the internet can use this host. A Worker's `fetch` refuses a public IP address too. */
function whyUnreachable(host: string): string | null {
  if (LOOPBACK.test(host)) return "names this machine";
  if (host.startsWith("[") || isIP(host)) return "is an IP address";
  return PRIVATE_NAME.test(host) ? "is a name on a private network" : null;
}

function addressFaults(name: string, value: string, variables: Variables): string[] {
  const url = URL.parse(value);
  if (!url || !["http:", "https:"].includes(url.protocol)) return [`${name} must be an address that begins https://.`];
  const executor = name === "MAZDA_EXECUTOR_URL";
  if (executor && variables.MAZDA_VPC_SERVICE_ID) return [];
  const why = whyUnreachable(hostOf(url));
  if (why) {
    const instead = `Use a public hostname, such as a Cloudflare Tunnel's${executor ? ", or set MAZDA_VPC_SERVICE_ID" : ""}.`;
    return [`${name} ${why}, which a deployed Worker cannot reach. ${instead}`];
  }
  if (url.protocol === "http:")
    return [`${name} must begin https://, or keys and documents would travel in the clear.`];
  const clash = executor && hostOf(url) === variables.MAZDA_DOMAIN?.toLowerCase();
  return clash ? ["MAZDA_DOMAIN is the Tunnel's own hostname. Give the dashboard another."] : [];
}

/** What is wrong with a value that is no address, wherever it is used. */
export function shapeFaults(name: string, value: string): string[] {
  if (name === "MAZDA_DOMAIN" && (!HOSTNAME.test(value) || whyUnreachable(value.toLowerCase()))) {
    return [`${name} must be a bare hostname that is public, such as books.example.org.`];
  }
  if (name === "MAZDA_VPC_SERVICE_ID" && !UUID.test(value)) {
    return [`${name} must be the id that \`npx wrangler vpc service list\` shows.`];
  }
  return rateLimitFaults({ [name]: value });
}

/** What is wrong with the values themselves. No message repeats a value. */
export function valueFaults(variables: Variables): string[] {
  return Object.entries(variables).flatMap(([name, value]) => {
    if (!isRead(name)) return [];
    if (Buffer.byteLength(value) > MAX_SECRET_BYTES) return [`${name} is over the 5 KB that a secret may hold.`];
    return name.endsWith("_URL") ? addressFaults(name, value, variables) : shapeFaults(name, value);
  });
}

/** What is missing, given the names of the secrets that the deployed API has already. */
export function missingFaults(variables: Variables, deployed: string[]): string[] {
  const has = (name: string): boolean => name in variables || deployed.includes(name);
  const forgotten = EACH_TIME.filter((name) => deployed.includes(name) && !(name in variables));
  return [
    ...(has("MAZDA_TOKEN") ? [] : ["Set MAZDA_TOKEN to a long random secret. Without it every request is refused."]),
    ...NEEDS.filter(([one, other]) => has(one) && !has(other)).map(([one, other]) => `${one} needs ${other} too.`),
    ...forgotten.map(
      (name) =>
        `The last deploy had ${name}. Set it again, or give it up with: npx wrangler secret delete ${name} --name ${API}`,
    ),
  ];
}
