import { callBooks } from "./books-rpc.ts";
import type { Json, Server } from "./server.ts";

let count = 0;

/** A receipt of 12.50 whose number and time tell it from any other, unless `changes` says otherwise. */
export function purchase(document_id: string, changes: Json = {}) {
  const { kind = "receipt", marks = { numbers: ["receipt:70412"], times: ["10:15"] }, ...fields } = changes;
  const read = { vendor: "Larkspur Hardware", vendor_key: null, category: null };
  return {
    document_id,
    kind,
    marks,
    fields: { ...read, date: "2025-03-14", total_cents: 1250, currency: "USD", ...fields },
  };
}

export const UNMARKED = { numbers: [], times: [] };

/** The real Books object of a new entity, over RPC, with its routes beside it. */
export async function newBooks(server: Server, entity = `books-${++count}`) {
  await server.makeBooks(entity);
  const rpc = (method: string, ...args: unknown[]) => callBooks(server.url, entity, method, args);
  const call = (method: string, path: string, body?: unknown) =>
    server.call(method, `${path}${path.includes("?") ? "&" : "?"}entity=${entity}`, body);
  const list = async (path: string) => (await call("GET", `${path}?limit=1000`)).body.items;

  function correct(read: Json, labels: Json, { split, ...rest }: Json = {}) {
    const id = read.document_id;
    const labelled = { id, identity: id, split, input: { text: "" }, expected: labels, slice: null, critical: false };
    return rpc("correctReceipt", {
      purchase: { ...read, fields: { ...read.fields, ...labels } },
      labels,
      printed_vendor: read.fields.vendor,
      case: split ? labelled : null,
      actor: "operator",
      ...rest,
    });
  }

  return {
    entity,
    rpc,
    call,
    correct,
    post: (...purchases: Json[]) => rpc("postPurchases", purchases),
    expenses: () => list("/v1/expenses"),
    vendors: () => list("/v1/vendors"),
    notes: () => list("/v1/review-notes"),
  };
}
