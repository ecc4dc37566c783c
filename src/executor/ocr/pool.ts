import { availableParallelism } from "node:os";
import { extname } from "node:path";
import {
  type Recognised,
  type Rendered,
  type Unreadable,
  unreadable,
} from "../../shared/documents/contracts/executor.ts";
import { type Budget, createProcesses, describeLimit, secondsFor } from "../budgeted.ts";
import type { ModelFiles } from "./models.ts";

export const OCR_PROCESSES = Math.min(4, availableParallelism());
/** For starting an engine, and for reading one page, whose pixels are limited by then. */
export const RECOGNISING: Budget = { seconds: 120, megabytes: 1_500 };
/** In an installed package it is JavaScript, as this file is. */
const CHILD = new URL(`./child${extname(import.meta.url)}`, import.meta.url);

/** For opening a file and drawing one page. A photo of a few megabytes holds hundreds when it is decoded. */
export const drawingBudget = ({ length }: Uint8Array): Budget => ({
  seconds: secondsFor(length),
  megabytes: Math.min(500 + 100 * Math.floor(length / 250_000), 2_000),
});

/** Its process failed with the file open. That may be no fault of the file, so the caller tries again, and counts. */
type Interrupted = { outcome: "interrupted"; reason: string };
export type Reading = Recognised | Unreadable | Interrupted;
/** A page to draw, or the models to read the whole file with. */
export type ChildTask = { bytes: Uint8Array } & ({ page: number } | { models: ModelFiles | null });
export type ChildReply = Recognised | Unreadable | Rendered | { outcome: "not_started"; message: string };
export type OcrPool = {
  read(bytes: Uint8Array, models: ModelFiles | null): Promise<Reading>;
  render(bytes: Uint8Array, page: number): Promise<Rendered | Unreadable | Interrupted>;
  close(): Promise<void>;
};

export function createOcrPool(): OcrPool {
  const processes = createProcesses<ChildTask, ChildReply>({ module: CHILD, keptMegabytes: 1_500 });

  async function run(task: ChildTask): Promise<Reading | Rendered> {
    const ending = await processes.run(task, RECOGNISING);
    if (ending.outcome === "failed") return { outcome: "interrupted", reason: `OCR failed: ${ending.message}.` };
    if (ending.outcome === "crashed")
      return unreadable("The picture could not be decoded. Save it as a new JPEG or PNG and send that.");
    if (ending.outcome === "over")
      return unreadable(`A page took over ${describeLimit(ending)}, which is the limit. Send a plainer picture.`);
    if (ending.reply.outcome === "not_started") throw new Error(`OCR failed: ${ending.reply.message}.`);
    return ending.reply;
  }

  return {
    read: (bytes, models) => run({ bytes, models }) as Promise<Reading>,
    render: (bytes, page) => run({ bytes, page }) as ReturnType<OcrPool["render"]>,
    close: processes.close,
  };
}
