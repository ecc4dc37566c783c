import { join } from "node:path";
import { sdkSettings } from "../../executor/config.ts";
import { loadSdk } from "../../executor/sdk/load.ts";
import { workshopSettings } from "../../executor/workshop/config.ts";
import { createWorkshop } from "../../executor/workshop/workshop.ts";
import { addressesIn, chatReaders, configuredBots } from "../../shared/agents/manager/channels/configured.ts";
import type { WorkshopState } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { relayedWorkshop } from "../../shared/agents/suzuki/workshop.ts";
import { interruptionOf } from "../../shared/core/outage.ts";
import { createLink, type Link } from "../../shared/core/platform/link.ts";
import { tunnelOf } from "../../shared/core/platform/tunnel.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import type { Clock } from "../../shared/core/time.ts";
import { counted } from "../../shared/core/wording.ts";
import { LettaServer } from "../../shared/fleet/contracts/letta.ts";
import { configuredLetta } from "../../shared/fleet/letta/index.ts";
import { configuredIntuit } from "../../shared/quickbooks/intuit/index.ts";
import { check, type Finding, inTime, notConfigured, ok, problem, type Variables, type Verdict } from "./finding.ts";
import { modelVerdict } from "./model.ts";
import { KNOWN, valueFaults } from "./variables.ts";

const clock: Clock = { now: () => new Date(), newId: (prefix) => `${prefix}_${crypto.randomUUID()}` };

const repositoryVerdicts = ({ repositories }: WorkshopState): Verdict[] =>
  repositories.flatMap(({ path, problems }) =>
    problems.length > 0 ? problems.map((each) => problem(`${path}: ${each}`)) : ok(`${path} can be hunted.`),
  );

async function repositories(variables: Variables, data: string): Promise<Verdict | Verdict[]> {
  if (!variables.MAZDA_REPOSITORIES) return notConfigured("MAZDA_REPOSITORIES");
  const workshop = await createWorkshop(workshopSettings(variables), join(data, "executor"));
  const verdicts = repositoryVerdicts(await workshop.state().finally(workshop.close));
  return verdicts.length > 0 ? verdicts : ok("MAZDA_REPOSITORIES lists none.");
}

async function executor({ MAZDA_VPC_SERVICE_ID }: Variables, link: Link | null): Promise<Verdict | Verdict[]> {
  if (MAZDA_VPC_SERVICE_ID) return ok("Not contacted: only a deployed Worker can use the VPC binding.");
  if (!link) return ok("`mazda serve` starts its own.");
  const state = await inTime("MAZDA_EXECUTOR_URL", relayedWorkshop(link).state());
  return [ok("It answers, and takes the token."), ...repositoryVerdicts(state)];
}

async function letta(variables: Variables, link: Link | null): Promise<Verdict> {
  if (variables.MAZDA_LETTA_URL) {
    await inTime("MAZDA_LETTA_URL", configuredLetta(variables).server());
    return ok("It answers, and takes the token.");
  }
  if (!link) return notConfigured("MAZDA_LETTA_URL");
  return inTime("The executor's Letta", link.call("/letta/server", {}, LettaServer)).then(
    () => ok("It answers through the executor."),
    (error: unknown) =>
      interruptionOf(error)?.code === "no_letta"
        ? notConfigured("MAZDA_LETTA_URL, on the executor")
        : problem(messageOf(error)),
  );
}

async function sdk(variables: Variables): Promise<Verdict> {
  const { path, api } = sdkSettings(variables);
  if (!path) return notConfigured("MAZDA_SDK_PATH");
  await loadSdk(path);
  return "fault" in api ? problem(api.fault) : ok("It loads.");
}

function mattermost(variables: Variables): Verdict | Promise<Verdict[]> {
  const bots = [...configuredBots(variables, clock)];
  if (bots.length === 0) return notConfigured("MAZDA_MATTERMOST_URL");
  if (chatReaders(variables).users.length === 0) {
    return problem("Nobody may ask the bot.", "List the usernames or ids of those who may in MAZDA_MATTERMOST_USERS.");
  }
  const asked = bots.map(([agent, chat]) =>
    inTime("MAZDA_MATTERMOST_URL", chat.me()).then(
      ({ username }) => ok(`${agent} is @${username}.`),
      (error: unknown) => problem(`${agent}: ${messageOf(error)}`, "Check the address and the bot's token."),
    ),
  );
  return Promise.all(asked);
}

function email({ MAZDA_EMAIL_ADDRESS: own, MAZDA_EMAIL_SENDERS: senders }: Variables): Verdict {
  if (!own) return notConfigured("MAZDA_EMAIL_ADDRESS");
  if (addressesIn(own).length === 0) return problem("MAZDA_EMAIL_ADDRESS holds no e-mail address.", "Correct it.");
  const allowed = addressesIn(senders).length;
  if (allowed === 0) return problem("All mail is rejected.", "List the senders' addresses in MAZDA_EMAIL_SENDERS.");
  return ok(`${counted(allowed, "sender")} may write. No mail was sent.`);
}

const notices = ({ MAZDA_NOTIFY_URL }: Variables): Verdict =>
  MAZDA_NOTIFY_URL ? ok("Not contacted: `mazda notices --test` sends one.") : notConfigured("MAZDA_NOTIFY_URL");

function quickbooks(variables: Variables): Verdict {
  if (!Object.keys(variables).some((name) => name.startsWith("MAZDA_QUICKBOOKS_"))) {
    return notConfigured("MAZDA_QUICKBOOKS_*");
  }
  const intuit = configuredIntuit(variables, clock);
  return typeof intuit === "string" ? problem(intuit) : ok("Its settings are complete. Intuit was not contacted.");
}

/** In this process and with the product's own clients, so that none of it needs a running server. */
export async function checkServices(variables: Variables, data: string): Promise<Finding[]> {
  const malformed = KNOWN.filter((name) => variables[name] && valueFaults(name, variables[name]).length > 0);
  /** A value that is malformed has had its line, and is sent nowhere. */
  const service = (name: string, uses: RegExp, look: Parameters<typeof check>[1]): Promise<Finding[]> =>
    malformed.some((variable) => uses.test(variable)) ? Promise.resolve([]) : check(name, look);

  const tunnel = variables.MAZDA_VPC_SERVICE_ID ? null : tunnelOf(variables);
  const link = tunnel && createLink({ ...tunnel, pauses_ms: [] });
  const reached = service("Executor", /_EXECUTOR_|_TUNNEL_/, () => executor(variables, link));
  /** Or Letta's line would repeat the executor's problem. */
  const workingLink = async (): Promise<Link | null> => ((await reached)[0]?.status === "ok" ? link : null);

  const found = await Promise.all([
    service("Model", /MAZDA_MODEL_/, () => modelVerdict(variables, "openai")),
    service("Anthropic", /_ANTHROPIC_/, () => modelVerdict(variables, "anthropic")),
    service("Google", /MAZDA_GOOGLE_/, () => modelVerdict(variables, "google")),
    reached,
    service("Letta", /_LETTA_/, async () => letta(variables, variables.MAZDA_LETTA_URL ? null : await workingLink())),
    service("Agent SDK", /_SDK_/, () => sdk(variables)),
    check("Repositories", () => repositories(variables, data)),
    service("Mattermost", /_MATTERMOST_/, () => mattermost(variables)),
    check("E-mail", () => email(variables)),
    service("Notices", /_NOTIFY_/, () => notices(variables)),
    service("QuickBooks", /_QUICKBOOKS_/, () => quickbooks(variables)),
  ]);
  return found.flat();
}
