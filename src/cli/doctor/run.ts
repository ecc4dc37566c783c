import { resolve } from "node:path";
import { messageOf } from "../../shared/core/refusal.ts";
import { findServer } from "../connect.ts";
import { mazdaVariables } from "../environment.ts";
import type { ServerOptions } from "../options.ts";
import { folderVerdicts, holderOf, portVerdict, releaseVerdicts } from "./data.ts";
import { check, type Finding, ok, problem, type Variables, warning } from "./finding.ts";
import { checkServer } from "./server.ts";
import { checkServices } from "./services.ts";
import { valueFaults, variableVerdicts } from "./variables.ts";

export type DoctorOptions = ServerOptions & { port: number };

/** Below this, a value would be found inside ordinary words. */
const SHORTEST_HIDDEN = 6;

async function checkRunning(options: DoctorOptions, { MAZDA_URL, MAZDA_TOKEN }: Variables): Promise<Finding[]> {
  const [mistyped] = options.url === undefined ? [] : valueFaults("MAZDA_URL", options.url);
  if (mistyped) return check("Server", () => problem(mistyped.replace("MAZDA_URL", "--url")));
  const used = Object.entries({ MAZDA_URL: options.url ?? MAZDA_URL, MAZDA_TOKEN });
  if (used.some(([name, value]) => value && valueFaults(name, value).length > 0)) return [];
  try {
    const api = findServer(options);
    return api ? await checkServer(api) : [];
  } catch (error) {
    return check("Server", () => problem(messageOf(error)));
  }
}

/** The data folder, the port, and the server that is named or has that folder. */
async function checkPlace(options: DoctorOptions, variables: Variables): Promise<Finding[]> {
  const data = resolve(options.data);
  const named = (options.url ?? variables.MAZDA_URL) !== undefined;
  const folder = await check("Data folder", () => folderVerdicts(data));
  const usable = folder[0]?.status === "ok";
  const holder = usable ? holderOf(data) : null;
  const use = await check("Data folder", () => {
    if (!holder) return usable ? releaseVerdicts(data) : [];
    if (holder.pid) return ok(`It is locked by the server with process id ${holder.pid}.`);
    return warning("A server is still starting on it.", "Run this again in a moment.");
  });
  if (named || holder?.pid) return [...folder, ...use, ...(await checkRunning(options, variables))];
  if (holder) return [...folder, ...use];
  const port = await check("Port", () => portVerdict(options.port));
  return [...folder, ...use, ...port, { check: "Server", ...ok("None is running on the data folder.") }];
}

/** No check quotes a secret, but a service's own words may. */
function withoutSecrets(findings: Finding[], variables: Variables): Finding[] {
  const secrets = Object.entries(variables)
    .filter(([name]) => /TOKEN$|KEY$|SECRET$|NOTIFY_URL$/.test(name))
    .map(([, value]) => value)
    .filter((value) => value.length >= SHORTEST_HIDDEN);
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  return findings.map((each) => ({ ...each, detail: hide(each.detail), advice: each.advice && hide(each.advice) }));
}

/** All that depends on the options and the variables. */
export async function checkSetUp(options: DoctorOptions): Promise<Finding[]> {
  const variables = mazdaVariables();
  const names = Object.keys(process.env).filter((name) => process.env[name]?.trim());
  const found = await Promise.all([
    checkPlace(options, variables),
    check("Variables", () => variableVerdicts(variables, names)),
    checkServices(variables, resolve(options.data)),
  ]);
  return withoutSecrets(found.flat(), variables);
}
