import { getMe } from "../../shared/access/operations.ts";
import { counted } from "../../shared/core/wording.ts";
import { getOcr } from "../../shared/documents/operations/documents.ts";
import { getHealth, listCrons, listFailures, listNotices } from "../../shared/work/operations.ts";
import { type Api, ApiError } from "../api.ts";
import { check, type Finding, inTime, ok, problem, type Verdict, warning } from "./finding.ts";

async function health(api: Api): Promise<Verdict> {
  const { status } = await api.call(getHealth);
  if (status !== "ok") throw new Error(`What answers at ${api.url} is not Mazda.`);
  return ok(`${api.url} is up.`);
}

async function token(api: Api): Promise<Verdict> {
  const { name, role } = await api.call(getMe);
  return ok(`It is ${name}'s, with the role ${role}.`);
}

async function work(api: Api): Promise<Verdict[]> {
  const [failures, notices] = await Promise.all([api.list(listFailures), api.list(listNotices, { status: "open" })]);
  const stopped = `${counted(failures.length, "piece")} of work failed.`;
  const outages = notices.filter(({ kind }) => kind === "outage" || kind === "budget");
  return [
    failures.length > 0 ? warning(stopped, "`mazda failures` says why, and tries it again.") : ok("None has failed."),
    ...outages.map(({ title }) => warning(`${title}.`, "`mazda notices` says why.")),
  ];
}

async function crons(api: Api): Promise<Verdict | Verdict[]> {
  const states = await api.list(listCrons);
  const late = states.filter((state) => state.late);
  const advice = "Restart `mazda serve`. On Cloudflare, deploy again and check the scheduler's triggers.";
  if (late.length > 0) return late.map(({ name, last_at }) => problem(`The ${name} last ran at ${last_at}.`, advice));
  return ok(
    states.some(({ last_at }) => last_at) ? "None is late." : "None has fired yet; one should within a minute.",
  );
}

async function ocr(api: Api): Promise<Verdict> {
  const { engine, detail, advice } = await api.call(getOcr);
  return engine === "tesseract" ? warning(detail, advice) : ok(detail);
}

/** A narrow token or an older server is no fault of the set-up. */
function unlessHidden(error: unknown): Verdict {
  if (!(error instanceof ApiError) || ![403, 404].includes(error.status)) throw error;
  return warning(
    "Not checked.",
    error.status === 403 ? "Use a token that may read." : "The server is an older release.",
  );
}

/** Each step is taken only if the one before it went well. */
export async function checkServer(api: Api): Promise<Finding[]> {
  const ask = <Result>(look: (api: Api) => Promise<Result>): Promise<Result> => inTime(api.url, look(api));
  const up = await check("Server", () => ask(health), "Start it, or correct --url or MAZDA_URL.");
  if (up[0]?.status !== "ok") return up;
  const known = await check("Token", () => ask(token), "Set MAZDA_TOKEN to a token of this server.");
  if (known[0]?.status !== "ok") return [...up, ...known];
  const rest = await Promise.all([
    check("Work", () => ask(work).catch(unlessHidden)),
    check("Server's OCR", () => ask(ocr).catch(unlessHidden)),
    check("Crons", () => ask(crons).catch(unlessHidden)),
  ]);
  return [...up, ...known, ...rest.flat()];
}
