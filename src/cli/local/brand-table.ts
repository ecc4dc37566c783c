import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { signsOf } from "../../shared/finance/guess/trades.ts";

const PACKAGE = "name-suggestion-index";

type Item = { locationSet: { include?: unknown[] }; tags: Record<string, string>; matchNames?: string[] };

/** The country, one of its states, or a region that holds it. */
const IN_THE_US = /^(?:us|conus|001|003|019|021|q30)\b/i;

/** Only a build needs it, so it is no dependency of the installed package. */
const folder = (): string | undefined =>
  createRequire(import.meta.url)
    .resolve.paths(PACKAGE)
    ?.map((parent) => join(parent, PACKAGE))
    .find(existsSync);

export function brandLicence(): string {
  const found = folder();
  return found ? `The brands are from ${PACKAGE}.\n${readFileSync(join(found, "LICENSE.md"), "utf8")}` : "";
}

function readTable(): string {
  const found = folder();
  if (!found) {
    console.error(`${PACKAGE} is not installed, so categories are guessed without its brands. Run \`npm ci\`.`);
    return "";
  }
  const index: Record<string, { items: Item[] }> = JSON.parse(
    readFileSync(join(found, "dist/json/nsi.min.json"), "utf8"),
  ).nsi;
  const lines = signsOf("tags").flatMap(([tag, trade]) => {
    // Utilities have no brand, and are listed as the operators of their lines.
    const items = (index[`brands/${tag}`] ?? index[`operators/${tag}`])?.items ?? [];
    return items
      .filter(({ locationSet }) => locationSet.include?.some((place) => IN_THE_US.test(String(place))))
      .map(({ tags, matchNames = [] }) => {
        const names = [tags.name ?? tags.brand ?? tags.operator, tags.alt_name, tags.official_name, ...matchNames];
        return [trade, ...new Set(names.filter((name) => name && /^[ -~À-ž’]+$/.test(name)))].join("\t");
      });
  });
  return lines.filter((line) => line.includes("\t")).join("\n");
}

let table: string | undefined;

/** What `#brand-table` gives where Node runs the sources. */
export function brandTable(): string {
  table ??= readTable();
  return table;
}
