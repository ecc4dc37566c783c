import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect } from "vitest";
import { type Server, startServer } from "../support/server.ts";
import { startLlama } from "./llama.ts";

/** The real Workers on a real model, for all the tests of a file. */
export function useLiveServer(variables: Record<string, string> = {}) {
  let llama: Awaited<ReturnType<typeof startLlama>> | undefined;
  const server = {} as Server;

  /** The usual wait gives up after a minute, which one call to the model can take. */
  async function idle() {
    while ((await server.get("/v1/status")).pending > 0) {
      expect(llama?.isRunning(), "llama-server is running").toBe(true);
      await sleep(2_000);
    }
  }

  beforeAll(async () => {
    llama = await startLlama();
    console.log(llama.description);
    Object.assign(server, await startServer({ variables: { ...llama.variables, ...variables } }), { idle });
  });
  afterAll(async () => {
    await server.close?.();
    await llama?.close();
  });
  return server;
}
