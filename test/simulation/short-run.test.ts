import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { simulate } from "../../simulation/simulate.ts";

test("under every kind of fault, nothing is lost or done twice", { timeout: 400_000 }, async () => {
  const { findings, lacking, caps_reached } = await simulate(1, 20, mkdtempSync(join(tmpdir(), "simulation-")));
  expect({ findings, lacking }).toEqual({ findings: [], lacking: [] });
  expect(caps_reached.model).toBeGreaterThan(0);
});
