import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** Two name other services' addresses, and the last writes the manual's page about the paths. */
const CALLING_NONE = ["src/cli/doctor/model.ts", "src/cli/variables.ts", "src/cli/reference/routes.ts"];

test("the commands, the pages and the api's guards take every path of the API from its operation", () => {
  const files = globSync("{src/cli,workers/api}/**/*.{ts,tsx,js}").filter((file) => !CALLING_NONE.includes(file));
  const typed = files.flatMap((file) =>
    readFileSync(file, "utf8")
      .split("\n")
      .flatMap((line, at) => (/\bv1\\?\//.test(line) ? `${file}:${at + 1}` : [])),
  );
  expect(files).toContain("workers/api/pages/assets/forms.asset.js");
  expect(typed).toEqual([]);
});
