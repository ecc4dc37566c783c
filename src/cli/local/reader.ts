import { extname } from "node:path";
import pLimit from "p-limit";
import { type Budget, createProcesses, describeLimit, secondsFor } from "../../executor/budgeted.ts";

/** In an installed package it is JavaScript, as this file is. */
const CHILD = new URL(`./reader-child${extname(import.meta.url)}`, import.meta.url);
/** With a second, one slow file holds up no other. */
const AT_ONCE = 2;
/** Near this V8 collects garbage in earnest, which would otherwise count against a budget. */
const HEAP_MEGABYTES = 512;

const budgetFor = (bytes: number): Budget => ({
  seconds: secondsFor(bytes),
  megabytes: 160 + 12 * Math.min(Math.floor(bytes / 2 ** 20), 25),
});

const tooCostly = (what: string): Response =>
  new Response(`${what} Print it to a new PDF or save it as CSV, or send it in parts.`, { status: 422 });

export interface LocalReader {
  fetch(request: { arrayBuffer(): Promise<ArrayBuffer> }): Promise<Response>;
  close(): Promise<void>;
}

/** Runs the reader's build, whose main module is given, under the kind of limits that Cloudflare sets and workerd does not. */
export function createLocalReader(main: string): LocalReader {
  const processes = createProcesses<Uint8Array, Uint8Array<ArrayBuffer>>({
    module: CHILD,
    args: [main],
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`, "--max-semi-space-size=8"],
    keptMegabytes: 200,
  });
  const inTurn = pLimit(AT_ONCE);
  return {
    fetch: (request) =>
      inTurn(async () => {
        const message = new Uint8Array(await request.arrayBuffer());
        const budget = budgetFor(message.length);
        const ending = await processes.run(message, budget);
        if (ending.outcome === "done") return new Response(ending.reply);
        if (ending.outcome === "failed") return new Response(ending.message, { status: 500 });
        // This build has no native code, so a crash is V8's heap running out.
        const limit = describeLimit(
          ending.outcome === "over" ? ending : { unit: "megabytes", amount: budget.megabytes },
        );
        return tooCostly(`Reading it took over ${limit}, the limit for a file of its size.`);
      }),
    close: processes.close,
  };
}
