import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { receiptInput } from "../../../src/shared/documents/contracts/paperwork.ts";
import { createExecutor } from "../../../src/shared/documents/extract/executor.ts";
import { FIRST_RULES, readFigures } from "../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../src/shared/finance/receipt/verify.ts";
import { hasOcrModels } from "../../support/ocr-models.ts";
import { hasSharedData, readJsonLines, sharedData } from "../../support/shared-data.ts";

const BOOKS = {
  wildreceipt: { date_order: "MDY", currency: "USD" },
  sroie: { date_order: "DMY", currency: "MYR" },
};

/** Every `step`th picture of a set. `mazda eval` measures them all. */
async function readPictures(set: keyof typeof BOOKS, step: number, variables = {}) {
  const server = await startExecutor({ port: 0, token: "test-token", hold_ms: 100_000, variables });
  onTestFinished(server.close);
  const executor = createExecutor({ url: server.url, token: "test-token", timeout_ms: 110_000 });
  const options = { ...BOOKS[set], rules: FIRST_RULES, today: "2019-12-31" };
  const labels = readJsonLines(`photos/${set}/labels.jsonl`).filter((_, index) => index % step === 0);
  const results = await Promise.all(
    labels.map(async ({ file, date_iso, total_cents }) => {
      const result = await executor.ocr(readFileSync(`${sharedData}photos/${set}/${file}`));
      if (result.outcome !== "text") return { file, right: false, confirmed: false };
      const input = receiptInput(result.text);
      const figures = readFigures(input, options);
      return {
        file,
        right: figures.date === (date_iso ?? figures.date) && figures.total_cents === total_cents,
        confirmed: verifyFigures(input, figures, options).every((check) => check.result === "pass"),
      };
    }),
  );
  expect(results.filter(({ confirmed, right }) => confirmed && !right)).toEqual([]);
  return results.filter(({ right }) => right).length / results.length;
}

test.skipIf(!hasSharedData || !hasOcrModels).for(["wildreceipt", "sroie"])(
  "PP-OCR reads most of a sample of %s right, and no wrong one is confirmed",
  async (set) => expect(await readPictures(set, 13)).toBeGreaterThanOrEqual(0.8),
);

test.skipIf(!hasSharedData)("Tesseract reads some real scans right, and no wrong one is confirmed", async () => {
  expect(await readPictures("sroie", 15, { MAZDA_OCR_MODELS: "nowhere" })).toBeGreaterThanOrEqual(0.3);
});
