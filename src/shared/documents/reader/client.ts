import { Refusal } from "../../core/refusal.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { OverBudget, type Reader } from "../contracts/reader.ts";
import { extractAtOnce, SHORT_TEXT } from "../extract/at-once.ts";
import type { Call, Operations, Reply } from "./operations.ts";
import { decode, encode } from "./wire.ts";

type Door = { fetch(url: string, init: RequestInit): Promise<Response> };

export interface ReaderEnv {
  READER: { getByName(name: string): Door };
  /** Only `mazda serve` binds it. There workerd has one thread and no limits, so the reader runs in a process of its own. */
  LOCAL_READER?: Door;
}

type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** Cloudflare ends an isolate that passes a limit, and gives no code that tells that from a passing fault. */
const ENDED = "The reader stopped, as it does when a file takes over 30 seconds or 128 MB.";

const isShort = ({ lines }: DocumentText): boolean =>
  lines.reduce((sum, { text }) => sum + text.length + 1, 0) <= SHORT_TEXT;

/**
 * Short plain text costs less to read than to send, and cannot cost much. All else goes to the reader.
 * The readers load at their first use, since most of the api's starts never need them.
 */
export function createReader(env: ReaderEnv): Reader {
  async function ask<Name extends keyof Operations>(
    name: Name,
    ...input: Parameters<Operations[Name]>
  ): Promise<Result<Name>> {
    const response = await (env.LOCAL_READER ?? env.READER.getByName("reader"))
      .fetch("http://reader/", { method: "POST", body: encode({ name, input } satisfies Call) })
      .catch((cause: unknown) => {
        throw new Error(ENDED, { cause });
      });
    if (response.status === 422) throw new OverBudget(await response.text());
    if (!response.ok) throw new Error(`The reader failed: ${await response.text()}`);
    const reply = await decode<Reply>(response.body as ReadableStream<Uint8Array>);
    if ("refused" in reply) throw new Refusal(reply.refused.status, reply.refused.detail);
    return reply.result as Result<Name>;
  }

  return {
    extractText: async (bytes) => (await extractAtOnce(bytes)) ?? ask("extractText", bytes),
    docxText: (bytes) => ask("docxText", bytes),
    readMail: (raw) => ask("readMail", raw),
    readStatement: async (text, options) =>
      isShort(text)
        ? (await import("../../finance/statement/read.ts")).readStatement(text, options)
        : ask("readStatement", text, options),
    readLedger: async (text, options) =>
      isShort(text)
        ? (await import("../../finance/ledger/read.ts")).readLedger(text, options)
        : ask("readLedger", text, options),
    readExpenses: (text, options) => ask("readExpenses", text, options),
    pages: {
      count: (pdf) => ask("countPages", pdf),
      async *split(pdf, parts) {
        for (let done = 0; done < parts.length; ) {
          const some = await ask("splitPages", pdf, parts.slice(done));
          done += some.length;
          yield* some;
        }
      },
      join: (files) => ask("joinPages", files),
    },
  };
}
