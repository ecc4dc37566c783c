import { mkdirSync } from "node:fs";
import { rateLimitFaults } from "../shared/access/contracts/rate-limits.ts";
import { startCrons } from "./crons.ts";
import { lockPath, readNote, removeNote, writeNote } from "./data-folder.ts";
import { newToken, startInstance } from "./local/instance.ts";
import { takeLock } from "./local/lock.ts";
import { MiniflareCoreError } from "./local/miniflare.ts";
import { INSTALLED } from "./package.ts";

/** Long enough for a server that was just told to stop. */
const LOCK_WAIT_MS = 2_000;

export interface Server {
  url: string;
  token: string;
  close(): Promise<void>;
}

function keptToken(data: string): string {
  const kept = readNote(data, "token");
  if (kept) return kept;
  const token = newToken();
  writeNote(data, "token", token);
  return token;
}

/** npm keeps for itself any flag that comes before `--`. */
const SERVE_WITH = INSTALLED ? "mazda serve" : "npm start --";

/** An instance with its state in `data`, which it has to itself, and with its crons firing. */
export async function startServer(data: string, port: number, variables: Record<string, string>): Promise<Server> {
  const [mistyped] = rateLimitFaults(variables);
  if (mistyped) throw new Error(mistyped);
  await using cleanUp = new AsyncDisposableStack();
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const release = takeLock(lockPath(data), LOCK_WAIT_MS);
  if (!release) throw new Error(`Another server is already using ${data}. Stop it, or give this one another --data.`);
  cleanUp.defer(release);
  removeNote(data, "server.json");

  const token = variables.MAZDA_TOKEN ?? keptToken(data);
  const instance = await startInstance({ data, port, variables: { ...variables, MAZDA_TOKEN: token } }).catch(
    (thrown: unknown) => {
      // Disposing of a Miniflare that failed to start throws again, and that wraps the cause.
      const error: unknown = thrown instanceof SuppressedError ? thrown.suppressed : thrown;
      const taken = error instanceof MiniflareCoreError && error.code === "ERR_ADDRESS_IN_USE";
      const advice = `If Mazda is running already, stop it. Or add another port, as in \`${SERVE_WITH} --port 8790\`.`;
      throw taken ? new Error(`Port ${port} is already in use. ${advice}`) : error;
    },
  );
  cleanUp.defer(instance.close);
  cleanUp.defer(startCrons(instance, data));
  writeNote(data, "server.json", JSON.stringify({ url: instance.url, pid: process.pid }));
  cleanUp.defer(() => removeNote(data, "server.json"));

  const running = cleanUp.move();
  return { url: instance.url, token, close: () => running.disposeAsync() };
}
