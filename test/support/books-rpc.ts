import { json } from "node:stream/consumers";
import type { V4WorkerOptions } from "miniflare";
import { type InstanceOptions, startInstance } from "../../src/cli/local/instance.ts";
import { CoreHeaders } from "../../src/cli/local/miniflare.ts";
import { request } from "../../src/cli/request.ts";
import type { Json } from "./caller.ts";

const NAME = "books-caller";
/** JSON has no such value, and a method may tell it from null or from a field that is absent. */
const UNDEFINED = "<undefined>";

const SCRIPT = `
  function revived(value) {
    if (value === "${UNDEFINED}") return undefined;
    if (value && typeof value === "object") for (const key of Object.keys(value)) value[key] = revived(value[key]);
    return value;
  }
  export default {
    async fetch(request, { BOOKS }) {
      const { entity, method, args } = revived(await request.json());
      try {
        return Response.json({ result: (await BOOKS.getByName(entity)[method](...args)) ?? null });
      } catch (error) {
        return Response.json({ error: { ...error, name: error.name, message: error.message } });
      }
    },
  };`;

const callerBeside = (api: V4WorkerOptions): V4WorkerOptions => ({
  name: NAME,
  modules: true,
  script: SCRIPT,
  cacheAPI: false,
  compatibilityDate: "2026-12-01",
  durableObjects: { BOOKS: api.durableObjects.BOOKS },
});

/** An instance with one more Worker, for `callBooks`. */
export const startWithCaller = ({ rewire = (all) => all, ...options }: InstanceOptions = {}) =>
  startInstance({ ...options, rewire: (all) => [...rewire(all), callerBeside(all[0])] });

/** Calls a method of an entity's Books in one request. Miniflare's own stubs take several, and block this thread for each. */
export async function callBooks(url: string, entity: string, method: string, args: unknown[]): Promise<Json> {
  const body = JSON.stringify({ entity, method, args }, (_, value) => (value === undefined ? UNDEFINED : value));
  const reply = await request(url, { method: "POST", headers: { [CoreHeaders.ROUTE_OVERRIDE]: NAME }, body });
  if (!reply.ok) throw new Error(`${NAME} answered ${reply.status}. Start the server with startServer or useServer.`);
  const { result, error }: Json = await json(reply.body);
  if (error) throw Object.assign(new Error(), error);
  return result;
}
