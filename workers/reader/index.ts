import pLimit from "p-limit";
import { answer } from "../../src/shared/documents/reader/operations.ts";

/** A caller that stops reading must not keep the next one waiting for ever. */
const SENDING_MS = 60_000;

/**
 * Opens files, in an isolate that holds no data and no secret. It is an object, though it stores nothing, because a
 * service binding runs on its caller's thread and may be called only 32 times in a request. The class extends nothing,
 * so that `mazda serve` can run this same build in a Node process.
 */
export class Reader {
  /** Two files would share the memory, and the one that passed the limit would take the other with it. */
  readonly #inTurn = pLimit(1);

  fetch(request: Request): Promise<Response> {
    const { promise, resolve, reject } = Promise.withResolvers<Response>();
    // The turn lasts until the answer has left, since that may keep the whole text in memory.
    this.#inTurn(async () => {
      const { body } = await answer(request);
      const { readable, writable } = new TransformStream();
      resolve(new Response(readable));
      // A signal would not do: workerd does not end a pipe that is waiting to write.
      const late = Promise.withResolvers<void>();
      const timer = setTimeout(late.resolve, SENDING_MS);
      await Promise.race([body?.pipeTo(writable), late.promise]).finally(() => clearTimeout(timer));
    }).catch(reject);
    return promise;
  }
}

export default { fetch: (): Response => new Response(null, { status: 404 }) };
