import { closest, distance } from "fastest-levenshtein";
import { Webhook } from "standardwebhooks";
import { counted } from "../../shared/core/wording.ts";
import { NEEDS, shapeFaults } from "../deploy/settings.ts";
import { VARIABLES } from "../variables.ts";
import { ok, problem, type Variables, type Verdict, warning } from "./finding.ts";

export const KNOWN: string[] = VARIABLES.map(({ name }) => name);

/** Beyond what a deploy refuses: the first does nothing without the second. */
const USELESS_ALONE: [string, string][] = [
  ["MAZDA_MODEL_KEY", "MAZDA_MODEL_URL"],
  ["MAZDA_ANTHROPIC_KEY", "MAZDA_ANTHROPIC_URL"],
  ["MAZDA_GOOGLE_KEY", "MAZDA_GOOGLE_URL"],
  ["MAZDA_LETTA_TOKEN", "MAZDA_LETTA_URL"],
  ["MAZDA_LETTA_MODEL", "MAZDA_LETTA_URL"],
  ["MAZDA_NOTIFY_SECRET", "MAZDA_NOTIFY_URL"],
  ["MAZDA_MATTERMOST_USERS", "MAZDA_MATTERMOST_URL"],
  ["MAZDA_EMAIL_ADDRESS", "MAZDA_EMAIL_SENDERS"],
];

/** Each goes whole into a header. Mattermost's is a list. */
const IN_A_HEADER = /^MAZDA_(?!MATTERMOST)(\w+_)?(TOKEN|KEY|CLIENT_SECRET)$/;
const SIGNING = ["MAZDA_WEBHOOK_SECRET", "MAZDA_NOTIFY_SECRET"];
const MOST_SLIPS = 2;
const SHORTEST_SAFE_TOKEN = 16;

function unknown(name: string, variables: Variables): Verdict[] {
  const meant = closest(name.toUpperCase(), KNOWN);
  const slip = distance(name.toUpperCase(), meant) <= MOST_SLIPS;
  const ours = /^MAZDA_/i.test(name);
  // With another prefix it may be another program's.
  const told = ours ? problem : warning;
  if (slip && !(meant in variables)) return [told(`Mazda does not read ${name}.`, `Did you mean ${meant}?`)];
  if (!ours) return [];
  return [warning(`Mazda does not read ${name}.`, `Unset it, or correct it: the nearest name is ${meant}.`)];
}

function signs(secret: string): boolean {
  try {
    return Boolean(new Webhook(secret));
  } catch {
    return false;
  }
}

function addressFaults(name: string, value: string): string[] {
  const url = URL.parse(value);
  const schemes = name === "MAZDA_LETTA_URL" ? ["ws", "wss", "http", "https"] : ["http", "https"];
  if (!url || !schemes.includes(url.protocol.slice(0, -1))) {
    return [`${name} must be an address that begins ${schemes.map((scheme) => `${scheme}://`).join(" or ")}.`];
  }
  return url.username || url.password ? [`${name} must not hold a user name or a password.`] : [];
}

/** No message repeats a value. */
export function valueFaults(name: string, value: string): string[] {
  if (name.endsWith("_URL")) return addressFaults(name, value);
  if (IN_A_HEADER.test(name) && !/^[!-~]+$/.test(value)) {
    return [`${name} holds a space, or a character that a header cannot carry. Copy it again.`];
  }
  if (SIGNING.includes(name) && !signs(value)) return [`${name} must be whsec_ followed by base64.`];
  return shapeFaults(name, value);
}

/** `names` are those of the whole environment, where a slip in the prefix would hide. */
export function variableVerdicts(variables: Variables, names: string[]): Verdict[] {
  const set = Object.entries(variables).filter(([name]) => KNOWN.includes(name));
  const halfSet = [...NEEDS, ...USELESS_ALONE].filter(([one, other]) => one in variables && !(other in variables));
  const { MAZDA_TOKEN: token, MAZDA_MODEL, MAZDA_MODEL_URL, MAZDA_ANTHROPIC_URL, MAZDA_GOOGLE_URL } = variables;
  const verdicts = [
    ...names.filter((name) => !KNOWN.includes(name)).flatMap((name) => unknown(name, variables)),
    ...set.flatMap(([name, value]) => valueFaults(name, value)).map((fault) => problem(fault)),
    ...halfSet.map(([one, other]) => problem(`${one} is set without ${other}.`, "Set both, or neither.")),
    ...(MAZDA_MODEL && !MAZDA_MODEL_URL && !MAZDA_ANTHROPIC_URL && !MAZDA_GOOGLE_URL
      ? [problem("MAZDA_MODEL is set without MAZDA_MODEL_URL.", "Set both, or neither.")]
      : []),
    ...(token && token.length < SHORTEST_SAFE_TOKEN
      ? [warning("MAZDA_TOKEN is short enough to guess.", `Use ${SHORTEST_SAFE_TOKEN} or more random characters.`)]
      : []),
  ];
  if (verdicts.length > 0) return verdicts;
  return [ok(set.length > 0 ? `No fault in ${counted(set.length, "variable")}.` : "None is set, and none is needed.")];
}
