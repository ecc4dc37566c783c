import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { MAX_ATTEMPTS } from "../../../src/shared/work/contracts/lease.ts";
import * as bombs from "../../support/bombs.ts";
import { drawReceipt, RECEIPT_ROWS, writePdf } from "../../support/pictures.ts";
import { type Server, useServer } from "../../support/server.ts";
import { hasSharedData, sharedData } from "../../support/shared-data.ts";

const PATIENT = { timeout: 60_000, interval: 100 };
const OVER_BUDGET = /took over \d+ (seconds|MB of memory), the limit/;
const receiptOf = (total: string) => `Elm Cafe\n2025-03-14\nSoup ${total}\nTOTAL ${total}\n`;
const pdfOf = (shop: string) => writePdf({ rows: [[shop], ["Date: 2026-03-14"], ...RECEIPT_ROWS.slice(2)] });
const documentOf = (server: Server, id: string) => server.get(`/v1/documents/${id}`);

const COUNTED: [string, () => Uint8Array | string, RegExp][] = [
  ["a stream that inflates", bombs.inflatingPdf, /unpacks to over 24 MB/],
  ["a long drawing on every page", bombs.scribbledPdf, /over 500,000 drawing steps/],
  ["text in nested forms", bombs.nestedTextPdf, /over 100,000 characters on a page/],
  ["one long string in every cell", bombs.sharedStringsXlsx, /over 25 million characters/],
  ["an attachment that inflates", () => bombs.mailWith(bombs.inflatingPdf()), /unpacks to over 24 MB/],
];

async function expectHeavyFilesRefused(server: Server) {
  const folder = join(sharedData, "heavy");
  for (const name of readdirSync(folder)) {
    const document = await server.ingest(readFileSync(join(folder, name)));
    expect(document, name).toMatchObject({ status: "failed", reason: expect.stringMatching(/ over \d/) });
    expect(document.reason, name).not.toMatch(OVER_BUDGET);
  }
}

describe("with the reader in workerd, as on Cloudflare", () => {
  const server = useServer({
    variables: { MAZDA_EXECUTOR_URL: "" },
    rewire: (workers) =>
      workers.map(({ serviceBindings: { LOCAL_READER: _, ...serviceBindings }, ...worker }) => ({
        ...worker,
        serviceBindings,
      })),
  });

  test.each(COUNTED)("%s is refused by counting its work", async (_, make, reason) => {
    expect(await server.ingest(make())).toMatchObject({ status: "failed", reason: expect.stringMatching(reason) });
  });

  test("a receipt's text is read without decoding its pictures", async () => {
    const { fields } = await server.ingest(bombs.hugePicturePdf({ text: true }));
    expect(fields).toMatchObject({ vendor: "Oak Books", total_cents: 1200 });
  });

  test("a long table goes to the reader and comes back whole", async () => {
    const rows = Array.from({ length: 2_100 }, (_, at) => `2025-03-14,CAFÉ ${at},-${at + 1}.00`);
    const { transactions } = await server.ingest(["Date,Description,Amount", ...rows].join("\n"), "account=long");
    expect(transactions).toEqual(
      rows.map((_, at) => ({ date: "2025-03-14", description: `CAFÉ ${at}`, amount_cents: -100 * (at + 1) })),
    );
  });

  test.each([3, 2_100])("a file of %i rows in Windows-1252 keeps its accents and signs", async (count) => {
    const rows = "2025-03-14;Zo\xeb\x92s Caf\xe9;-4.50\n".repeat(count);
    const file = Buffer.from(`Date;Description;Amount\n${rows}2025-03-15;OAK;?\n`, "latin1");
    const { transactions } = await server.ingest(file, "account=pages");
    expect(transactions.map(({ description }) => description)).toEqual(Array(count).fill("Zoë’s Café"));
  });

  test.skipIf(!hasSharedData)("each heavy file is refused by counting (skipped without ../shared/data)", () =>
    expectHeavyFilesRefused(server),
  );
});

describe("with the reader in a process of its own", () => {
  let calls = 0;
  let before: () => unknown;
  beforeEach(() => {
    calls = 0;
    before = () => null;
  });
  const server = useServer({
    rewire: (workers) =>
      workers.map((worker) => {
        const read = worker.serviceBindings.LOCAL_READER;
        const LOCAL_READER = async (request: Request) => {
          calls++;
          return (await before()) ?? read(request);
        };
        return { ...worker, serviceBindings: { ...worker.serviceBindings, LOCAL_READER } };
      }),
  });

  test("files that no count foresees are ended, while the server answers and reads their batch", async () => {
    const files = [bombs.nestedPathsPdf(), bombs.runLengthPdf(), receiptOf("4.10"), await pdfOf("Ash Hardware")];
    const ids = await Promise.all(files.map((file) => server.upload(file)));
    await expect.poll(async () => (await documentOf(server, ids[0])).status, PATIENT).toBe("running");
    await server.idle();
    const ended = { status: "failed", reason: expect.stringMatching(OVER_BUDGET) };
    expect(await Promise.all(ids.map((id) => documentOf(server, id)))).toMatchObject([
      ended,
      ended,
      { status: "posted" },
      { status: "posted" },
    ]);
    expect(calls).toBe(3);

    await server.fire("@reboot");
    expect((await server.send(`/documents/${ids[0]}`)).status).toBe(200);
    expect(calls).toBe(3);
  });

  test.each(["/v1/verify", "/v1/library?name=rules.pdf", "/v1/imports"])("%s has the same budget", async (path) => {
    const response = await server.send(path, { method: "POST", body: bombs.runLengthPdf() });
    expect(await response.json()).toMatchObject({ status: 422, detail: expect.stringMatching(OVER_BUDGET) });
  });

  test("a scan that is too costly to draw is ended in the executor", async () => {
    const { status, reason } = await server.ingest(bombs.hugePicturePdf({ text: false }));
    expect({ status, reason }).toEqual({ status: "failed", reason: expect.stringMatching(/A page took over \d+/) });
  });

  test("short text and pictures are not sent to the reader", async () => {
    expect((await server.ingest(receiptOf("5.20"))).status).toBe("posted");
    expect((await server.ingest(drawReceipt())).fields.total_cents).toBe(1269);
    expect(calls).toBe(0);
  });

  test("a file that brings the reader down is tried five times in all, however often the server restarts", async () => {
    before = () => new Response("its process ended with SIGKILL", { status: 500 });
    const id = await server.upload(await pdfOf("Birch Hardware"));
    const afterRestart = async () => {
      const { status, reason } = await documentOf(server, id);
      if (status === "queued" && reason) await server.fire("@reboot");
      return status;
    };
    await expect.poll(afterRestart, PATIENT).toBe("failed");
    expect((await documentOf(server, id)).reason).toMatch(/could not be read in 5 attempts/);
    expect(calls).toBe(MAX_ATTEMPTS);
  });

  test("documents that are voided while one is read and one waits never reach the books", async () => {
    const gate = Promise.withResolvers<null>();
    before = () => gate.promise;
    const running = await server.upload(await pdfOf("Cedar Hardware"));
    await expect.poll(() => calls, PATIENT).toBe(1);
    const ids = [running, await server.upload(receiptOf("6.30"))];
    expect(await (await server.send(`/documents/${ids[1]}`)).text()).toContain("Void it");
    for (const id of ids) await server.ok("POST", `/v1/documents/${id}/void`, { reason: "not ours" });
    await server.idle();
    gate.resolve(null);
    // The queue takes this one only when the batch before it has ended.
    await server.ingest(receiptOf("7.40"));
    const standing = () => Promise.all(ids.map((id) => documentOf(server, id)));
    const voided = { status: "failed", reason: expect.stringContaining("not ours"), expense_ids: [] };
    await expect.poll(standing, PATIENT).toMatchObject([voided, voided]);
  });
});
