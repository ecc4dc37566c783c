import type { FileArchive, StoredFile } from "./contracts/backup.ts";

function describe({ key, size, etag, httpMetadata = {}, customMetadata = {} }: R2Object): StoredFile {
  const { cacheExpiry, ...rest } = httpMetadata;
  const given = Object.entries({ ...rest, cacheExpiry: cacheExpiry?.toISOString() });
  const http_metadata = Object.fromEntries(given.filter((entry): entry is [string, string] => entry[1] !== undefined));
  return { key, size, etag, http_metadata, custom_metadata: customMetadata };
}

export const r2Archive = (bucket: R2Bucket): FileArchive => ({
  async list(cursor) {
    const page = await bucket.list({ cursor, include: ["httpMetadata", "customMetadata"] });
    return { items: page.objects.map(describe), next_cursor: page.truncated ? page.cursor : null };
  },

  async get(key, etag) {
    const found = await bucket.get(key, { onlyIf: { etagMatches: etag } });
    return found && "body" in found ? found.body : null;
  },

  async put({ key, sha256, http_metadata: { cacheExpiry, ...http }, custom_metadata }, body) {
    const httpMetadata = { ...http, ...(cacheExpiry && { cacheExpiry: new Date(cacheExpiry) }) };
    await bucket.put(key, body, { sha256, httpMetadata, customMetadata: custom_metadata });
  },
});
