import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { createApi } from "../../src/cli/api.ts";
import type { Instance } from "../../src/cli/local/instance.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";
import { putEntity } from "../../src/shared/documents/operations/books.ts";
import { listDocuments } from "../../src/shared/documents/operations/documents.ts";
import { MAX_STATEMENT_ROWS } from "../../src/shared/finance/contracts/statement.ts";
import { statementCsv } from "../statement.ts";
import {
  casesJson,
  denseRows,
  docx,
  email,
  MB,
  ofx,
  pdf,
  picture,
  repeated,
  SENDER,
  sheetRows,
  spansJson,
  wideCsv,
  xlsx,
} from "./files.ts";

export const VARIABLES = {
  MAZDA_WEBHOOK_SECRET: `whsec_${randomBytes(24).toString("base64")}`,
  MAZDA_EMAIL_ADDRESS: "books@example.org",
  MAZDA_EMAIL_SENDERS: SENDER,
};

type File = string | Uint8Array;
/** Gives what became of it, in a word. */
type Run = (instance: Instance) => Promise<string>;
export interface Case {
  /** What picks it on the command line. */
  key: string;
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

/** Gets each path after `upload`, whose outcome it gives. `{id}` is the entity's document. */
const viewing =
  (entity: string, make: () => Promise<File> | File, paths = VIEWS): Run =>
  async (instance) => {
    const outcome = await uploading(make, entity)(instance);
    const [document] = await createApi({ ...instance, entity }).list(listDocuments, {});
    for (const path of paths) {
      const query = `entity=${entity}${path.endsWith("year.zip") ? "&year=2025" : ""}`;
      const response = await send(instance, `${path.replace("{id}", document?.id ?? "")}?${query}`);
      if (!response.ok) return `${response.status} ${await response.text()}`;
      await response.body?.pipeTo(new WritableStream());
    }
    return outcome;
  };

const inTurn =
  (...runs: Run[]): Run =>
  async (instance) => {
    const outcomes = new Set<string>();
    for (const run of runs) outcomes.add(await run(instance));
    return [...outcomes].join(", ");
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
    "idempotency-key": "bench",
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

const ofAgent =
  (run: Run): Run =>
  async (instance) => {
    const agent = {
      name: "bench",
      profile: { llm: "process", evaluation: "exact" },
      wrapper: { system_message: "Answer." },
    };
    // The second case to ask is told that the name is taken.
    await send(instance, "/v1/agents", { body: JSON.stringify(agent) });
    return run(instance);
  };

const noise = (): Buffer<ArrayBuffer> => randomBytes(LARGEST);
const EXPORTS = ["expenses.csv", "expenses.beancount", "year.zip"].map((name) => `/v1/exports/${name}`);
const VIEWS = ["/v1/documents/{id}", "/documents/{id}", "/v1/documents/{id}/text"];
const PROSE = "The board’s minutes say that the roof was mended in the spring\n";
const ROWS = MAX_STATEMENT_ROWS;

/** Posting takes most of a long statement's time, and only "books" measures it. With this row one is read whole, and held. */
const SPOILT = ["2025-12-31", "CAFÉ", "4.5O"];
const spoilt = (csv: string): string => `${csv.trimEnd()}\n${SPOILT.join()}\n`;
const cutOff = (file: string): string => file.slice(0, file.indexOf("</BANKTRANLIST>"));

/** Runs before any other, so that each counts the libraries and tables that a Worker loads once and keeps. */
export const WARM_UP: Case = {
  key: "small",
  name: "Small files of each kind, and their pages",
  expected: "posted",
  run: inTurn(
    viewing("small", () => Buffer.from(`${statementCsv(200, "small").trimEnd()}\n2025-12-31,CAFÉ,-4.50\n`, "latin1"), [
      ...VIEWS,
      ...EXPORTS,
    ]),
    uploading(() => xlsx(sheetRows(200, ["2025-12-31", "CAFÉ", "-4.50"]))),
    uploading(() => "<html><p>QUILLON FERRIES<p>03/14/2025<p>Crossings 9.00<p>TOTAL 9.00<p>VISA 9.00"),
    uploading(() => email(MB / 100)),
  ),
};

const ALL: [key: string, name: string, expected: string, run: Run][] = [
  ["body", "25 MB as the body", "posted", uploading(noise, undefined, "kind=other")],
  ["form", "25 MB in a form", "posted", requesting(() => [inForm(noise())], undefined, "kind=other")],
  [
    "signed",
    "25 MB in a signed form, with an idempotency key",
    "posted",
    requesting(async (entity) => [await signed(inForm(noise(), { entity, kind: "other" }))]),
  ],
  ["prose", "25 MB of prose", "failed", uploading(() => repeated(PROSE, LARGEST))],
  ["html", "25 MB of HTML", "failed", uploading(() => `<html><body>${repeated(`<p>${PROSE}</p>`, NEARLY)}`)],
  ["picture", "A picture of 25 MB", "posted", uploading(() => picture(NEARLY), undefined, "kind=other")],
  ["pdfs", "Eight PDFs of 25 MB at once", "posted", together(8, () => pdf(NEARLY))],
  ["email", "An e-mail of 25 MB, as a file", "posted", uploading(() => email(LARGEST))],
  [
    "email-delivered",
    "An e-mail of 25 MB, delivered",
    "202",
    posting("/v1/channels/email?vouched=true", () => email(LARGEST)),
  ],
  ["xlsx", "A workbook that unpacks to 17 MB", "held", uploading(() => xlsx(sheetRows(ROWS, SPOILT)))],
  [
    "xlsx-wide",
    "A workbook of 14 MB, not all Latin-1",
    "posted",
    uploading(() => xlsx(sheetRows(80_000, ["ŁÓDŹ"])), undefined, "kind=other"),
  ],
  [
    "xlsx-numbers",
    "A workbook of 19 MB of numbers",
    "posted",
    uploading(() => xlsx(denseRows(19 * MB)), undefined, "kind=other"),
  ],
  [
    "xlsx-bomb",
    "A workbook that unpacks to 200 MB",
    "failed",
    uploading(() => xlsx(repeated("<row></row>", 200 * MB))),
  ],
  ["docx", "A Word file that unpacks to 20 MB", "413", posting("/v1/library?name=word", () => docx(20 * MB - 100))],
  ["docx-bomb", "A Word file that unpacks to 200 MB", "422", posting("/v1/library?name=word", () => docx(200 * MB))],
  ["csvs", "Eight CSVs of 14,000 rows at once", "held", together(8, (at) => spoilt(statementCsv(14_000, at)))],
  ["csv", "A CSV of 100,000 rows in 25 MB, and its pages", "held", viewing("csv", () => spoilt(wideCsv(ROWS - 1)))],
  [
    "csv-1252",
    "The same in Windows-1252, with a curly apostrophe in each row",
    "held",
    uploading(() => Buffer.from(spoilt(wideCsv(ROWS - 1)).replaceAll("paper, pens", "kids\x92 paint"), "latin1")),
  ],
  [
    "csv-empty",
    "A CSV of 25 MB, nearly all empty rows",
    "posted",
    uploading(() => `${statementCsv(200, "empty").trimEnd()}\n${repeated(`${",".repeat(26)}\n`, NEARLY)}`),
  ],
  [
    "csv-long",
    "A CSV of 900,000 rows",
    "failed",
    uploading(() => `Date,Description,Amount\n${"2025-03-14,QUILLON CO,-4.50\n".repeat(900_000)}`),
  ],
  ["ofx", "An OFX of 100,000 rows in 25 MB, and its pages", "held", viewing("ofx", () => cutOff(ofx(ROWS, "CAFÉ")))],
  ["ofx-wide", "An OFX of 16 MB, not all Latin-1", "held", uploading(() => cutOff(ofx(61_000, "ŁÓDŹ")))],
  ["ofx-too-wide", "An OFX of 25 MB, not all Latin-1", "failed", uploading(() => ofx(ROWS, "ŁÓDŹ"))],
  [
    "import",
    "An import of 100,000 rows in 25 MB",
    "413",
    posting("/v1/imports", () => wideCsv(ROWS).replace("Gross", "Amount")),
  ],
  [
    "cases-part",
    "An agent's cases, as the command sends them",
    "200",
    ofAgent(posting("/v1/agents/bench/cases", () => casesJson(8_000_000))),
  ],
  ["spans-half", "Spans of 12 MB", "200", ofAgent(posting("/v1/traces?agent=bench", () => spansJson(12 * MB)))],
  [
    "cases",
    "An agent's cases, in 25 MB of JSON",
    "200",
    ofAgent(posting("/v1/agents/bench/cases", () => casesJson(NEARLY))),
  ],
  ["spans", "Spans of 25 MB", "200", ofAgent(posting("/v1/traces?agent=bench", () => spansJson(NEARLY)))],
  [
    "books",
    "100,000 rows posted and exported, and downloaded again",
    "posted",
    inTurn(
      viewing("books", () => statementCsv(ROWS, "books"), [...VIEWS, ...EXPORTS]),
      uploading(() => `${statementCsv(ROWS, "books")}\n`, "books"),
    ),
  ],
];

export const CASES: Case[] = ALL.map(([key, name, expected, run]) => ({ key, name, expected, run }));
