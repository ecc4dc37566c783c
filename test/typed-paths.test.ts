import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** It checks a model provider's address, which is not ours. */
const OTHERS_PATHS = "src/cli/doctor/model.ts";

test("the commands, the pages and the api's guards take every path of the API from its operation", () => {
  const files = globSync("{src/cli,workers/api}/**/*.{ts,tsx,js}").filter((file) => file !== OTHERS_PATHS);
  const typed = files.flatMap((file) =>
    readFileSync(file, "utf8")
      .split("\n")
      .flatMap((line, at) => (/\bv1\\?\//.test(line) ? `${file}:${at + 1}` : [])),
  );
  expect(files).toContain("workers/api/pages/assets/forms.asset.js");
  expect(typed).toEqual([]);
});
