import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import pLimit from "p-limit";
import { messageOf } from "../../../shared/core/refusal.ts";
import { ApiError } from "../../api.ts";
import { connect } from "../../connect.ts";
import { isJunk, isUnfinished } from "../../files.ts";
import type { ServerOptions } from "../../options.ts";
import { warn } from "../../output.ts";
import { documentWaiter, fileSource, type Outcome, outcomeOf, send, type UploadQuery } from "./upload.ts";

const RETRY_MS = 2_000;
const LOOK_EVERY_MS = 2_000;
const UPLOADS_AT_ONCE = 4;

export interface Watching {
  server: ServerOptions;
  query: UploadQuery;
  /** How long a file must stay unchanged to count as written. */
  quietMs: number;
  report(outcome: Outcome): void;
}

export interface Watcher {
  /** Rejects when nothing more can be sent, as with a wrong token. */
  failed: Promise<never>;
  close(): Promise<void>;
}

/** Sends what is in the folders and what arrives there. Nothing is moved or deleted, so a stop loses nothing. */
export async function watchFolders(folders: string[], { server, query, quietMs, report }: Watching): Promise<Watcher> {
  for (const folder of folders) {
    const facts = await stat(folder).catch(() => null);
    if (!facts?.isDirectory()) throw new Error(`${folder} is not a folder, so it cannot be watched.`);
  }
  const { promise: failed, reject } = Promise.withResolvers<never>();
  const limit = pLimit(UPLOADS_AT_ONCE);
  /** The files that are being dealt with. A change to one starts its turn again. */
  const turns = new Map<string, symbol>();
  let isDown = false;

  /** Finds the server afresh each time: after a restart it may have another port. */
  async function deliver(file: string): Promise<Outcome> {
    for (;;) {
      try {
        const api = connect(server);
        const sent = await send(api, fileSource(file), query, { patient: true });
        if (isDown) warn("The server is back.");
        isDown = false;
        return await outcomeOf(sent, documentWaiter(api));
      } catch (error) {
        if (error instanceof ApiError && [401, 403].includes(error.status)) throw error;
        if (!isDown) warn(`${messageOf(error)} Files will be sent when it answers.`);
        isDown = true;
        await sleep(RETRY_MS);
      }
    }
  }

  /** chokidar's own `awaitWriteFinish` passes over the files that are there at the start, written or not. */
  async function take(file: string): Promise<void> {
    const turn = Symbol(file);
    turns.set(file, turn);
    let [before, now] = ["", "unseen"];
    while (before !== now) {
      await sleep(before === "" ? 0 : quietMs);
      const facts = await stat(file).catch(() => null);
      if (turns.get(file) !== turn) return;
      // A scanner makes the empty file first, and writing to it is another event.
      if (!facts?.size) return void turns.delete(file);
      [before, now] = [now, `${facts.size} ${facts.mtimeMs}`];
    }
    await limit(async () => turns.get(file) === turn && report(await deliver(file)));
    if (turns.get(file) === turn) turns.delete(file);
  }

  const roots = new Set(folders.map((folder) => resolve(folder)));
  const ignored = (path: string): boolean =>
    !roots.has(resolve(path)) &&
    (resolve(path) === resolve(server.data) || isJunk(basename(path)) || isUnfinished(basename(path)));
  // A network share tells of no file that another machine writes, and a system has only so many watches to give.
  const watcher = watch(folders, { ignored, usePolling: true, interval: LOOK_EVERY_MS, binaryInterval: LOOK_EVERY_MS });
  watcher.on("add", (file) => take(file).catch(reject));
  watcher.on("change", (file) => take(file).catch(reject));
  watcher.on("error", (error) => warn(`mazda: while watching: ${messageOf(error)}`));
  await new Promise<void>((ready) => watcher.once("ready", ready));
  return { failed, close: () => watcher.close() };
}
