/** An id, or something that carries a small file with it. */
type Message = string | { bytes: Uint8Array };

const MESSAGES_PER_SEND = 100;
/** A queue takes 256 KB at once. This leaves room for a hundred ids and the queue's own marks. */
const BYTES_PER_SEND = 200_000;

function sendsOf<Body extends Message>(bodies: readonly Body[]): MessageSendRequest<Body>[][] {
  const sends: MessageSendRequest<Body>[][] = [];
  let room = -1;
  for (const body of bodies) {
    const size = typeof body === "string" ? 0 : body.bytes.length;
    if (size > room || sends.at(-1)?.length === MESSAGES_PER_SEND) {
      sends.push([]);
      room = BYTES_PER_SEND;
    }
    sends.at(-1)?.push(typeof body === "string" ? { body } : { body, contentType: "v8" });
    room -= size;
  }
  return sends;
}

/**
 * Tells a queue about rows that D1 already holds. A failure here loses nothing, because the sweep sends them again,
 * so it must not fail the request that wrote the rows.
 */
export async function deliver<Body extends Message>(
  queue: Queue<Body>,
  bodies: readonly Body[],
  delaySeconds = 0,
): Promise<void> {
  try {
    for (const messages of sendsOf(bodies)) {
      await queue.sendBatch(messages, delaySeconds > 0 ? { delaySeconds: Math.ceil(delaySeconds) } : undefined);
    }
  } catch (error) {
    console.warn("A queue refused a message; the sweep will send it again.", error);
  }
}
