import { hash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { SingleBar } from "cli-progress";
import { messageOf } from "../../shared/core/refusal.ts";
import type { OcrEngine } from "../../shared/documents/contracts/executor.ts";

export type ModelFiles = { detector: string; recogniser: string };
type Model = { name: string; kind: string; bytes: number; sha256: string };

const HUB = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
const MODELS: Record<keyof ModelFiles, Model> = {
  detector: {
    name: "PP-OCRv6_det_small.onnx",
    kind: "det",
    bytes: 9_929_594,
    sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
  },
  recogniser: {
    name: "PP-OCRv6_rec_small.onnx",
    kind: "rec",
    bytes: 21_234_383,
    sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
  },
};
/** A download that sends nothing for this long has failed, and is left alone for a while, since pictures wait on it. */
const SILENCE_MS = 20_000;
const RETRY_MS = 15 * 60_000;

const BY_HAND = `put ${MODELS.detector.name} and ${MODELS.recogniser.name}, from ${HUB} or from the rapidocr 3.10.0 package on PyPI, in a folder, name it in MAZDA_OCR_MODELS, and start Mazda again.`;
const PP_OCR: OcrEngine = { engine: "pp-ocr", detail: "Pictures are read by PP-OCR.", advice: null };
const tesseract = (why: string, advice: string): OcrEngine => ({
  engine: "tesseract",
  detail: `Pictures are read by Tesseract, which leaves many more photos for you to check than PP-OCR does. ${why}`,
  advice,
});

interface ModelSource {
  /** MAZDA_OCR_MODELS. With it, nothing is downloaded. */
  folder?: string;
  cache?: string;
  hub?: string;
  now?: () => number;
}

interface Models {
  /** The files, fetched if need be. Null when they cannot be had. */
  get(): Promise<ModelFiles | null>;
  /** The same, with no download. */
  atHand(): Promise<ModelFiles | null>;
  state(): Promise<OcrEngine>;
  close(): void;
}

const isWhole = (model: Model, bytes: Buffer): boolean => hash("sha256", bytes) === model.sha256;

async function download(model: Model, hub: string, stop: AbortSignal, bar: SingleBar): Promise<Buffer> {
  const silent = new AbortController();
  const timer = setTimeout(() => silent.abort(new Error("it stopped answering")), SILENCE_MS);
  try {
    const signal = AbortSignal.any([stop, silent.signal]);
    const response = await fetch(`${hub}/${model.kind}/${model.name}`, { signal });
    if (!response.ok || !response.body) throw new Error(`it answered HTTP ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      size += chunk.length;
      if (size > model.bytes) break;
      chunks.push(chunk);
      bar.increment(chunk.length);
      timer.refresh();
    }
    const bytes = Buffer.concat(chunks);
    if (!isWhole(model, bytes)) throw new Error(`what it sent is not ${model.name}`);
    return bytes;
  } finally {
    clearTimeout(timer);
  }
}

async function fetchAll(models: Model[], hub: string, folder: string, stop: AbortSignal): Promise<void> {
  const format = "Fetching the OCR models [{bar}] {percentage}%";
  const bar = new SingleBar({ format, linewrap: true, noTTYOutput: true, notTTYSchedule: 5_000 });
  await mkdir(folder, { recursive: true });
  bar.start(
    models.reduce((sum, { bytes }) => sum + bytes, 0),
    0,
  );
  try {
    for (const model of models) {
      // Moved into place, so that another server on this machine never reads half of it.
      const part = join(folder, `${model.name}.${process.pid}.part`);
      await writeFile(part, await download(model, hub, stop, bar));
      await rename(part, join(folder, model.name));
    }
  } finally {
    bar.stop();
  }
}

/** ONNX Runtime ships no library for some machines, such as Intel Macs. */
function hasRuntime(): boolean {
  try {
    const library = `onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}/onnxruntime_binding.node`;
    return Boolean(createRequire(import.meta.url).resolve(library));
  } catch {
    return false;
  }
}

/** PP-OCR's two models: from the user's folder, or else from their hub at first need, into the cache folder. */
export function createModels(source: ModelSource): Models {
  const cache = source.cache ?? join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mazda", "ocr-models");
  const { folder = cache, hub = HUB, now = Date.now } = source;
  const files = { detector: join(folder, MODELS.detector.name), recogniser: join(folder, MODELS.recogniser.name) };
  const closing = new AbortController();
  let missing = Object.values(MODELS);
  let fetching: Promise<void> | null = null;
  let failure: { at: number; cause: string } | null = null;

  async function atHand(): Promise<ModelFiles | null> {
    if (!hasRuntime()) return null;
    const found = await Promise.all(missing.map((model) => readFile(join(folder, model.name)).catch(() => null)));
    missing = missing.filter((model) => !found.some((bytes) => bytes?.length === model.bytes && isWhole(model, bytes)));
    return missing.length === 0 ? files : null;
  }

  async function fetchMissing(): Promise<void> {
    await fetchAll(missing, hub, folder, closing.signal).catch((error: unknown) => {
      if (closing.signal.aborted) return;
      failure = { at: now(), cause: error instanceof TypeError ? "it could not be reached" : messageOf(error) };
      console.error(`The OCR models could not be fetched (${failure.cause}), so Tesseract reads pictures for now.`);
    });
    fetching = null;
  }

  return {
    atHand,
    async get(): Promise<ModelFiles | null> {
      if (await atHand()) return files;
      if (source.folder !== undefined || !hasRuntime() || (failure && now() - failure.at < RETRY_MS)) return null;
      fetching ??= fetchMissing();
      await fetching;
      return atHand();
    },
    async state(): Promise<OcrEngine> {
      if (await atHand()) return PP_OCR;
      if (!hasRuntime()) {
        const why = `ONNX Runtime is not installed for ${process.platform} on ${process.arch}.`;
        return tesseract(why, "Install Mazda from a clone on this machine, or run the executor on another.");
      }
      if (source.folder !== undefined) {
        const names = missing.map(({ name }) => name).join(" and ");
        return tesseract(
          `${folder} has no whole copy of ${names}.`,
          `Unset MAZDA_OCR_MODELS to have them fetched, or ${BY_HAND}`,
        );
      }
      if (failure && !fetching) {
        const why = `The download of PP-OCR's models failed: ${failure.cause}.`;
        return tesseract(why, `It is tried again with a later picture. Or ${BY_HAND}`);
      }
      const when = fetching ? "are being fetched now" : "are fetched with the first picture";
      const detail = `Pictures are to be read by PP-OCR, whose models (31 MB) ${when}. If that fails, Tesseract reads them.`;
      return { engine: null, detail, advice: `With no internet, ${BY_HAND}` };
    },
    close: () => closing.abort(),
  };
}
