import * as fc from "fast-check";
import { expect, test } from "vitest";
import { calendarDate, daysBetween, findDates, parseDate } from "../../../src/shared/core/dates.ts";

test.each([
  "03/04/2025",
  "3/4/25",
  "03-04-25 10:15",
  "03.04.2025",
  "3/4/202510:15AM",
  "03/04/2025TUE",
  "2025-03-04T23:59:00Z",
  "2025/3/4",
  "20250304",
  "March 4th, 2025",
  "Mar04'25",
  "TueMar04,2025",
  "Mar042025",
  "4 March 2025",
  "4th of March, 2025",
  "04-MAR-25",
  "04MAR2025",
  "4. März 2025",
  "Tue Mar 4 10:15:00 2025",
])("%s is the fourth of March", (text) => {
  expect(parseDate(text, "MDY")).toBe("2025-03-04");
});

test.each(["02/30/2025", "13/13/2025", "555-010-2030", "1-800-22-2828", "March 2025", "May 12.50", "10.20.30.40"])(
  "%s is no date",
  (text) => {
    expect(findDates(text)).toEqual([]);
  },
);

test("a day over 12 proves the order, whatever order is asked for", () => {
  expect(findDates("25/12/2024")).toMatchObject([{ proves: "DMY", readings: { MDY: "2024-12-25" } }]);
});

test("days are counted across a leap day, with a sign", () => {
  expect([daysBetween("2024-02-28", "2024-03-01"), daysBetween("2024-03-01", "2024-02-28")]).toEqual([2, -2]);
});

test("any date survives printing in a locale's way", async () => {
  const locales = fc.constantFrom(["en-US", "MDY"], ["en-GB", "DMY"], ["de-DE", "DMY"]);
  const styles = fc.constantFrom("short", "medium", "long", "full");
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 20_000 }), locales, styles, (days, [locale, order], dateStyle) => {
      const date = new Date(Date.UTC(2000, 0, 1 + days));
      const printed = date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      expect(parseDate(`Date: ${printed} 10:15`, order)).toBe(date.toISOString().slice(0, 10));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a day exists just when the calendar has it", () => {
  for (const year of [1900, 1999, 2000, 2024, 2025, 2100]) {
    for (let month = 0; month <= 13; month++) {
      for (let day = 0; day <= 32; day++) {
        const date = new Date(Date.UTC(year, month - 1, day));
        const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
        expect(calendarDate(year, month, day)).toBe(exists ? date.toISOString().slice(0, 10) : null);
      }
    }
  }
  expect(calendarDate(Number.NaN, 1, 1)).toBeNull();
});
