// A .tar.gz, an entry at a time. Tar has no limit on the number of entries or on their total size.
import { hash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline as pipe, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { createTarDecoder, createTarPacker } from "modern-tar";
import pLimit from "p-limit";

export type AddEntry = (name: string, bytes: Uint8Array) => Promise<void>;

/** Past any file that a Worker can take, and past the largest manifest. */
const MAX_ENTRY_BYTES = 500 * 1024 * 1024;
/** Most of a large archive is scans, which no level shrinks. */
const GZIP_LEVEL = 3;

export const digestOf = (bytes: Uint8Array | string): string => hash("sha256", bytes);

/** Makes a new file that only its owner can read. `add` may be called several times at once. */
export async function writeTar<Result>(path: string, fill: (add: AddEntry) => Promise<Result>): Promise<Result> {
  const { readable, controller } = createTarPacker();
  const file = createWriteStream(path, { flags: "wx", mode: 0o600, flush: true });
  const written = pipeline(readable, createGzip({ level: GZIP_LEVEL }), file);
  const inTurn = pLimit(1);
  const add: AddEntry = (name, bytes) =>
    inTurn(async () => {
      const body = controller.add({ name, size: bytes.length, mode: 0o600, type: "file" }).getWriter();
      await body.write(bytes);
      await body.close();
    });
  const filled = fill(add).then(
    (result) => {
      controller.finalize();
      return result;
    },
    (error) => {
      controller.error(error);
      throw error;
    },
  );
  return (await Promise.all([filled, written]))[0];
}

export async function* readTar(path: string): AsyncGenerator<{ name: string; bytes: Buffer }> {
  // An error in either stream ends the second, and so reaches the reader.
  const unzipped = pipe(createReadStream(path), createGunzip({ chunkSize: 256 * 1024 }), () => undefined);
  const source = Readable.toWeb(unzipped, { strategy: { highWaterMark: 4 } }) as ReadableStream<Uint8Array>;
  try {
    for await (const { header, body } of source.pipeThrough(createTarDecoder({ strict: true }))) {
      if (header.size > MAX_ENTRY_BYTES) throw new Error(`${header.name} is larger than any entry of a backup`);
      yield { name: header.name, bytes: await buffer(body) };
    }
  } catch (error) {
    // A web stream wraps zlib's error in one that has no message.
    throw error instanceof TypeError && error.cause ? error.cause : error;
  }
}
