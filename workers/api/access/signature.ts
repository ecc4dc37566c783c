// Standard Webhooks signs a request's body. Its query and its other headers can be changed by whoever has seen it.
import type { Context } from "hono";
import { Webhook } from "standardwebhooks";
import { DEFAULT_ENTITY } from "../../../src/shared/books/contracts/entities.ts";
import { messageOf, Refusal } from "../../../src/shared/core/refusal.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import type { Api } from "../router.ts";
import { bodyOf, isForm } from "../upload.ts";

const FORM_HEAD_BYTES = 2_048;
/** A form's first line, which holds its boundary, and its first part's headers as far as the one that every part has. */
const FORM_HEAD = /^(?:\r?\n)?--([^\r\n]{1,70})\r?\n(?:[^\r\n]+\r?\n){0,5}content-disposition: ?form-data/i;
const BOUNDARY = /^multipart\/form-data(?:; ?charset=[\w-]+)?; ?boundary=("?)([^";\\]+)\1(?:; ?charset=[\w-]+)?$/i;

const SIGNER: Caller = { name: "webhook", role: "uploader", token_hash: "" };

/** Read with another boundary, or as a plain file, a form would lose its signed fields or gain others. */
function refuseOtherReading(body: Uint8Array, contentType: string): void {
  const signed = FORM_HEAD.exec(new TextDecoder().decode(body.subarray(0, FORM_HEAD_BYTES)))?.[1];
  if (signed === undefined ? !isForm(contentType) : signed === BOUNDARY.exec(contentType)?.[2]) return;
  throw new Refusal(401, "The Content-Type does not fit the signed body. A signed form must begin with its boundary.");
}

export async function signer(c: Context<Api>): Promise<Caller> {
  const secret = c.env.MAZDA_WEBHOOK_SECRET;
  if (!secret) throw new Refusal(401, "MAZDA_WEBHOOK_SECRET is not set on this server, so it takes no signatures.");
  const webhook = new Webhook(secret);
  const body = await bodyOf(c.req.raw);
  try {
    webhook.verify(body, c.req.header(), { jsonParse: false });
  } catch (error) {
    throw new Refusal(401, `The webhook signature was refused: ${messageOf(error)}.`);
  }
  refuseOtherReading(body, c.req.header("content-type") ?? "");
  return SIGNER;
}

/** A signed upload's query may give the file's name, which is only a label. Beyond that it can only repeat the body. */
export function refuseUnsignedQuery(c: Context<Api>, fields: Record<string, string>): void {
  if (c.var.caller !== SIGNER) return;
  const signed: Record<string, string> = { entity: DEFAULT_ENTITY, ...fields };
  const [unsigned] =
    Object.entries(c.req.query()).find(([key, value]) => key !== "name" && value !== signed[key]) ?? [];
  if (unsigned === undefined) return;
  const remedy = "Send it as a field of a multipart form, or use an uploader's token.";
  throw new Refusal(401, `The signature does not cover \`${unsigned}\` in the query. ${remedy}`);
}
