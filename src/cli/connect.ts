import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Api, createApi } from "./api.ts";
import { lockPath, readNote } from "./data-folder.ts";
import { mazdaVariables } from "./environment.ts";
import { takeLock } from "./local/lock.ts";
import type { ServerOptions } from "./options.ts";
import { closeOnStop } from "./stop.ts";

/** A server holds its lock for a few seconds before it says where it listens. */
const START_WAIT_MS = 15_000;

function localUrl(data: string): string | undefined {
  if (!existsSync(lockPath(data))) return undefined;
  const giveUpAt = Date.now() + START_WAIT_MS;
  while (Date.now() < giveUpAt) {
    // A killed server leaves its note behind, and whatever has that port now must not be sent the token.
    const release = takeLock(lockPath(data), 20);
    release?.();
    if (release) return undefined;
    const note = readNote(data, "server.json");
    if (note) return JSON.parse(note).url;
  }
  throw new Error(`The server on ${resolve(data)} is still starting. Try again in a moment.`);
}

/** The server that the user named, or else the one that is running on the data folder. Null when there is neither. */
export function findServer({ url: given, data, entity }: ServerOptions): Api | null {
  const { MAZDA_URL, MAZDA_TOKEN } = mazdaVariables();
  const named = given ?? MAZDA_URL;
  if (named !== undefined && !/^https?:$/.test(URL.parse(named)?.protocol ?? "")) {
    throw new Error(`"${named}" is not a server's address. It should look like http://127.0.0.1:8787.`);
  }
  const url = named ?? localUrl(data);
  if (!url) return null;
  const token = MAZDA_TOKEN ?? (named ? undefined : readNote(data, "token"));
  if (!token) throw new Error(`Set MAZDA_TOKEN to the token of the server at ${url}.`);
  return createApi({ url, token, entity });
}

export function connect(options: ServerOptions): Api {
  const api = findServer(options);
  if (api) return api;
  throw new Error(
    `No server is running on ${resolve(options.data)}. Start one with \`mazda serve\`, or give --data or --url.`,
  );
}

/** Works with empty books in a temporary folder. It takes no MAZDA_* variable, so it reaches nothing of the user's. */
export async function withThrowAway<Result>(work: (api: Api) => Promise<Result>): Promise<Result> {
  const { startInstance } = await import("./local/instance.ts");
  const instance = await closeOnStop(startInstance());
  try {
    return await work(createApi(instance));
  } finally {
    await instance.close();
  }
}
