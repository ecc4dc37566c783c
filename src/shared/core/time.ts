import { z } from "zod";

export const DAY_MS = 86_400_000;

/** The day in UTC, as YYYY-MM-DD, of a date, of milliseconds since 1970 or of an ISO timestamp. */
export const utcDay = (at: Date | number | string): string => new Date(at).toISOString().slice(0, 10);

/** For code that runs both in a Worker and in Node. */
export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export interface Clock {
  now(): Date;
  newId(prefix: string): string;
}

export const CalendarDate = z.iso.date();

const FIRST_YEAR = 1970;
const YEARS_AHEAD = 5;

/** Refuses a slip in the year, such as 0025 or 2205, which would put the money in a month that nobody opens. */
export function isLikelyDate(date: string): boolean {
  const year = Number(date.slice(0, 4));
  return year >= FIRST_YEAR && year <= new Date().getUTCFullYear() + YEARS_AHEAD;
}

export const UNLIKELY_YEAR = `the year must be from ${FIRST_YEAR} to ${YEARS_AHEAD} years from now`;

/** A date that a person gives to something in the books. */
export const EnteredDate = CalendarDate.refine(isLikelyDate, UNLIKELY_YEAR);

export const DateOrder = z.enum(["MDY", "DMY"]);
export type DateOrder = z.infer<typeof DateOrder>;
