import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { createApi } from "../../src/cli/api.ts";
import type { Instance } from "../../src/cli/local/instance.ts";
import { listExpenses } from "../../src/shared/books/operations/expenses.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";
import { putEntity } from "../../src/shared/documents/operations/books.ts";
import { listDocuments } from "../../src/shared/documents/operations/documents.ts";
import { MAX_STATEMENT_ROWS } from "../../src/shared/finance/contracts/statement.ts";
import { statementCsv } from "../statement.ts";
import { denseRows, docx, email, MB, ofx, pdf, picture, repeated, SENDER, sheetRows, wideCsv, xlsx } from "./files.ts";

export const VARIABLES = {
  MAZDA_WEBHOOK_SECRET: `whsec_${randomBytes(24).toString("base64")}`,
  MAZDA_EMAIL_ADDRESS: "books@example.org",
  MAZDA_EMAIL_SENDERS: SENDER,
};

type File = string | Uint8Array;
/** Gives what became of it, in a word. */
type Run = (instance: Instance) => Promise<string>;
export interface Case {
  name: string;
  /** Any other outcome fails the benchmark: a file that is refused by mistake takes little memory. */
  expected: string;
  run: Run;
}

const LARGEST = MAX_DOCUMENT_BYTES;
const NEARLY = LARGEST - MB / 4;

async function send({ url, token }: Instance, path: string, init: RequestInit = {}): Promise<Response> {
  const headers = init.headers ?? { authorization: `Bearer ${token}` };
  return fetch(url + path, { method: init.body ? "POST" : "GET", ...init, headers });
}

/** Asked of the list with a filter, which leaves the rows of a posted statement unread. */
async function outcomeOf(instance: Instance, entity: string): Promise<string> {
  const api = createApi({ ...instance, entity });
  await api.idle();
  for (const status of ["failed", "held"]) {
    const [document] = await api.list(listDocuments, { status });
    if (document) return `${status}: ${document.reason}`;
  }
  return "posted";
}

let entities = 0;

async function newEntity(instance: Instance, key = `case-${++entities}`): Promise<string> {
  await createApi(instance).call(putEntity, {}, { key, name: key });
  return key;
}

const requesting =
  (make: (entity: string) => Promise<RequestInit[]> | RequestInit[], own?: string, query = ""): Run =>
  async (instance) => {
    const entity = await newEntity(instance, own);
    for (const init of await make(entity)) {
      const response = await send(instance, `/v1/documents?name=file&entity=${entity}&${query}`, init);
      if (response.status !== 202) return `${response.status} ${await response.text()}`;
    }
    return outcomeOf(instance, entity);
  };

const uploading = (make: () => Promise<File> | File, entity?: string, query?: string): Run =>
  requesting(async () => [{ body: await make() }], entity, query);

const posting =
  (path: string, make: () => Promise<File> | File): Run =>
  async (instance) => {
    const response = await send(instance, path, { body: await make() });
    const answer = await response.text();
    await createApi(instance).idle();
    return `${response.status} ${response.ok ? "" : answer}`.trim();
  };

/** `{id}` is the entity's first document. */
const reading =
  (entity: string, ...paths: string[]): Run =>
  async (instance) => {
    const api = createApi({ ...instance, entity });
    const { items } = await api.call(listExpenses);
    for (const path of paths) {
      const id = items[0]?.documents[0]?.document_id ?? "";
      const response = await send(instance, `${path.replace("{id}", id)}?entity=${entity}&year=2025`);
      if (!response.ok) return `${response.status} ${await response.text()}`;
      await response.body?.pipeTo(new WritableStream());
    }
    return "200";
  };

function inForm(bytes: Uint8Array<ArrayBuffer>, fields: Record<string, string> = {}): { body: FormData } {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  body.set("file", new Blob([bytes]), "file");
  return { body };
}

async function signed({ body: form }: { body: FormData }): Promise<RequestInit> {
  const encoded = new Response(form);
  const body = Buffer.from(await encoded.arrayBuffer());
  const now = new Date();
  const headers = {
    "content-type": encoded.headers.get("content-type") ?? "",
    "webhook-id": "bench",
    "webhook-timestamp": String(Math.floor(now.getTime() / 1_000)),
    "webhook-signature": new Webhook(VARIABLES.MAZDA_WEBHOOK_SECRET).sign("bench", now, body),
  };
  return { body, headers };
}

/** All at once, so that they share the api's isolate and then a queue's batch. */
const together =
  (count: number, make: (at: number) => Promise<File> | File): Run =>
  async (instance) => {
    const entity = await newEntity(instance);
    const files = await Promise.all(Array.from({ length: count }, (_, at) => make(at)));
    const path = (at: number): string => `/v1/documents?name=file&entity=${entity}&account=account-${at}`;
    const answers = await Promise.all(files.map((body, at) => send(instance, path(at), { body })));
    const refused = answers.find(({ status }) => status !== 202);
    return refused ? `${refused.status} ${await refused.text()}` : outcomeOf(instance, entity);
  };

const noise = (): Buffer<ArrayBuffer> => randomBytes(LARGEST);
const longest = (): string => statementCsv(MAX_STATEMENT_ROWS, "longest");
/** First, so that every later case counts what the text decoder loads once and keeps. */
const small = uploading(() => statementCsv(200, "small"), "small");
const EXPORTS = ["expenses.csv", "expenses.beancount", "year.zip"].map((name) => `/v1/exports/${name}`);
const VIEWS = ["/v1/documents/{id}", "/v1/documents", "/documents/{id}", "/v1/documents/{id}/text"];
const PROSE = "The board’s minutes say that the roof was mended in the spring\n";

const ALL: [name: string, expected: string, run: Run][] = [
  [
    "A CSV of 200 rows, and its page",
    "200",
    async (instance) => (await small(instance)) && reading("small", ...VIEWS)(instance),
  ],
  ["25 MB as the body", "posted", uploading(noise, undefined, "kind=other")],
  ["25 MB in a form", "posted", requesting(() => [inForm(noise())], undefined, "kind=other")],
  ["25 MB, signed", "posted", requesting(async (entity) => [await signed(inForm(noise(), { entity, kind: "other" }))])],
  ["25 MB of prose", "failed", uploading(() => repeated(PROSE, LARGEST))],
  ["25 MB of HTML", "failed", uploading(() => `<html><body>${repeated(`<p>${PROSE}</p>`, NEARLY)}`)],
  ["A PDF of 25 MB", "posted", uploading(() => pdf(NEARLY))],
  ["A picture of 25 MB", "posted", uploading(() => picture(NEARLY), undefined, "kind=other")],
  ["An e-mail of 25 MB, as a file", "posted", uploading(email)],
  ["An e-mail of 25 MB, delivered", "202", posting("/v1/channels/email?vouched=true", email)],
  ["A workbook that unpacks to 17 MB", "posted", uploading(() => xlsx(sheetRows(MAX_STATEMENT_ROWS, "CAFÉ")))],
  [
    "A workbook of 14 MB, not all Latin-1",
    "posted",
    uploading(() => xlsx(sheetRows(80_000, "ŁÓDŹ")), undefined, "kind=other"),
  ],
  ["A workbook of 19 MB of numbers", "posted", uploading(() => xlsx(denseRows(19 * MB)), undefined, "kind=other")],
  ["A workbook that unpacks to 200 MB", "failed", uploading(() => xlsx(repeated("<row></row>", 200 * MB)))],
  ["A Word file that unpacks to 20 MB", "413", posting("/v1/library?name=word", () => docx(20 * MB - 100))],
  ["A Word file that unpacks to 200 MB", "422", posting("/v1/library?name=word", () => docx(200 * MB))],
  ["Eight PDFs of 25 MB at once", "posted", together(8, () => pdf(NEARLY))],
  ["Eight CSVs of 14,000 rows at once", "posted", together(8, (at) => statementCsv(14_000, at))],
  ["A CSV of 100,000 rows", "posted", uploading(longest, "long")],
  ["  The CSV's document, list, page and text", "200", reading("long", ...VIEWS)],
  ["  Its exports", "200", reading("long", ...EXPORTS)],
  ["  Another download of the same rows", "posted", uploading(() => `${longest()}\n`, "long")],
  ["A CSV of 100,000 rows in 25 MB", "posted", uploading(() => wideCsv(MAX_STATEMENT_ROWS), "wide")],
  ["  The 25 MB CSV's document, list, page and text", "200", reading("wide", ...VIEWS)],
  ["An OFX of 100,000 rows in 25 MB", "posted", uploading(() => ofx(MAX_STATEMENT_ROWS, "CAFÉ"), "ofx")],
  ["  The OFX's document, list, page and text", "200", reading("ofx", ...VIEWS)],
  ["An OFX of 16 MB, not all Latin-1", "posted", uploading(() => ofx(61_000, "ŁÓDŹ"))],
  ["An OFX of 25 MB, not all Latin-1", "failed", uploading(() => ofx(MAX_STATEMENT_ROWS, "ŁÓDŹ"))],
  [
    "A CSV of 900,000 rows",
    "failed",
    uploading(() => `Date,Description,Amount\n${"2025-03-14,QUILLON CO,-4.50\n".repeat(900_000)}`),
  ],
];

export const CASES: Case[] = ALL.map(([name, expected, run]) => ({ name, expected, run }));
