import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GENERATED } from "../src/cli/reference/pages.ts";

const read = (file: string) => readFileSync(file, "utf8");

test.each(Object.entries(GENERATED))("%s is what `npm run docs` writes", async (file, make) => {
  expect(read(file)).toBe(await make());
});
