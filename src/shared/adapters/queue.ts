const MESSAGES_PER_SEND = 100;

/**
 * Tells a queue about rows that D1 already holds. A failure here loses nothing, because the sweep sends them again,
 * so it must not fail the request that wrote the rows.
 */
export async function deliver(queue: Queue<string>, ids: readonly string[], delaySeconds = 0): Promise<void> {
  try {
    for (let start = 0; start < ids.length; start += MESSAGES_PER_SEND) {
      const messages = ids.slice(start, start + MESSAGES_PER_SEND).map((body) => ({ body }));
      await queue.sendBatch(messages, delaySeconds > 0 ? { delaySeconds: Math.ceil(delaySeconds) } : undefined);
    }
  } catch (error) {
    console.warn("A queue refused a message; the sweep will send it again.", error);
  }
}
