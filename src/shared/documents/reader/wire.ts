// How a value travels to the reader and back. RPC takes 32 MiB at most, and one JSON text would double a long table in memory.
const ITEMS_A_FRAME = 2_000;
const LENGTH_BYTES = 4;

type Bulk = Uint8Array | unknown[];
/** Stands in the first frame for what follows it: one frame of bytes, or the frames of a long list. */
type Placeholder = { $bulk: "bytes" | "list"; length: number };

const json = (value: unknown): Uint8Array => new TextEncoder().encode(JSON.stringify(value));

/** Each distinct item once, and their order. Half of an OFX file's lines are a few shared objects, and stay so. */
type Items = [distinct: unknown[], order: number[]];

function packed(items: unknown[]): Items {
  const distinct = [...new Set(items)];
  const places = new Map(distinct.map((item, at) => [item, at]));
  return [distinct, items.map((item) => places.get(item) ?? 0)];
}

const unpacked = ([distinct, order]: Items): unknown[] => order.map((at) => distinct[at]);

function* frames(value: unknown): Generator<Uint8Array> {
  const bulks: Bulk[] = [];
  const outline = (each: unknown): unknown => {
    if (each instanceof Uint8Array || (Array.isArray(each) && each.length > ITEMS_A_FRAME)) {
      bulks.push(each);
      return { $bulk: Array.isArray(each) ? "list" : "bytes", length: each.length } satisfies Placeholder;
    }
    if (Array.isArray(each)) return each.map(outline);
    if (typeof each !== "object" || each === null) return each;
    return Object.fromEntries(Object.entries(each).map(([key, inner]) => [key, outline(inner)]));
  };
  yield json(outline(value));
  for (const bulk of bulks) {
    if (bulk instanceof Uint8Array) yield bulk;
    else for (let at = 0; at < bulk.length; at += ITEMS_A_FRAME) yield json(packed(bulk.slice(at, at + ITEMS_A_FRAME)));
  }
}

/** Takes what JSON can hold, and byte arrays outside long lists. */
export function encode(value: unknown): ReadableStream<Uint8Array> {
  return streamOf(frames(value));
}

function streamOf(rest: Iterator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    pull(controller): void {
      const { done, value: frame } = rest.next();
      if (done) {
        // The runtime keeps a stream for a while, and a finished generator still holds the whole value.
        rest = [].values();
        controller.close();
        return;
      }
      controller.enqueue(new Uint8Array(Uint32Array.of(frame.length).buffer));
      if (frame.length > 0) controller.enqueue(frame);
    },
  });
}

export async function decode<Value>(stream: ReadableStream<Uint8Array>): Promise<Value> {
  const reader = stream.getReader();
  let unread: Uint8Array = new Uint8Array();
  async function take(length: number): Promise<Uint8Array> {
    const taken = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      if (unread.length === 0) {
        const { done, value } = await reader.read();
        if (done) throw new Error("The reader's message was cut off.");
        unread = value;
      }
      const piece = unread.subarray(0, length - filled);
      taken.set(piece, filled);
      filled += piece.length;
      unread = unread.subarray(piece.length);
    }
    return taken;
  }
  const frame = async (): Promise<Uint8Array> => take(new Uint32Array((await take(LENGTH_BYTES)).buffer)[0] ?? 0);
  const text = async (): Promise<string> => new TextDecoder().decode(await frame());

  const owed: [holder: Record<string, unknown>, key: string, Placeholder][] = [];
  const whole = JSON.parse(`[${await text()}]`, function (this: Record<string, unknown>, key, each) {
    if (each?.$bulk) owed.push([this, key, each]);
    return each;
  });
  for (const [holder, key, { $bulk, length }] of owed) {
    const list: unknown[] = [];
    while ($bulk === "list" && list.length < length) list.push(...unpacked(JSON.parse(await text())));
    holder[key] = $bulk === "list" ? list : await frame();
  }
  // Read to its end, the stream frees its connection for the next call.
  await reader.read();
  return whole[0];
}
