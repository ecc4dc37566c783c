import download from "../../../../examples/bank_statements/checking-june.csv";
import ledger from "../../../../examples/ledger_documents/checks.txt";
import scan from "../../../../examples/receipts/cafe-scan.png";
import grocery from "../../../../examples/receipts/grocery.txt";
import wrongSum from "../../../../examples/receipts/hardware-wrong-sum.txt";
import plumber from "../../../../examples/receipts/plumber.txt";
import invoice from "../../../../examples/receipts/printer-invoice.pdf";
import paper from "../../../../examples/scanned_statements/checking-june.txt";
import { type Handler, handlerFor } from "../../core/handler.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { receive } from "../intake/receive.ts";
import * as ops from "../operations/examples.ts";

export const EXAMPLE_ENTITY = "examples";

const FILES = Object.entries({
  "grocery.txt": grocery,
  "hardware-wrong-sum.txt": wrongSum,
  "plumber.txt": plumber,
  "printer-invoice.pdf": invoice,
  "cafe-scan.png": scan,
  "checking-june.csv": download,
  "checking-june-paper.txt": paper,
  "checks.txt": ledger,
});

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.loadExamples, async (services) => {
    const entity = EXAMPLE_ENTITY;
    await services.entities.name({ key: entity, name: "Examples (invented)" });
    for (const [name, content] of FILES) {
      await receive(services, { bytes: new Uint8Array(content), entity, name, kind: null, account: null });
    }
    return { entity };
  }),
];
