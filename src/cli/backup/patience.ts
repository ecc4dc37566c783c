import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../api.ts";

const TRIES = 5;
const FIRST_WAIT_MS = 200;

/** One lost request among many thousands must not end the run. Only for calls that can be made twice. */
export async function patiently<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      const isRefused = error instanceof ApiError && (error.status < 500 || error.code === "restoring");
      if (isRefused || tries === TRIES) throw error;
      await sleep(FIRST_WAIT_MS * 2 ** (tries - 1));
    }
  }
}
