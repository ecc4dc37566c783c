import { Buffer } from "node:buffer";
import type { MiddlewareHandler } from "hono";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";
import { leaveRoom, SMALL_BYTES, takeRoom } from "./room.ts";

/** Room for a form's boundaries and fields around a file of the largest size. */
const MAX_BODY_BYTES = MAX_DOCUMENT_BYTES + 64 * 1024;
/** Cloudflare itself refuses a larger body. */
const MAX_DISCARDED_BYTES = 100 * 1024 * 1024;

const tooLarge = (): Refusal =>
  new Refusal(413, "It is larger than 25 MB, so it was not stored. Split it, or scan it at a lower resolution.");

async function readBody(request: Request): Promise<Uint8Array> {
  const length = request.headers.get("content-length");
  if (length !== null) {
    if (Number(length) > MAX_BODY_BYTES) throw tooLarge();
    if (Number(length) > SMALL_BYTES) await takeRoom(request, Number(length));
    return request.bytes();
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    if (size > SMALL_BYTES) await takeRoom(request, MAX_BODY_BYTES);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Throws away what a refused request is still sending. Most clients read no answer until they have sent everything, so
 * one that is cut off sees a broken pipe and never the reason.
 */
export const discardUnread: MiddlewareHandler = async (c, next) => {
  const request = c.req.raw;
  const { body, headers } = request;
  await next();
  leaveRoom(request);
  if (!body || body.locked || c.res.ok || Number(headers.get("content-length")) > MAX_DISCARDED_BYTES) return;
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_DISCARDED_BYTES) break;
  }
};

const bodies = new WeakMap<Request, Promise<Uint8Array>>();
const forms = new WeakMap<Request, Promise<SentFile>>();

/** The raw body, read once for both the signature and the route. */
export function bodyOf(request: Request): Promise<Uint8Array> {
  if (forms.has(request)) throw new Refusal(422, "The body is a form, which this route does not take.");
  const body = bodies.get(request) ?? readBody(request);
  bodies.set(request, body);
  return body;
}

export interface SentFile {
  bytes: Uint8Array;
  /** A form's text fields, with the file's own name as `name` unless a field gives one. */
  fields: Record<string, string>;
}

/** Each step copies the file. They are chained, and not awaited in one function, which would keep every copy. */
function readForm(request: Request, contentType: string): Promise<SentFile> {
  const body = bodyOf(request);
  bodies.delete(request);
  return body
    .then((bytes) => new Response(bytes, { headers: { "content-type": contentType } }))
    .then((response) =>
      response.formData().catch(() => {
        throw new Refusal(422, "The body is not valid multipart/form-data.");
      }),
    )
    .then(fileIn);
}

async function fileIn(form: FormData): Promise<SentFile> {
  const [file, ...others] = [...form.values()].filter((value) => typeof value !== "string");
  if (!file) throw new Refusal(422, "The form holds no file. Send it as a part with a filename.");
  if (others.length > 0) throw new Refusal(422, "The form holds several files. Send one in each request.");
  const fields = [...form].filter(
    (entry): entry is [string, string] => typeof entry[1] === "string" && entry[1] !== "",
  );
  return {
    bytes: await file.bytes(),
    fields: { ...(file.name && { name: file.name }), ...Object.fromEntries(fields) },
  };
}

export const isForm = (contentType: string): boolean => /^multipart\/form-data/i.test(contentType);

/** The file that a request carries, as its whole body or in a form. */
export async function sentFile(request: Request): Promise<SentFile> {
  const contentType = request.headers.get("content-type") ?? "";
  if (isForm(contentType) && !forms.has(request)) forms.set(request, readForm(request, contentType));
  const file = (await forms.get(request)) ?? { bytes: await bodyOf(request), fields: {} };
  if (file.bytes.length === 0)
    throw new Refusal(422, "The file is empty. A program sends its bytes as the request's body.");
  if (file.bytes.length > MAX_DOCUMENT_BYTES) throw tooLarge();
  return file;
}
