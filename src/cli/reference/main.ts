// Writes the manual's generated pages: npm run docs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { say } from "../output.ts";
import { ROOT } from "../package.ts";
import { GENERATED } from "./pages.ts";

for (const [path, make] of Object.entries(GENERATED)) {
  writeFileSync(join(ROOT, path), await make());
  say(`Wrote ${path}`);
}
