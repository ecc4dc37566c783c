import { WorkerEntrypoint } from "cloudflare:workers";
import type { BooksEnv } from "../../src/shared/runtime.ts";

export default class JudgeWorker extends WorkerEntrypoint<BooksEnv> {}
