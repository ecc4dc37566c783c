import type { Files } from "../storage.ts";

export const r2Files = (bucket: R2Bucket): Files => ({
  async put(key, bytes) {
    try {
      await bucket.put(key, bytes);
    } catch (error) {
      // R2 takes one write a second for a key. The key names its content, so a rival's write is as good as ours.
      if (!(await bucket.head(key))) throw error;
    }
  },
  has: async (key) => (await bucket.head(key)) !== null,
  bytes: async (key) => (await (await bucket.get(key))?.bytes()) ?? null,
  stream: async (key) => (await bucket.get(key))?.body ?? null,
  async removeUnder(prefix) {
    const { objects, truncated } = await bucket.list({ prefix });
    if (objects.length > 0) await bucket.delete(objects.map(({ key }) => key));
    return !truncated;
  },
  async putJson(key, value) {
    await bucket.put(key, JSON.stringify(value));
  },
  json: async <Value>(key: string) => (await (await bucket.get(key))?.json<Value>()) ?? null,
});
