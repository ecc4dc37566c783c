import { formatCents } from "../../core/money.ts";
import type { Check } from "../../core/verdict.ts";
import type { Line } from "./lines.ts";
import type { TotalFinding } from "./total/total.ts";

/** A total's line that lost some of its figure: "Total 25." or "Total $10.7". */
const BROKEN_TOTAL = /^(?:net|grand)? ?total\W{0,4}(?:RM ?)?(\d{1,6})[.,](\d?)(?!\d)/i;

const doubt = (name: string, detail: string, lines: Line[]): Check => ({
  name,
  result: "doubt",
  detail,
  evidence: lines.map(({ printed }) => printed),
});

/** What only a picture does to a total that its sums confirm: it may have lost the line that gives the true one. */
export function lostTotal(lines: Line[], { cents }: TotalFinding): Check | undefined {
  const total = formatCents(Math.abs(cents));
  const broken = lines.find(({ text }) => {
    const [, units, tenths] = BROKEN_TOTAL.exec(text) ?? [];
    return units !== undefined && !total.startsWith(`${units}.${tenths}`);
  });
  return (
    broken && doubt("total", `The line of the total is partly illegible, and does not begin like ${total}.`, [broken])
  );
}

/** A picture's checks of its total and date, with the doubts that OCR adds. `unsure` has the lines that it flagged. */
export function withPictureDoubts(
  [totalCheck, dateCheck]: [Check, Check],
  { lines, total, dated, unsure }: { lines: Line[]; total?: TotalFinding; dated?: Line; unsure: string[] },
): [Check, Check] {
  const faint = (name: string, line: Line | undefined): Check | undefined =>
    line && unsure.some((text) => text.startsWith(line.printed) || line.printed.endsWith(text))
      ? doubt(name, `The ${name} is hard to make out. Compare it with the picture.`, [line])
      : undefined;
  const ofTotal = total && (lostTotal(lines, total) ?? faint("total", total.entry.line));
  return [
    totalCheck.result === "pass" ? (ofTotal ?? totalCheck) : totalCheck,
    dateCheck.result === "pass" ? (faint("date", dated) ?? dateCheck) : dateCheck,
  ];
}
