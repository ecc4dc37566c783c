import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { createExecutor } from "../../../src/shared/adapters/executor.ts";
import { readFigures } from "../../../src/shared/finance/receipt/read.ts";
import { FIRST_RULES } from "../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../src/shared/finance/receipt/verify.ts";
import { hasSharedData, readJsonLines, sharedData } from "../../support/shared-data.ts";

const options = { date_order: "DMY", currency: "MYR", rules: FIRST_RULES, today: "2019-12-31" } as const;

test.skipIf(!hasSharedData)("at least 5 of 8 real scans are read right, and no wrong one is confirmed", async () => {
  const server = await startExecutor({ port: 0, token: "test-token", hold_ms: 100_000 });
  onTestFinished(server.close);
  const executor = createExecutor({ url: server.url, token: "test-token", timeout_ms: 110_000 });
  const labels = readJsonLines("receipts/sroie.jsonl");
  const scans = await Promise.all(
    readdirSync(`${sharedData}receipts/images`).map(async (name) => {
      const result = await executor.ocr(readFileSync(`${sharedData}receipts/images/${name}`));
      if (result.outcome !== "text") throw new Error(`${name}: ${result.reason}`);
      const input = { text: result.text.lines.map((line) => line.text).join("\n"), source: result.text.source };
      const figures = readFigures(input, options);
      const label = labels.find(({ id }) => name === `${id}.jpg`);
      return {
        name,
        right: figures.date === label.date_iso && figures.total_cents === label.total_cents,
        confirmed: verifyFigures(input, figures, options).every((check) => check.result === "pass"),
      };
    }),
  );
  expect(scans).toHaveLength(8);
  expect(scans.filter((scan) => scan.confirmed && !scan.right)).toEqual([]);
  expect(scans.filter((scan) => scan.right).length).toBeGreaterThanOrEqual(5);
});
