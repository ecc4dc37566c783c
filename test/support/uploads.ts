import type { Json, Server } from "./server.ts";

let count = 0;

export const receiptText = (vendor: string, date: string, total: string, more = "") =>
  `${vendor}\n12 Main St\n${date} 10:14 AM\n${more}\nGoods ${total}\nSUBTOTAL ${total}\nTOTAL ${total}\nVISA ${total}\n`;

export const csvText = (...rows: string[]) => ["Date,Description,Amount", ...rows].join("\n");

/** The books of a new entity, reached only as a user reaches them: by uploads and routes. */
export function uploadedBooks(server: Server) {
  const entity = `uploads-${++count}`;
  const own = (path: string) => `${path}${path.includes("?") ? "&" : "?"}entity=${entity}`;
  const list = async (path: string): Promise<Json[]> => (await server.get(own(path))).items;
  return {
    entity,
    list,
    call: (method: string, path: string, body?: Json) => server.call(method, own(path), body),
    post: (path: string, body: Json = {}) => server.ok("POST", own(path), body),
    get: (path: string) => server.get(own(path)),
    ingest: (text: string, kind: string) => server.ingest(text, `entity=${entity}&kind=${kind}`),
    amounts: async () => (await list("/v1/expenses")).map((each) => each.amount_cents).sort((a, b) => a - b),
  };
}
